"""A bug in the node itself, planted by a launcher, and a node past its capacity."""

import asyncio
import sys

import pytest

from tests.harness.processes import eventually

PLANT = """
import {module} as planted
honest = planted.{method}
def buggy(*args, **options):
    if {when}:
        raise ZeroDivisionError
    return honest(*args, **options)
planted.{method} = buggy
from noughts_cli.main import main
main()
"""


@pytest.mark.parametrize(
    ("module", "method", "when"),
    [
        ("noughts.node.live.clock", "ServiceClock.take", "args[0].node"),
        ("noughts.store.sqlite", "SqliteStore._write_batch", "True"),
    ],
    ids=["in the heartbeat", "in a batch"],
)
async def test_a_bug_in_a_background_task_is_logged_and_ends_the_node(lab, module, method, when):
    trigger = lab.folder / "now"
    when = f"__import__('os').path.exists({str(trigger)!r}) and {when}"
    server = await lab.server(launcher=(sys.executable, "-c", PLANT.format(module=module, method=method, when=when)))
    server.may_fail = True
    peer = await lab.peer(server, "ping")
    trigger.touch()
    if "batch" in method:
        await peer.socket.send('{"type":"create"}')
    assert await asyncio.to_thread(server.process.wait) == 1
    [failure] = server.logged("node_failed")
    assert ("ZeroDivisionError" in failure["exception"], server.logged("store_down")) == (True, [])
    await peer.closed()


async def test_past_its_capacity_a_node_refuses_says_so_and_recovers_while_moves_go_on(lab):
    slow = PLANT.format(module="noughts.node.handlers.coach", method="answer", when="__import__('time').sleep(0.05)")
    server = await lab.server("--no-limits", launcher=(sys.executable, "-c", slow))
    x, _ = await lab.pair(server)
    askers = [await lab.peer(server) for _ in range(40)]
    replies = asyncio.gather(*(peer.ask("review", moves=[]) for peer in askers for _ in range(8)))
    await server.until_health(503)
    assert (await x.do("move", cell="b2"))["moves"] == ["b2"]
    assert {reply.get("code", "served") for reply in await replies} == {"served", "unavailable"}
    await server.until_health(200)
    await eventually(lambda: server.logged("overload_over"))
    assert len(server.logged("overloaded")) == len(server.logged("overload_over"))
