"""Lag, requests that are safe to repeat, and one's own seats, on the wire."""

import asyncio

from noughts.node.settings import Limits
from tests.harness.peer import play
from tests.harness.virtual import on_virtual_nodes

TOKEN = "t" * 22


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


async def test_the_same_create_again_finds_the_same_room(lab, nodes):
    token = f"{nodes[0].port}{TOKEN}"
    first, second = await asyncio.gather(*(lab.peer(node, "create", token=token) for node in nodes))
    again = await first.ask("create", token=token)
    assert (second.room, again["room"], second.token, again["state"]["status"]) == (first.room,) * 2 + (
        token,
        "waiting",
    )
    assert await first.refusal("create", token=TOKEN) == "already_in_room"


async def test_the_same_quick_match_again_finds_the_same_seat_and_never_meets_itself(lab, store):
    server = await lab.server_on(store)
    waiter = await lab.peer(server, "quick_match")
    tabs = await asyncio.gather(*(lab.peer(server, "quick_match", token=TOKEN) for _ in range(3)))
    assert {(tab.room, tab.mark) for tab in tabs} == {(waiter.room, "O" if waiter.mark == "X" else "X")}
    tabs = await asyncio.gather(*(lab.peer(server, "quick_match", token="u" * 22) for _ in range(4)))
    assert len({(tab.room, tab.mark, tab.state["status"]) for tab in tabs}) == 1
    assert tabs[0].state["status"] == "waiting"


async def test_a_resumed_seek_that_asks_again_meets_one_who_began_to_wait_meanwhile(lab, store):
    server = await lab.server_on(store)
    gone = await lab.peer(server, "quick_match", token=TOKEN)
    gone.drop()
    await server.until_metrics(rooms=0)
    patient, back = await lab.peer(server, "quick_match"), await lab.resumed(server, gone)
    assert (await back.do("quick_match", token=TOKEN))["room"] == patient.room
    assert await (await lab.peer(server)).refusal("watch", room=gone.room) == "unknown_room"


async def test_seats_are_listed_as_they_are_now_and_only_for_their_tokens(lab, nodes):
    x, o = await lab.pair(*nodes)
    await o.do("rename", name=" Bob ")
    await x.do("resign")
    asked = [(o.room, o.token), (o.room, TOKEN), ("222222", o.token), ("claim:", o.token)]
    reply = await (await lab.peer(nodes[0])).do("list_seats", seats=[{"room": r, "token": t} for r, t in asked])
    held, *gone = reply["seats"]
    assert (held["seat"], held["state"]["status"], held["state"]["players"]["O"]["name"]) == (1, "finished", "Bob")
    assert (gone, held["state"]["spectators"]) == ([None] * 3, 0)
