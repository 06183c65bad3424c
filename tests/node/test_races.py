"""Ordinary requests at awkward moments."""

import asyncio
from itertools import permutations

import pytest

from noughts.node.settings import NO_LIMITS
from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.tournaments import gather, play_both, points, start
from tests.harness.virtual import on_a_virtual_node

TOKEN = "a-token-that-is-used-again"


async def distant_node(lab):
    """On a Redis that is 20 ms away. Gives the node, the relay and the Redis."""
    node, relay = await lab.relayed_server(redis := await lab.redis(), "--no-limits")
    relay.delay = 0.01
    return node, relay, redis


async def test_two_tabs_that_leave_a_tournament_as_its_host_does_are_each_answered(lab):
    node, _, _ = await distant_node(lab)
    at_rest = (await node.metrics())["noughts_tasks"]
    for order in permutations(range(3)):
        host, [ann] = await gather(lab, [node], ["Ann"])
        tab = await lab.peer(node, "enter_tournament", tournament=ann.tournament["code"], token=ann.entry_token)
        replies = await asyncio.gather(*((host, ann, tab)[index].ask("leave_tournament") for index in order))
        assert {reply.get("code", reply["type"]) for reply in replies} <= {"left_tournament", "not_in_room"}
    await node.until_metrics(tournaments=0, tasks=at_rest)


async def test_one_who_leaves_as_the_host_on_another_node_removes_them_is_answered(lab):
    redis = await lab.redis()
    here, (there, relay) = await lab.server("--redis", redis.url), await lab.relayed_server(redis)
    at_rest = (await there.metrics())["noughts_tasks"]
    host, [ann] = await gather(lab, [here, there], ["Ann"])
    relay.hold(host.tournament["code"].encode())
    leaving = asyncio.create_task(ann.do("leave_tournament"))
    await relay.until_holding()
    await host.do("remove_player", player=1)
    relay.release()
    assert (await leaving)["reason"] == "left"
    await there.until_metrics(tournaments=0, tasks=at_rest)


@on_a_virtual_node(limits=NO_LIMITS)
async def test_two_hundred_who_leave_a_round_at_once_share_their_round_trips(lab, node):
    node.route.latency = 0.01
    host = await lab.peer(node, "create_tournament")
    code = host.tournament["code"]
    players = await asyncio.gather(*(lab.peer(node, "enter_tournament", tournament=code, name="P") for _ in range(200)))
    await host.do("start_round", round=1)
    before = (await node.metrics())["noughts_commit_seconds_count"]
    await asyncio.gather(*(player.do("leave_tournament") for player in players))
    assert all(each["left"] for each in (await host.until_tournament(status="between"))["players"])
    # Two writes at most for each room, and only a few for the tournament.
    assert (await node.metrics())["noughts_commit_seconds_count"] - before < 200 + 40
    assert not [frame for player in players for frame in player.frames if frame.get("reason") == "removed"]


async def test_tournaments_go_on_from_before_their_first_round_when_redis_goes_back(lab):
    node, _, redis = await distant_node(lab)
    cups = await asyncio.gather(*(gather(lab, [node], ["Ann", "Bo"]) for _ in range(20)))
    await redis.remember()
    for host, _ in cups:
        await host.do("start_round", round=1)
    await redis.go_back()
    for host, _ in cups:
        await host.until_tournament(status="open", round=0)
    host, players = cups[0]
    await start(host, players, 1)
    await play_both(*players, "a1 a2 b1 b2 c1", "a1 a2 b1 b2 c1")
    assert points(await host.until_tournament(status="between")) == {"Ann": 1, "Bo": 1}


async def test_one_who_left_a_quick_match_and_seeks_again_waits_behind_the_one_who_stayed(lab, store):
    server = await lab.server_on(store)
    bo, ann = await lab.peer(server, "quick_match"), await lab.peer(server, "quick_match", token=TOKEN)
    await ann.do("leave")
    assert (await ann.do("quick_match", token=TOKEN))["status"] == "waiting"
    assert [(await lab.peer(server, "quick_match")).room for _ in range(2)] == [bo.room, ann.room]


async def test_a_tab_that_seeks_again_as_its_twin_leaves_withdraws_nobody_elses_seek(lab):
    node, relay, _ = await distant_node(lab)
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


@pytest.mark.parametrize("hears_of_it", [True, False])
async def test_a_spectator_is_not_carried_into_a_new_room_under_the_same_code(lab, hears_of_it):
    redis = await lab.redis()
    here, (there, relay) = await lab.server("--redis", redis.url), await lab.relayed_server(redis)
    ann = await lab.peer(here, "create", token=TOKEN)
    spectator = await lab.peer(there, "watch", room=ann.room)
    relay.hold()
    relay.cut_off = not hears_of_it
    await ann.do("leave")
    assert (await ann.do("create", token=TOKEN))["room"] == spectator.room
    await play(ann, await lab.peer(here, "join", room=ann.room), "b2")
    relay.release()
    if not hears_of_it:
        relay.mend()
    await spectator.frame(type="left", reason="closed")
    assert spectator.state["status"] == "waiting"


@on_a_virtual_node(limits=NO_LIMITS)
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
    node, relay, redis = await distant_node(lab)
    ann = await lab.peer(await lab.server("--redis", redis.url), "quick_match", token=TOKEN)
    tab = await lab.peer(node, "quick_match", token=TOKEN)
    relay.hold(b"ZRANGE")
    repeating = asyncio.create_task(tab.do("quick_match", token=TOKEN))
    await relay.until_holding()
    await ann.do("leave")
    relay.release()
    assert (await repeating)["status"] == "waiting"
