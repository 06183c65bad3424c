"""A slow link costs a player no time, and buys them none."""

import asyncio

from noughts.node.settings import Limits
from tests.harness.peer import play
from tests.harness.virtual import on_virtual_nodes


@on_virtual_nodes(latency=0.4)
async def test_a_move_is_not_charged_for_the_round_trip_that_the_server_measured(lab, server):
    x, o = await lab.pair(server, clock={"initial": 60})
    server.delay(o, 0.001)
    await play(x, o, "b2 a1")
    assert (await x.do("move", cell="c3"))["clock"]["X"] > 60_000 - 500


@on_virtual_nodes()
async def test_no_more_than_a_second_is_refunded_and_a_flag_waits_as_long(lab, server):
    x, o = await lab.pair(server, clock={"initial": 5})
    server.delay(x, 1)
    # The round trip is measured again once the last measure is three seconds old.
    await x.do("offer_draw")
    await x.do("ping")
    await play(x, o, "b2 a1")
    started = o.frames[-1]["now"]
    end = await o.frame(len(o.frames), type="state")
    assert (end["state"]["result"]["reason"], 5900 < end["now"] - started < 6900) == ("timeout", True)


@on_virtual_nodes(limits=Limits())
async def test_a_move_that_waits_for_its_address_s_quota_is_not_charged_and_does_not_lose_on_time(lab, server):
    x, o = await lab.pair(server, clock={"initial": 5})
    neighbours = [await lab.peer(server) for _ in range(1200)]
    await play(x, o, "b2 a1")
    await asyncio.sleep(4.5)  # The thinking.
    for peer in neighbours:
        await peer.send("ping", id="x" * 210)
    asked_at = asyncio.get_running_loop().time()
    state = await x.do("move", cell="c3")
    assert asyncio.get_running_loop().time() - asked_at > 1
    assert (state["moves"], state["result"], state["clock"]["X"] > 400) == (["b2", "a1", "c3"], None, True)


async def test_an_unasked_pong_buys_no_time(lab, server):
    x, o = await lab.pair(server, clock={"initial": 60})
    await play(x, o, "b2 a1")
    await asyncio.sleep(0.8)  # The thinking that the pong would pass off as lag.
    await x.socket.pong(b"")
    assert (await x.do("move", cell="c3"))["clock"]["X"] < 60_000 - 500
