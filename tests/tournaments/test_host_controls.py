"""What a teacher needs: names, lost devices, latecomers, no clock, and deletion. On both stores, and across nodes."""

import asyncio
import json
from datetime import date

from noughts.tournaments.names import NICKNAMES
from noughts.tournaments.tournament import Entrant, Tournament
from noughts.tournaments.view import standings
from tests.harness.peer import play
from tests.harness.processes import eventually, http
from tests.harness.tournaments import gather, play_both, points, sit, start
from tests.harness.virtual import on_virtual_nodes

X_WINS = "a1 a2 b1 b2 c1"


async def play_round(host, players, number):
    """Of two players, who each win one game. Gives its room."""
    await start(host, players, number)
    await play_both(*players, X_WINS, X_WINS)
    return (await host.until_tournament(status="between", round=number))["pairings"][0]["room"]


async def all_that_is_sent(lab, node, code, rooms):
    """To anyone who looks now."""
    projector = await lab.peer(node, "watch_tournament", tournament=code, boards=True)
    await projector.frame(type="boards")
    watchers = [await lab.peer(node, "watch", room=room) for room in rooms]
    for each in watchers:
        await each.do("list_games")
    pages = [(await http(node.port, f"/r/{room}"))[2].decode() for room in rooms]
    return json.dumps([each.frames for each in (projector, *watchers)]) + "".join(pages)


async def test_with_nicknames_what_was_typed_is_only_in_the_hosts_report(lab, nodes):
    host, players = await gather(lab, nodes, ["Zaphod", "Zaphod"], nicknames=True, title="Year 5", boards=True)
    room = await play_round(host, players, 1)
    sent = await all_that_is_sent(lab, nodes[1], host.tournament["code"], [room])
    assert "Zaphod" not in sent + json.dumps([each.frames for each in (host, *players)])
    report = await host.do("tournament_report")
    assert len({each["name"] for each in report["players"]} & set(NICKNAMES)) == 2
    assert [(each["real_name"], each["accuracy"]) for each in report["players"]] == [("Zaphod", 0.8)] * 2
    assert (report["title"], abs((date.fromisoformat(report["date"]) - date.today()).days) <= 1) == ("Year 5", True)


async def test_a_new_name_and_a_removal_reach_every_room_and_link_and_cost_no_points(lab, nodes):
    host, players = await gather(lab, nodes, ["Zaphod", "Trillian"])
    code, rooms = host.tournament["code"], [await play_round(host, players, number) for number in (1, 2)]
    assert "Zaphod" in await all_that_is_sent(lab, nodes[1], code, rooms)
    assert points((await host.do("rename_player", player=1, name=" trillian "))["tournament"])["trillian (2)"] == 2
    await players[0].until(lambda state: "Zaphod" not in str(state))
    await players[1].do("leave_tournament")
    await host.do("remove_player", player=2)
    [nickname] = set(points((await host.do("rename_player", player=1))["tournament"])) & set(NICKNAMES)
    assert points(await players[0].until_tournament(version=host.tournament["version"])) == {nickname: 2, "Player 2": 2}
    for node in nodes:
        sent = await all_that_is_sent(lab, node, code, rooms) + json.dumps(await host.do("tournament_report"))
        assert [name for name in ("Zaphod", "rillian", nickname, "Player+2") if name in sent] == [nickname, "Player+2"]


async def test_another_node_finishes_a_renaming_that_a_killed_one_began(lab):
    redis = await lab.redis()
    (dying, relay), other = await lab.relayed_server(redis), await lab.server("--redis", redis.url)
    host, players = await gather(lab, [dying, other, other], ["Zaphod", "Bo"])
    rooms = [await play_round(host, players, number) for number in (1, 2)]
    relay.hold(rooms[0].encode() + b"}")
    await host.send("rename_player", player=1, name="Ann")
    await relay.until_holding()
    dying.kill()

    async def is_gone():
        return b"Zaphod" not in b"".join([await redis.record(room) for room in rooms])

    await eventually(is_gone)


async def test_a_pupil_on_a_new_tablet_gets_their_place_back(lab, nodes):
    host, [ann, bo] = await gather(lab, nodes, ["Ann", "Bo"])
    code = host.tournament["code"]
    await start(host, [ann, bo], 1)
    again = await lab.peer(nodes[1], "enter_tournament", tournament=code, name="Ann")
    assert await host.refusal("restore_player", player=1, newcomer=3) == "game_in_progress"
    await play_both(ann, bo, X_WINS, X_WINS)
    room = (await host.until_tournament(status="between"))["pairings"][0]["room"]
    restored, repeated = [(await host.do("restore_player", player=1, newcomer=3))["tournament"] for _ in range(2)]
    assert (points(restored), restored["version"]) == ({"Ann": 1, "Bo": 1}, repeated["version"])
    await again.frame(type="entered", player=1, token=again.entry_token)
    await ann.frame(type="left_tournament", reason="removed")
    await ann.frame(type="left")
    assert await ann.refusal("enter_tournament", tournament=code, name="Ann", token=ann.entry_token) == "bad_token"
    assert (await again.do("resume", room=room, token=again.entry_token))["game"] == 2
    await play_round(host, [again, bo], 2)
    assert await host.refusal("restore_player", player=1, newcomer=1) == "bad_request"


