"""How long the server takes to notice faults and get over them: the worst of a few tries of each."""

import asyncio
import socket
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Awaitable
from pathlib import Path
from time import monotonic

from tests.harness.lab import Lab
from tests.harness.peer import Peer, play

TRIES = 3
SOLVER = """
from time import perf_counter
from noughts.game.analysis import analyze
from noughts.game.board import EMPTY, board_of
started = perf_counter()
analyze(board_of(EMPTY, "X"))
print(perf_counter() - started)
"""
seconds: dict[str, list[float]] = defaultdict(list)


async def timed(name: str, work: Awaitable[object]) -> None:
    started = monotonic()
    await work
    seconds[name].append(monotonic() - started)


async def outage(lab: Lab, fault: str) -> None:
    redis = await lab.redis("--appendfsync", "always")
    x, o = await lab.pair(*[await lab.server("--redis", redis.url) for _ in range(2)], clock={"initial": 60})
    await play(x, o, "b2 a1")
    if fault == "full":
        await redis.call("CONFIG", "SET", "maxmemory", "1")
    else:
        redis.kill() if fault == "killed" else redis.freeze()
    await timed(f"Redis {fault}: until `unavailable`", x.refusal("offer_draw"))
    await asyncio.sleep(3)
    told = asyncio.gather(*(peer.frame(len(peer.frames), type="state") for peer in (x, o)))
    if fault == "frozen":
        redis.thaw()
    else:
        await (redis.start() if fault == "killed" else redis.call("CONFIG", "SET", "maxmemory", "0"))
    await timed(f"Redis {fault}: from its return until both players are told", told)
    seconds[f"Redis {fault}: taken off the running clock"].append(60 - x.state["clock"]["X"] / 1000)


async def dead_node(lab: Lab) -> None:
    redis = await lab.redis()
    nodes = [await lab.server("--redis", redis.url) for _ in range(2)]
    _, o = await lab.pair(*nodes)
    nodes[0].kill()
    await timed("node killed: until its player shows as offline", o.until_online("X", False))


async def silence_and_flag(lab: Lab) -> None:
    server = await lab.server()
    relay = await lab.relay(server.port)
    x, o = await lab.pair(server, relay, clock={"initial": 5})
    await play(x, o, "b2 a1")
    relay.pipes[0].lose_requests = True
    await asyncio.gather(
        timed("silent drop: until the player shows as offline", x.until_online("O", False)),
        timed("a 5 s clock: until the flag is seen to fall", x.until(lambda state: state["result"])),
    )


async def drain(lab: Lab) -> None:
    server = await lab.server()
    player = await lab.peer(server, "create")
    stalled = await Peer.connect(server.port, sock=socket.create_connection(("127.0.0.1", server.port)))
    await stalled.do("watch", room=player.room)
    stalled.socket.transport.pause_reading()
    await timed("SIGTERM with a stalled reader: until the node exits", server.stop())
    stalled.drop()


async def main() -> None:
    for _ in range(TRIES):
        first_use = float(subprocess.check_output([sys.executable, "-c", SOLVER]))
        seconds["the solver's first use: the empty board, explained"].append(first_use)
        with tempfile.TemporaryDirectory() as folder:
            lab = Lab(Path(folder))
            try:
                await asyncio.gather(dead_node(lab), silence_and_flag(lab), drain(lab))
                for fault in ("killed", "frozen", "full"):
                    await outage(lab, fault)
            finally:
                await lab.close()
    for name, taken in sorted(seconds.items()):
        print(f"{max(taken):7.3f} s  {name}")


asyncio.run(main())
