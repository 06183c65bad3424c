"""A node's fault costs its players no time, and nothing else earns any back.

O is on a sound node throughout, so service time goes on. Every sleep here is the fault itself.
"""

import asyncio

import pytest

from tests.harness.peer import play
from tests.harness.virtual import on_virtual_nodes

CLOCK = {"initial": 60, "increment": 0}
# Well under what a fault would cost, and over what a busy machine adds to the promised second.
SLACK = 1500


@pytest.fixture
async def stage(lab):
    """A node that is about to fail, its relay to Redis, and a sound node."""
    redis = await lab.redis()
    (faulty, relay), sound = await asyncio.gather(lab.relayed_server(redis), lab.server("--redis", redis.url))
    return faulty, relay, sound


async def running(lab, *nodes):
    """A game in which X's clock runs."""
    x, o = await lab.pair(*nodes, clock=CLOCK)
    await play(x, o, "b2 a1")
    return x, o


def cost(before, after):
    """The service time between two frames, and how much of it X was charged."""
    return after["now"] - before["now"], before["state"]["clock"]["X"] - after["state"]["clock"]["X"]


@pytest.mark.parametrize("fault", ["killed", "stopped", "paused", "cut off"])
async def test_a_player_is_not_charged_for_the_way_to_another_node(lab, stage, fault):
    faulty, relay, sound = stage
    x, o = await running(lab, faulty, sound)
    before = await o.ask("offer_draw")
    relay.cut_off = fault == "cut off"
    {"killed": faulty.kill, "stopped": faulty.process.terminate, "paused": faulty.freeze}.get(fault, lambda: None)()
    await asyncio.sleep(3)
    passed, charged = cost(before, await (await lab.resumed(sound, x)).ask("move", cell="c3"))
    assert charged < SLACK < passed


@pytest.mark.parametrize("fault", ["paused", "cut off"])
async def test_a_player_who_stays_is_charged_only_from_when_the_node_works_again(lab, stage, fault):
    faulty, relay, sound = stage
    x, o = await running(lab, faulty, sound)
    before = await o.ask("offer_draw")
    relay.cut_off = fault == "cut off"
    if fault == "paused":
        faulty.freeze()
    await asyncio.sleep(3)
    faulty.thaw() if fault == "paused" else relay.mend()
    await x.insist("decline_draw")
    back = x.frames[-1]
    await asyncio.sleep(1)
    after = await x.ask("move", cell="c3")
    thought, (passed, charged) = after["now"] - back["now"], cost(before, after)
    assert -SLACK / 3 < charged - thought < SLACK < passed - thought


@on_virtual_nodes(grace=2)
async def test_no_flag_first_move_or_grace_runs_out_on_a_player_who_is_back_within_10_s(lab, doomed, sound):
    untimed, timed = await lab.pair(doomed, sound), await lab.pair(doomed, sound, clock={"initial": 5})
    for pair in (untimed, timed):
        await play(*pair, "b2 a1")
    unbegun = await lab.pair(doomed, sound, clock=CLOCK)
    doomed.kill()
    await asyncio.sleep(9)

    async def come_back(x):
        return (await (await lab.resumed(sound, x)).ask("move", cell="c3")).get("code")

    assert await asyncio.gather(*(come_back(x) for x, _ in (unbegun, timed, untimed))) == [None] * 3


async def test_dropping_a_socket_or_keeping_a_second_tab_earns_nothing(lab, stage):
    faulty, _, sound = stage
    games = dropped, left_early, two_tabs = [await running(lab, node, sound) for node in (sound, faulty, sound)]
    befores = [await o.ask("offer_draw") for _, o in games]
    await lab.resumed(faulty, two_tabs[0])
    for x, o in (dropped, left_early):
        x.drop()
        await o.until_online("X", False)
    faulty.kill()
    await asyncio.sleep(2)
    for (x, _), before in zip(games, befores, strict=True):
        passed, charged = cost(before, await (await lab.resumed(sound, x)).ask("move", cell="c3"))
        assert passed - charged < passed / 2


async def test_the_opponent_is_not_charged_for_a_move_that_waited_in_a_paused_node(lab, stage):
    faulty, _, sound = stage
    x, o = await running(lab, faulty, sound)
    before = await o.ask("offer_draw")
    faulty.freeze()
    await x.send("move", cell="c3")
    await asyncio.sleep(3)
    faulty.thaw()
    await o.until(lambda state: "c3" in state["moves"])
    after = await o.ask("move", cell="a3")
    passed, charged = cost(before, after)
    assert max(charged, before["state"]["clock"]["O"] - after["state"]["clock"]["O"]) < SLACK < passed
