"""A room's requests at awkward moments."""

import asyncio

import pytest

from noughts.node.settings import NO_LIMITS
from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.virtual import on_virtual_nodes

TOKEN = "a-token-that-is-used-again"


async def test_one_who_left_a_quick_match_and_seeks_again_waits_behind_the_one_who_stayed(lab, store):
    server = await lab.server_on(store)
    bo, ann = await lab.peer(server, "quick_match"), await lab.peer(server, "quick_match", token=TOKEN)
    await ann.do("leave")
    assert (await ann.do("quick_match", token=TOKEN))["status"] == "waiting"
    assert [(await lab.peer(server, "quick_match")).room for _ in range(2)] == [bo.room, ann.room]


async def test_a_tab_that_seeks_again_as_its_twin_leaves_withdraws_nobody_elses_seek(lab):
    node, relay, _ = await lab.distant_server()
    bo, ann = await lab.peer(node, "quick_match"), await lab.peer(node, "quick_match", token=TOKEN)
    tab = await lab.resumed(node, ann)
    # The repeat has looked at the index by the time that the leave is stored, and is next in line.
    relay.hold(b"ZRANGE")
    repeating = asyncio.create_task(tab.ask("quick_match", token=TOKEN))
    await relay.until_holding()
    await ann.send("leave")
    await node.health()
    relay.release()
    assert (await repeating)["room"] != bo.room
    assert (await lab.peer(node, "quick_match")).room == bo.room


@pytest.mark.parametrize("receives_the_update", [True, False])
async def test_a_spectator_is_not_carried_into_a_new_room_under_the_same_code(lab, receives_the_update):
    redis = await lab.redis()
    here, (there, relay) = await lab.server("--redis", redis.url), await lab.relayed_server(redis)
    ann = await lab.peer(here, "create", token=TOKEN)
    spectator = await lab.peer(there, "watch", room=ann.room)
    relay.hold()
    relay.cut_off = not receives_the_update
    await ann.do("leave")
    assert (await ann.do("create", token=TOKEN))["room"] == spectator.room
    await play(ann, await lab.peer(here, "join", room=ann.room), "b2")
    relay.release()
    if not receives_the_update:
        relay.mend()
    await spectator.frame(type="left", reason="closed")
    assert spectator.state["status"] == "waiting"


@on_virtual_nodes(limits=NO_LIMITS)
async def test_nobody_else_ends_the_time_of_a_move_that_is_here_and_waiting(lab, node):
    x, o = await lab.pair(node, clock={"initial": 5})
    await play(x, o, "b2 a1")
    node.route.latency = 0.05

    async def clock_is_under(ms):
        return (await o.do("rename", name="Bo"))["clock"]["X"] < ms

    await eventually(lambda: clock_is_under(1500))
    for _ in range(45):
        await x.send("list_seats", seats=[{"room": x.room, "token": x.token}])
    moving = asyncio.create_task(x.ask("move", cell="c3"))
    await eventually(lambda: clock_is_under(1))
    assert not moving.done()
    await lab.peer(node, "watch", room=x.room)
    assert (await moving)["state"]["moves"] == ["b2", "a1", "c3"]


async def test_a_tab_that_seeks_again_as_its_twin_on_another_node_leaves_gets_a_seek(lab):
    node, relay, redis = await lab.distant_server()
    ann = await lab.peer(await lab.server("--redis", redis.url), "quick_match", token=TOKEN)
    tab = await lab.peer(node, "quick_match", token=TOKEN)
    relay.hold(b"ZRANGE")
    repeating = asyncio.create_task(tab.do("quick_match", token=TOKEN))
    await relay.until_holding()
    await ann.do("leave")
    relay.release()
    assert (await repeating)["status"] == "waiting"
