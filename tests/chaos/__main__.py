"""The long fault-injection run: `make chaos`."""

import argparse
import asyncio
import sys
import tempfile
import time
from pathlib import Path

from tests.chaos.disorder import print_tally
from tests.chaos.run import run
from tests.harness.lab import Lab


async def main(options):
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        try:
            tally, found = await run(lab, **vars(options))
        finally:
            await lab.close()
    print_tally(tally)
    for fault, rooms in found.most_common():
        print(f"FAULT in {rooms} rooms or tournaments: {fault}")
    print(f"{found.total()} faults in {time.monotonic() - started:.0f} s")
    return bool(found)


parser = argparse.ArgumentParser(prog="make chaos ARGS=...", description=__doc__)
for flag, default in {"games": 10_000, "kills": 100, "failovers": 10, "clients": 300, "seed": 1}.items():
    parser.add_argument(f"--{flag}", type=int, default=default)
parser.add_argument("--tournaments", type=int, default=5, help="how many go on at once, beside the other clients")
parser.add_argument("--mobs", type=int, default=5, help="how many groups of disorderly users there are at once")
parser.add_argument("--rollbacks", type=int, default=10, help="how often Redis goes back, once only mobs are left")
parser.add_argument("--replicas", type=int, choices=[0, 1], default=0, help="the fewest with which play goes on")
parser.add_argument("--fsync", choices=["always", "everysec"], default="always")
parser.add_argument("--cluster", action="store_true", help="a Redis Cluster in place of Sentinel, with no rollbacks")
parser.add_argument("--plant", action="store_true", help="publish before storing, to see the checker fail")
sys.exit(asyncio.run(main(parser.parse_args())))
