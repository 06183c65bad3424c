"""The wire protocol, on an embedded server and across two nodes on Redis."""

import asyncio
import json
from collections import Counter
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.harness.peer import play


async def test_a_whole_game_with_a_spectator_and_a_rematch(lab, nodes):
    x, o = await lab.pair(*nodes)
    watcher = await lab.peer(nodes[1], "watch", room=x.room.lower())
    assert (watcher.token, watcher.mark) == (None, None)
    await x.until(lambda state: state["spectators"] == 1)
    assert await watcher.refusal("move", cell="b2") == await watcher.refusal("accept_draw") == "not_a_player"
    end = await play(x, o, "a3 b3 a2 c3 c2 b2 b1 c1 a1")
    assert end["result"] == {"winner": "X", "reason": "line", "lines": [["a1", "a2", "a3"]]}
    assert await watcher.until(lambda state: state["result"]) == x.state == o.state
    await x.do("rematch", game=1)
    again = await o.do("rematch", game=1)
    assert (again["game"], again["players"]["X"]["name"], again["players"]["O"]["score"]) == (2, "Bo", 1)
    assert await x.refusal("rematch", game=1) == "stale"
    assert x.token not in json.dumps(o.frames + watcher.frames) + nodes[0].output


async def test_replies_come_in_request_order_with_their_ids(lab, nodes):
    peer = await lab.peer(nodes[0])
    kinds = ["resign", "create", "list_rooms", "create", "nonsense", "add_bot", "ping", "leave", "leave"]
    ids = ["a", 2, -3, "\ud800", 10**30, 0, "", 8, 9]
    for kind, number in zip(kinds, ids, strict=True):
        await peer.socket.send(json.dumps({"type": kind, "id": number}))
    await peer.frame(id=9)
    assert [frame["id"] for frame in peer.frames] == ids
    assert [frame.get("code", frame["type"]) for frame in peer.frames] == [
        *("not_in_room", "joined", "rooms", "already_in_room", "bad_request", "state", "pong", "left", "not_in_room")
    ]


async def test_one_of_twenty_gets_the_last_seat(lab, nodes):
    host = await lab.peer(nodes[0], "create")
    guests = [await lab.peer(nodes[index % 2]) for index in range(20)]
    replies = await asyncio.gather(*(guest.ask("join", room=host.room) for guest in guests))
    assert Counter(reply.get("code") for reply in replies) == {None: 1, "room_full": 19}


async def test_a_move_straight_after_the_opponents_is_never_refused_from_an_old_copy(lab, nodes):
    x, o = await lab.pair(*nodes)
    for mover, cell in zip([x, o] * 5, ["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"], strict=False):
        state = await mover.do("move", cell=cell)
    assert state["result"]["reason"] == "full_board"


async def test_bad_input_gets_a_clear_error_and_the_socket_stays_open(lab, server):
    x, o = await lab.pair(server)
    for frame in ("", "not json", "[]", '{"type":"move","cell":-1}', b"{}", "x" * 4096):
        assert (await x.raw(frame))["code"] == "bad_request"
    assert (await x.raw(['{"type":"mo', "", 've","cell":"b2"}']))["state"]["moves"] == ["b2"]
    stranger = await lab.peer(server)
    for code in ("", "ZZZZZZ", "222222", "{a}*", "\x00", "é" * 99, "\ud800"):
        assert await stranger.refusal("join", room=code) == "unknown_room"
    assert await stranger.refusal("resume", room=x.room, token="\ud800") == "bad_token"
    await stranger.socket.send("x" * 4097)
    assert await stranger.closed() == 1009
    assert (await o.do("move", cell="a1"))["moves"] == ["b2", "a1"]


@pytest.mark.parametrize(
    "message", [b'{"type":"create","name":"\xff"}', b" " * 200 + b'"\xed\xa0\x80"', [b'{"type":"ping"}', b"\xc3"]]
)
async def test_text_that_is_not_utf_8_closes_the_socket_with_1007(lab, server, message):
    peer = await lab.peer(server)
    assert (await peer.raw([b'{"type":"ping","id":"\xc3', b'\xa9"}'], text=True))["id"] == "é"
    with suppress(ConnectionClosed):
        await peer.socket.send(message, text=True)
    assert (await peer.closed(), peer.frames[1:]) == (1007, [])


async def test_a_frame_split_between_reads_is_not_taken_for_two(lab, server):
    peer = await lab.peer(server)
    # With a mask of zeros, the second half of this frame looks like a whole frame by itself.
    inner = b'\x81\x8f\0\0\0\0{"type":"ping"}'
    peer.socket.transport.write(bytes([0x81, 0x80 | len(inner)]) + b"\0\0\0\0")
    await lab.peer(server, "ping")
    peer.socket.transport.write(inner)
    assert (await peer.closed(), peer.frames) == (1007, [])


