"""Tournaments over real sockets, on both stores."""

import asyncio
import json
from random import Random

import pytest

from noughts.node.settings import Limits
from noughts.rooms.room import Moment
from noughts.tournaments import record, rounds
from tests.harness.processes import ROOT, eventually
from tests.harness.tournaments import gather, play_both, points, sit, start
from tests.harness.virtual import on_virtual_nodes

X_WINS, FAULTLESS = "c3 a3 b2 b3 a1", "b2 a1 c1 a3 a2 c2 b1 b3 c3"
MONTH = 30 * 86_400


async def test_a_whole_tournament_and_its_report(lab, nodes):
    host, (ann, bo) = await gather(lab, nodes, ["Ann", "ann "], title="Year 5")
    projector = await lab.peer(nodes[1], "watch_tournament", tournament=host.tournament["code"], boards=True)
    await start(host, [ann, bo], 1)
    assert await host.refusal("start_round", round=1) == "stale"
    assert await host.refusal("start_round", round=2) == "game_in_progress"
    assert await ann.refusal("end_round", round=1) == await projector.refusal("tournament_report") == "not_the_host"
    winner, loser = (ann, bo) if ann.mark == "X" else (bo, ann)
    await play_both(ann, bo, X_WINS, FAULTLESS)
    standing = (await projector.until_tournament(status="between"))["players"]
    assert [(each["player"], each["points"], each["rank"]) for each in standing] == [
        (winner.player, 1.5, 1),
        (loser.player, 0.5, 2),
    ]
    assert {each["name"] for each in standing} == {"Ann", "ann (2)"}

    def last_board():
        return [frame for frame in projector.frames if frame["type"] == "boards"][-1]["boards"][-1]

    await eventually(lambda: last_board()["moves"] == FAULTLESS.split())
    await start(host, [ann, bo], 2, start={"moves": ["b2"]})
    assert (ann.state["given"], ann.state["match"]["round"]) == (1, 2)
    assert (await host.do("finish_tournament"))["tournament"]["status"] == "finished"
    state = await bo.until(lambda state: state["game"] == 2)
    assert (state["result"]["reason"], state["match"]["cause"]) == ("agreement", "round_ended")

    report = await host.do("tournament_report")
    assert [(game["round"], game["result"]["winner"], game["given"]) for game in report["games"]] == [
        (1, "X", 0),
        (1, None, 0),
        (2, None, 1),
        (2, None, 1),
    ]
    assert [(each["points"], list(each["mistakes"].values())) for each in report["players"]] == [
        (1.5, [0, 0, 1, 0]),
        (0.5, [0, 1, 0, 1]),
    ]
    assert {each["kind"] for each in report["positions"]} == {"missed_block", "missed_fork", "allowed_fork"}
    secrets = [host.entry_token, ann.entry_token, bo.entry_token, "mistake"]
    assert not any(secret in json.dumps(projector.frames) for secret in secrets)
    assert not any(frame["type"] == "boards" for frame in ann.frames)
    assert (await projector.ask("list_rooms"))["rooms"] == []


@on_virtual_nodes(grace=0.2)
async def test_a_round_ends_by_itself_and_pairs_only_those_online(lab, server):
    host, (ann, bo, cy, di) = await gather(lab, [server], ["Ann", "Bo", "Cy", "Di"])
    di.drop()
    await eventually(lambda: not all(each["online"] for each in host.tournament["players"]))
    pairings = (await host.do("start_round", round=1))["tournament"]["pairings"]
    assert {number for each in pairings for number in each["players"]} == {ann.player, bo.player, cy.player, None}
    assert sorted(points(await host.until_tournament(status="between")).values()) == [0, 0, 0, 0]


