"""The deterministic simulator: `make simulate`."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial

from tests.chaos.disorder import print_tally
from tests.simulator.guards import GUARDS, without
from tests.simulator.run import run

SHOWN = 10


def run_without(guard, seed, **options):
    with without(guard) if guard else nullcontext():
        return run(seed, **options)


def main(options):
    started, tally, failed = time.monotonic(), Counter(), []
    one = partial(run_without, options.without)
    with ProcessPoolExecutor() as pool:
        if options.seed is None:
            outcomes = pool.map(one, range(options.first, options.first + options.seeds), chunksize=10)
        else:
            outcomes = [one(options.seed, show=print)]
        for outcome in outcomes:
            tally.update(outcome.tally, seeds=1)
            failed += [outcome] if outcome.found else []
    print_tally(tally)
    guard = f" --without {options.without}" if options.without else ""
    for outcome in failed[:SHOWN]:
        print(f'FAULT: {"; ".join(outcome.found)}. Replay it: make simulate ARGS="--seed {outcome.seed}{guard}"')
    print(f"{len(failed)} of {tally['seeds']:,} seeds failed, in {time.monotonic() - started:.0f} s")
    return bool(failed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make simulate ARGS=...", description=__doc__)
    parser.add_argument("--seeds", type=int, default=10_000, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the first of them")
    parser.add_argument("--seed", type=int, help="replay this one, and print all that happens")
    parser.add_argument("--without", choices=GUARDS, help="take this guard out, to see the simulator fail")
    sys.exit(main(parser.parse_args()))