async def test_a_player_who_comes_back_sees_what_happened_and_an_old_request_is_stale(lab, nodes):
    x, o = await lab.pair(*nodes)
    o.drop()
    away = await x.until_online("O", False)
    assert [each["kind"] for each in away["deadlines"]] == ["seat_freed"]
    await x.do("move", cell="b2", game=1, ply=0)
    await x.do("offer_draw")
    o = await lab.resumed(nodes[0], o)
    assert (o.frames[0]["state"]["moves"], o.frames[0]["state"]["draw_offer"]) == (["b2"], "X")
    await o.do("move", cell="a1")
    x = await lab.resumed(nodes[1], x)
    assert await x.refusal("move", cell="b2", game=1, ply=0) == "stale"
    assert x.state["moves"] == ["b2", "a1"]


async def test_a_seat_is_online_until_its_last_socket_closes_and_leaving_ends_them_all(lab, nodes):
    x, o = await lab.pair(*nodes)
    phone, tab = await lab.resumed(nodes[0], o), await lab.resumed(nodes[1], o)
    await o.socket.close()
    await play(x, phone, "b2 a1")
    assert all(frame["state"]["players"]["O"]["online"] for frame in x.frames[1:])
    await phone.do("leave")
    assert await tab.frame(type="left") == {"type": "left", "reason": "left"}
    assert await tab.refusal("resume", room=o.room, token=o.token) == "bad_token"
    assert await tab.refusal("join", room=o.room) == "room_full"
    await tab.do("watch", room=o.room)
    other_device = await lab.resumed(nodes[1], x)
    await x.do("leave")
    await tab.frame(type="left", reason="closed")
    await other_device.frame(type="left", reason="left")
    assert await tab.refusal("watch", room=o.room) == "unknown_room"


async def test_the_same_join_again_returns_the_same_seat(lab, nodes):
    host = await lab.peer(nodes[0], "create")
    request = {"room": host.room, "token": "t" * 22}
    first, second = [await lab.peer(node, "join", **request) for node in nodes]
    assert first.mark == second.mark == (await first.ask("join", **request))["mark"] == "O"


async def test_a_bot_answers_a_move_and_an_offer_sent_back_to_back(lab, nodes):
    peer = await lab.peer(nodes[0], "create", bot="perfect")
    moved, offered = await asyncio.gather(peer.do("move", cell="b2"), peer.do("offer_draw"))
    assert (len(moved["moves"]), offered["result"]["reason"]) == (2, "agreement")


async def test_the_flag_falls_with_nobody_sending_anything(lab, nodes):
    x, o = await lab.pair(*nodes, clock={"initial": 5, "increment": 0})
    await play(x, o, "b2 a1")
    for peer in (x, o):
        end = await peer.until(lambda state: state["result"])
        assert (end["result"]["reason"], end["clock"]) == ("timeout", {"X": 0, "O": 5000, "running": None, "held": 0})


async def test_an_absence_loses_a_game_or_frees_a_seat(lab, store):
    server = await lab.server_on(store, "--grace", "0.3")
    (x, o), (host, guest) = await lab.pair(server), await lab.pair(server)
    await play(x, o, "b2")
    o.drop()
    guest.drop()
    assert (await x.until(lambda state: state["result"]))["result"]["reason"] == "abandoned"
    await host.until(lambda state: state["status"] == "waiting")
    assert await (await lab.peer(server)).refusal("resume", room=guest.room, token=guest.token) == "bad_token"


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("analyze", {"board": "...OO.XX."}, {"type": "analysis", "turn": "X", "result": None}),
        ("analyze", {"moves": [], "first": "o"}, {"board": ".........", "turn": "O"}),
        ("analyze", {"board": "XXXOO...."}, {"cells": {}, "turn": None}),
        ("analyze", {"board": "XX......."}, {"code": "impossible_board"}),
        ("review", {"moves": ["c3", "a3", "b2", "b3", "a1"]}, {"type": "review", "decisive": 4}),
        ("review", {"moves": ["b2", "b2"]}, {"code": "impossible_board"}),
        ("practice", {"topic": "juggling"}, {"code": "bad_request"}),
        ("answer", {"task": "win-first:move", "answer": "c1"}, {"type": "verdict", "correct": True}),
    ],
)
async def test_the_coach_answers_with_no_room(lab, server, kind, fields, expected):
    assert expected.items() <= (await (await lab.peer(server)).ask(kind, **fields)).items()