async def test_latecomers_are_paired_once_and_the_round_waits_for_them(lab, nodes):
    host, early = await gather(lab, nodes, ["Ann", "Bo"])
    await start(host, early, 1)
    version = (await host.do("pair_latecomers", round=1))["tournament"]["version"]
    assert version == (await host.do("pair_latecomers", round=1))["tournament"]["version"]
    code = host.tournament["code"]
    late = [await lab.peer(nodes[1], "enter_tournament", tournament=code, name=name) for name in ("Cy", "Di", "Ed")]
    replies = await asyncio.gather(*(host.do("pair_latecomers", round=1) for _ in range(2)))
    assert [len(reply["tournament"]["pairings"]) for reply in replies] == [3, 3]
    await play_both(*early, X_WINS, X_WINS)
    for each in late:
        await each.until_tournament(pairings=(await host.do("set_entry", open=True))["tournament"]["pairings"])
        await sit(each, 1)
    assert (host.tournament["status"], await host.refusal("pair_latecomers", round=2)) == ("playing", "stale")
    # Those who have not moved score nothing, whether they were to meet each other or the bot.
    assert points((await host.do("end_round", round=1))["tournament"]) == {"Ann": 1, "Bo": 1, "Cy": 0, "Di": 0, "Ed": 0}


async def test_a_new_host_key_ends_the_old_one_and_its_other_sockets(lab, nodes):
    host, [ann] = await gather(lab, nodes, ["Ann"])
    code, old = host.tournament["code"], host.entry_token
    spy = await lab.peer(nodes[1], "enter_tournament", tournament=code, token=old)
    assert await host.refusal("new_host_key", token=ann.entry_token) == "bad_request"
    assert await ann.refusal("new_host_key") == "not_the_host"
    new = (await host.do("new_host_key"))["token"]
    await spy.frame(type="left_tournament", reason="removed")
    assert await spy.refusal("enter_tournament", tournament=code, token=old, name="Eve") == "bad_token"
    assert (await host.do("new_host_key", token=new))["host"]
    assert (await spy.do("enter_tournament", tournament=code, token=new))["host"]
    await host.do("start_round", round=1)


async def test_deleting_leaves_nothing_and_otherwise_it_lasts_30_days(lab):
    redis = await lab.redis()
    nodes = [await lab.server("--redis", redis.url) for _ in range(2)]
    host, players = await gather(lab, nodes, ["Ann", "Bo"])
    await play_round(host, players, 1)
    await start(host, players, 2)
    keys = await redis.call("KEYS", "noughts:room:*")
    assert [round(await redis.call("TTL", key) / 86_400) for key in keys] == [30] * 3
    assert (await host.do("delete_tournament"))["reason"] == "expired"
    assert await redis.call("KEYS", "noughts:room:*") == []
    for each in players:
        await each.frame(type="left_tournament", reason="expired")
        await each.frame(type="left", reason="expired")


@on_virtual_nodes(grace=0.4)
async def test_with_no_clock_a_round_ends_by_itself_and_two_who_never_move_score_nothing(lab, server):
    host, players = await gather(lab, [server], ["Ann", "Bo", "Cy"], untimed=True)
    assert (host.tournament["untimed"], host.tournament["time_control"]) == (True, {"initial": 0, "increment": 0})
    await start(host, players, 1)
    assert [(each.state["clock"], each.state["deadlines"]) for each in players] == [(None, [])] * 3
    standing = await host.until_tournament(status="between")
    assert (set(points(standing).values()), [each["unplayed"] for each in standing["pairings"]]) == ({0}, [True, False])
    assert [game.get("cause") for game in (await host.do("tournament_report"))["games"]] == ["unplayed"] * 2 + [
        None
    ] * 2


@on_virtual_nodes(grace=1)
async def test_two_who_never_move_score_nothing_when_one_of_them_is_away(lab, server):
    host, players = await gather(lab, [server], ["Ann", "Bo"])
    first = (await host.do("start_round", round=1))["tournament"]["pairings"][0]["players"][0]
    await sit(players[first - 1], 1)
    assert set(points(await host.until_tournament(status="between")).values()) == {0}


@on_virtual_nodes(grace=1.5)
async def test_one_who_turns_up_for_the_second_game_spoils_no_forfeit(lab, server):
    host, players = await gather(lab, [server], ["Ann", "Bo"])
    await start(host, players, 1)
    x, o = sorted(players, key=lambda each: each.mark != "X")
    await o.until(lambda state: state["result"])
    await x.do("rematch")
    await o.do("rematch")
    await x.until(lambda state: state["game"] == 2)
    await play(o, x, X_WINS)
    assert sorted(points(await host.until_tournament(status="between")).values()) == [0, 2]


def test_no_moves_is_no_mistakes_for_someone_who_has_points():
    players = [
        Entrant(1, "Blunders", "a", half_points=2, moves=4, mistakes=3),
        Entrant(2, "Forfeit", "b", half_points=2),
        Entrant(3, "Absent", "c"),
        Entrant(4, "Tried", "d", moves=4, mistakes=4),
    ]
    ranked = standings(Tournament("222222", "", "host", 1, 0, entrants=tuple(players)))
    assert [each.name for _, each in ranked] == ["Forfeit", "Blunders", "Tried", "Absent"]