async def test_one_who_is_removed_or_leaves_forfeits_and_loses_their_token(lab, nodes):
    host, (ann, bo, rude) = await gather(lab, nodes, ["Ann", "Bo", "Rude"])
    code = host.tournament["code"]
    assert points((await host.do("remove_player", player=rude.player))["tournament"]).keys() == {"Ann", "Bo"}
    assert (await rude.frame(type="left_tournament"))["reason"] == "removed"
    await start(host, [ann, bo], 1)
    await bo.do("leave_tournament")
    assert [each["reason"] for each in bo.frames if each["type"] == "left_tournament"] == ["left"]
    assert points(await host.until_tournament(status="between")) == {"Ann": 2, "Bo": 0}
    for gone in (rude, bo):
        assert await gone.refusal("enter_tournament", tournament=code, token=gone.entry_token, name="X") == "bad_token"
    assert await rude.refusal("resume", room=bo.room, token=bo.entry_token) == "bad_token"


async def test_the_review_of_a_game_that_the_host_had_drawn_says_so(lab, server):
    host, [ann, bo] = await gather(lab, [server], ["Ann", "Bo"])
    await start(host, [ann, bo], 1)
    await host.do("end_round", round=1)
    await host.until_tournament(status="between")
    for game in [*(await ann.do("list_games"))["games"], *(await host.do("tournament_report"))["games"]]:
        assert game["result"]["reason"] == "agreement"
        assert (await ann.do("review", moves=game["link"]))["summary"].startswith("The host ended the round")


async def test_entry_needs_a_name_and_an_open_door_and_a_token_always_returns(lab, nodes):
    host, [ann] = await gather(lab, nodes, ["Ann"])
    code, late = host.tournament["code"], await lab.peer(nodes[0])
    for name in (None, " ", "\u3164"):
        assert await late.refusal("enter_tournament", tournament=code, name=name) == "bad_request"
    assert await late.refusal("enter_tournament", tournament=code, name="\u3164", token="t" * 22) == "bad_request"
    await host.do("set_entry", open=False)
    assert await late.refusal("enter_tournament", tournament=code, name="Bo") == "entry_closed"
    for peer in (host, ann):
        again = await (await lab.peer(nodes[1])).do("enter_tournament", tournament=code, token=peer.entry_token)
        assert (again["host"], again["player"]) == (peer is host, peer.player)
    await host.do("set_entry", open=True)
    await late.do("watch_tournament", tournament=f"Join at http://school/t/{code}.")
    for _ in range(2):
        assert (await late.do("enter_tournament", tournament=code, name="Bo", token="t" * 22))["player"] == 2
    twice = [await lab.peer(node, "create_tournament", token=code * 4) for node in nodes]
    assert twice[0].tournament["code"] == twice[1].tournament["code"]


@on_virtual_nodes(limits=Limits(misses_per_minute=1, tournaments_per_minute=1, idle_timeout=0.3))
async def test_a_code_names_one_thing_and_the_other_door_is_no_miss(lab, server):
    host, _ = await gather(lab, [server], [])
    peer, room = await lab.peer(server), (await lab.peer(server, "create")).room
    for _ in range(3):
        assert await peer.refusal("join", room=host.tournament["code"]) == "unknown_room"
        assert await peer.refusal("watch_tournament", tournament=room) == "unknown_tournament"
    assert await peer.refusal("create_tournament") == "rate_limited"
    assert await peer.closed() == 1000
    assert await host.refusal("start_round", round=1) == "not_started"


async def test_two_hundred_behind_one_address_play_twenty_rounds_and_no_more(lab):
    server = await lab.server()
    host, _ = await gather(lab, [server], [])
    code, crowd = host.tournament["code"], [await lab.peer(server) for _ in range(201)]
    replies = await asyncio.gather(*(peer.ask("enter_tournament", tournament=code, name="Sam") for peer in crowd))
    assert [reply["code"] for reply in replies if "code" in reply] == ["tournament_full"]
    players = [peer for peer in crowd if peer.tournament]
    await start(host, players, 1)
    assert len({peer.state["players"][peer.mark]["name"] for peer in players}) == 200
    for peer in players:
        peer.socket.transport.pause_reading()
    for number in range(1, 21):
        await host.do("end_round", round=number)
        last = await host.ask("start_round", round=number + 1)
    assert last["code"] == "tournament_full"
    assert len((await host.do("tournament_report"))["games"]) == 4000
    for peer in players:
        peer.drop()


