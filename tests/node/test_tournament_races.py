"""A tournament's requests at awkward moments."""

import asyncio
from itertools import permutations

from noughts.node.settings import NO_LIMITS
from tests.harness.tournaments import gather, play_both, points, start
from tests.harness.virtual import on_virtual_nodes


async def test_two_tabs_that_leave_a_tournament_as_its_host_does_are_each_answered(lab):
    node, _, _ = await lab.distant_server()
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


@on_virtual_nodes(limits=NO_LIMITS)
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
    node, _, redis = await lab.distant_server()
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
