"""The Python client in a room, against a real server."""

import asyncio
import time
from inspect import getmembers, isfunction
from typing import get_args, get_type_hints

import pytest

import noughts_cli
from noughts_cli import Client, Refused, Tournament, Unreachable
from tests.harness.admin import TOKEN
from tests.harness.processes import ROOT, eventually


def test_every_type_that_the_api_gives_is_exported_and_documented():
    found = set()

    def walk(kind):
        for each in get_args(kind):
            walk(each)
        if isinstance(kind, type) and kind.__module__.startswith("noughts") and kind not in found:
            found.add(kind)
            members = [getattr(it, "fget", it) for name, it in getmembers(kind) if name[0] != "_"]
            results = [get_type_hints(each).get("return") for each in members if isfunction(each)]
            fields = [it for name, it in get_type_hints(kind).items() if name[0] != "_"]
            for each in (*fields, *results):
                walk(each)

    for kind in (Client, Tournament, Refused, Unreachable):
        walk(kind)
    exported = {getattr(noughts_cli, name) for name in noughts_cli.__all__}
    assert {noughts_cli.Player, noughts_cli.Result, noughts_cli.FinishedGame} <= found <= exported
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in noughts_cli.__all__ if f"`{name}`" not in page] == []


@pytest.mark.parametrize("zone", ["XXX-14", "XXX+12"])
async def test_a_tournament_has_its_hosts_date(server, monkeypatch, request, zone):
    """At any moment, one of the two zones is in another day than the server."""
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        async with Tournament(server.address) as host:
            before = time.strftime("%Y-%m-%d")
            await host.create()
            assert (await host.report()).date in (before, time.strftime("%Y-%m-%d"))


@pytest.mark.parametrize("lost", ["lose_requests", "lose_replies"])
async def test_a_move_cut_off_on_its_way_there_or_back_counts_once(lab, server, lost):
    relay = await lab.relay(server.port)
    async with Client(f"127.0.0.1:{relay.port}") as client:
        o = await lab.peer(server, "join", room=(await client.create()).room)
        await eventually(lambda: client.state.turn)
        setattr(relay.pipes[0], lost, True)
        moving = asyncio.create_task(client.move("b2"))
        if lost == "lose_replies":
            await o.until(lambda state: state["moves"])
            await o.do("move", cell="a1")
        else:
            await o.do("ping")
        relay.cut()
        assert (await moving).moves == (("b2", "a1") if lost == "lose_replies" else ("b2",))
        assert client.ticket.token not in repr(client.ticket)


async def test_a_refusal_has_its_code_and_the_client_carries_on(server):
    async with Client(server.site) as client:
        for attempt in (client.resign, lambda: client.join("222222"), lambda: client.create(name="x" * 9000)):
            with pytest.raises(Refused):
                await attempt()
        await client.create(bot="easy", clock=(60, 2))
        with pytest.raises(Refused) as refusal:
            await client.accept_draw()
        assert (refusal.value.code, client.time_left("X")) == ("no_draw_offer", 60)
        await client.leave()
        assert ([state async for state in client.states()], client.ticket) == ([], None)


async def test_the_client_gives_up_in_the_end_and_keeps_its_ticket(lab, server):
    relay = await lab.relay(server.port)
    async with Client(f"127.0.0.1:{relay.port}", patience=0.3) as client:
        await client.create()
        relay.kill()
        with pytest.raises(Unreachable, match="not come back"):
            [state async for state in client.states()]
        assert (await lab.resumed(server, client.ticket)).mark == "X"


async def test_closing_in_the_middle_of_a_reconnect_is_final(lab, server):
    relay = await lab.relay(server.port)
    client = Client(f"127.0.0.1:{relay.port}")
    watcher = await lab.peer(server, "watch", room=(await client.create()).room)
    relay.delay, earlier = 0.2, asyncio.all_tasks()
    relay.cut()
    await watcher.frame(type="state")
    await watcher.until_online("X", True)
    [reconnect] = [task for task in asyncio.all_tasks() - earlier if "Connection._reconnect()" in repr(task)]
    await client.close()
    assert reconnect.cancelled()
    assert [state async for state in client.states()] == []


async def test_a_seeker_whose_opponent_walks_away_meets_one_who_was_already_waiting(lab):
    server = await lab.server()
    async with Client(server.address) as client:
        await client.quick_match(name="Ann")
        fickle, patient = await lab.peer(server, "quick_match"), await lab.peer(server, "quick_match")
        await fickle.do("leave")
        await patient.until(lambda state: state["status"] == "playing")
        await eventually(lambda: client.state.room == patient.room and client.connected)


async def test_a_seek_that_the_server_refuses_to_move_ends_with_the_reason(lab):
    server = await lab.server("--admin-token", TOKEN)
    ann, admin = await lab.peer(server, "quick_match"), await lab.peer(server, "create", public=True)
    watcher = await lab.peer(server, "watch", room=ann.room)
    ann.drop()
    await watcher.until_online(ann.mark, False)
    await lab.peer(server, "quick_match")
    await admin.do("admin_block", admin_token=TOKEN, code=admin.room, seat=0)
    async with Client(server.address) as client:
        await client.resume(ann.room, ann.token)
        assert "may not play strangers" in await eventually(lambda: client.ended)


@pytest.mark.parametrize("way", ["create", "join", "quick_match", "watch", "resume"])
async def test_entering_a_room_leaves_one_whose_game_is_over_but_not_one_in_play(lab, way):
    server = await lab.server()
    async with Client(server.address) as client, Client(server.address) as other:
        room = (await other.create()).room
        arguments = {"join": [room], "watch": [room], "resume": [room, other.ticket.token]}.get(way, [])
        opponent = await lab.peer(server, "join", room=(await client.create()).room)
        await eventually(lambda: client.state.turn)
        with pytest.raises(Refused, match=r"leave\(\)") as refusal:
            await getattr(client, way)(*arguments)
        assert refusal.value.code == "already_in_room"
        await client.move("b2")
        await client.resign()
        assert ((await getattr(client, way)(*arguments)).room != opponent.room, client.ended) == (True, None)
        await opponent.until(lambda state: state["players"]["X"]["left"])


async def test_naming_ones_own_seat_after_the_game_does_not_give_it_up(server):
    async with Client(server.address) as client:
        await client.create(bot="easy")
        await client.resign()
        ticket = client.ticket
        await client.create(bot="easy", token=ticket.token)
        with pytest.raises(Refused, match="already in room"):
            await client.resume(ticket.room.lower(), ticket.token)
        assert client.ticket == ticket


async def test_only_a_command_is_told_to_use_the_server_option(lab):
    gone = await lab.relay(0)
    gone.kill()
    with pytest.raises(Unreachable, match="name another with the `server` argument"):
        await Client(gone.address).create()
    assert "name another with --server" in (await lab.failure("rooms", "--server", gone.address))[1]
    host = await lab.command("bot", "host", ROOT / "examples/first_bot.py", "--server", gone.address)
    await host.expect("name another with --server")