async def stored(redis, code):
    data = await redis.call("GET", f"noughts:room:{{{code}}}")
    return data[:16], record.decode(data[16:])


async def test_another_node_finishes_a_round_that_a_dead_one_began_and_adopts_no_strangers_room(lab):
    redis = await lab.redis()
    first, second = [await lab.server("--redis", redis.url) for _ in range(2)]
    host, players = await gather(lab, [first], ["Ann", "Bo"])
    code, stranger = host.tournament["code"], await lab.peer(second, "create", name="Cy")
    first.kill()
    stamp, before = await stored(redis, code)
    begun = rounds.start(before, 1, (), Moment(0, 0, 0, "", (), {}, Random(0)))
    begun = begun.with_last_round(pairings=(type(begun.rounds[0].pairings[0])(stranger.room, (1, 2)),))
    await redis.call("SET", f"noughts:room:{{{code}}}", stamp + record.encode(begun), "EX", MONTH)

    ann = await lab.peer(second, "enter_tournament", tournament=code, token=players[0].entry_token)
    assert ann.tournament["pairings"] == []
    await sit(ann, 1)
    assert (ann.room != stranger.room, stranger.state["status"]) == (True, "waiting")
    for key in (code, ann.room):
        assert MONTH - 60 < await redis.call("TTL", f"noughts:room:{{{key}}}") <= MONTH
    await redis.call("DEL", f"noughts:room:{{{ann.room}}}")
    assert points(await ann.until_tournament(status="between")) == {"Ann": 1, "Bo": 1}


@pytest.mark.parametrize(
    "sample", sorted(ROOT.glob("tests/formats/*/tournament.json")), ids=lambda path: path.parent.name
)
async def test_a_tournament_stored_by_any_release_opens_with_its_rooms(lab, sample):
    redis = await lab.redis()
    now, records = json.loads(sample.read_text()).values()
    await redis.call("HSET", "noughts:time", "now", now, "wall", now)
    for code, value in records.items():
        await redis.call("SET", f"noughts:room:{{{code}}}", "0" * 16 + json.dumps(value), "EX", 600)
    code = next(iter(records))
    server = await lab.server("--redis", redis.url)
    host = await lab.peer(server, "enter_tournament", tournament=code, token="sample-token-of-the-host")
    zoe = await lab.peer(server, "enter_tournament", tournament=code, token="sample-token-of-player-1")
    await sit(zoe, 2)
    assert (zoe.state["moves"], zoe.state["given"], host.tournament["title"]) == (["b2", "a1"], 1, "Year 5")
    assert points((await host.do("finish_tournament"))["tournament"]) == {"Zoë": 2, "Bo": 2}
    assert len((await host.do("tournament_report"))["games"]) == 4


@on_virtual_nodes()
async def test_a_projector_sees_the_last_move_though_another_node_collects_the_result(lab, one, two):
    host, (ann, bo) = await gather(lab, [one], ["Ann", "Bo"])
    for number, pause in enumerate((1.1, 1.35), 1):
        await start(host, [ann, bo], number)
        # The two nodes' passes take turns, and each pause lets a different one see the result first.
        await asyncio.sleep(0.25)
        projector = await lab.peer(two, "watch_tournament", tournament=host.tournament["code"], boards=True)
        await play_both(ann, bo, X_WINS, X_WINS[:-3])
        await asyncio.sleep(pause)
        await (ann if ann.state["players"]["X"]["name"] == "Ann" else bo).do("move", cell="a1")
        await asyncio.sleep(2)
        assert [frame for frame in projector.frames if frame["type"] == "boards"][-1]["boards"][0]["result"]
        projector.drop()
