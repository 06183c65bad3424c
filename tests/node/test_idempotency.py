"""Requests that are safe to repeat."""

import asyncio

TOKEN = "t" * 22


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
