"""The Python client under a node's limits and through an outage, on virtual time."""

import asyncio

import pytest

from noughts.node.settings import Limits
from noughts_cli import Client, Refused, Tournament, Unreachable
from tests.harness.bad_network import on_virtual_time


def limited(play, **limits):
    """One node, so near that a plain loop meets its limits."""
    return on_virtual_time(play, Limits(**limits), nodes=1, latency=0.0001, within=600)


async def one_game(client):
    await client.create(bot="easy")
    async for state in client.states():
        if state.result:
            break
        await client.move(state.empty_cells[0])
    return state.room


@pytest.mark.slow
def test_one_client_plays_a_thousand_games_at_the_servers_pace():
    async def play(scene):
        rooms = set()
        for _ in range(1000):
            rooms.add(await one_game(scene.bo))
            await scene.bo.leave()
        return rooms

    assert len(limited(play, rooms_per_minute=300)) == 1000


@pytest.mark.slow
def test_a_thousand_clients_play_a_game_each_at_the_servers_pace():
    async def play(scene):
        rooms = set()
        for _ in range(1000):
            async with Client() as client:
                rooms.add(await one_game(client))
        return rooms

    assert len(limited(play, rooms_per_minute=300)) == 1000


def test_queries_made_all_at_once_are_no_flood():
    async def play(scene):
        await asyncio.gather(*(scene.ann.list_rooms() for _ in range(1500)))
        assert len(scene.link.wires) == 1

    limited(play)


@pytest.mark.parametrize("options", [{"patience": 30}, {"pace": False}])
def test_a_client_that_may_not_wait_so_long_is_refused_and_told_how_long(options):
    async def play(scene):
        await scene.bo.create()
        async with Client(**options) as client:
            with pytest.raises(Refused, match="Too many new rooms") as refusal:
                await client.create()
            assert 59_000 < refusal.value.retry_after <= 60_000
            await asyncio.sleep(refusal.value.retry_after / 1000)
            await client.create()

    limited(play, rooms_per_minute=1)


def test_a_spent_quota_is_remembered_after_a_quiet_spell_and_is_not_waited_for():
    async def play(scene):
        await scene.bo.create()
        await asyncio.sleep(120)
        with pytest.raises(Refused, match=r"limit for today.*Try again in 24 hours"):
            await scene.cy.create()

    limited(play, megabytes_per_day=0.004)


def test_a_new_tournament_waits_for_the_rate_limit_as_a_new_room_does():
    async def play(_):
        now = asyncio.get_running_loop().time
        async with Tournament() as first, Tournament() as second:
            await first.create()
            began = now()
            await second.create()
            assert 59 < now() - began < 61

    limited(play, tournaments_per_minute=1)


def test_wrong_codes_and_too_many_spectators_are_not_waited_out():
    async def play(scene):
        room = (await scene.ann.create()).room
        await scene.bo.watch(room)
        with pytest.raises(Refused, match="people are watching") as watching:
            await scene.cy.watch(room)
        with pytest.raises(Refused, match="No room"):
            await scene.cy.join("222222")
        with pytest.raises(Refused, match="wrong codes") as guessing:
            await scene.cy.join(room)
        assert (watching.value.retry_after, guessing.value.retry_after) == (None, None)

    limited(play, max_spectators=1, misses_per_minute=1)


def test_closing_ends_a_request_that_is_waiting_for_the_rate_limit():
    async def play(scene):
        await scene.bo.create()
        creating = asyncio.create_task(scene.cy.create())
        await asyncio.sleep(1)
        await scene.cy.close()
        with pytest.raises(Unreachable, match="closed"):
            await creating
        assert len(scene.rooms) == 1

    limited(play, rooms_per_minute=1)


async def test_the_terminal_fails_with_the_servers_message_and_does_not_wait(lab):
    server = await lab.server("--rooms-per-minute", "1")
    await lab.peer(server, "create")
    assert "Too many new rooms" in (await lab.failure("play", "--server", server.address))[1]


@pytest.mark.parametrize(("options", "waits"), [({}, True), ({"patience": 20}, False), ({"pace": False}, False)])
def test_a_move_waits_for_the_store_within_the_clients_patience(options, waits):
    async def play(scene):
        async with Client(**options) as client:
            await client.create(bot="easy")
            scene.cluster.master.is_up = False
            moving = asyncio.create_task(client.move("b2"))
            await asyncio.wait([moving], timeout=40)
            scene.cluster.master.is_up = True
            if waits:
                assert (await moving).moves[::2] == ("b2",)
            else:
                assert moving.exception().code == "unavailable"

    on_virtual_time(play)


@pytest.mark.parametrize("way", ["create", "join"])
@pytest.mark.parametrize(("options", "waits"), [({}, True), ({"patience": 20}, False), ({"pace": False}, False)])
def test_entering_waits_for_the_store_and_takes_one_seat(way, options, waits):
    async def play(scene):
        master, arguments = scene.cluster.master, [(await scene.bo.create()).room] if way == "join" else []

        def fail_once_it_is_stored(*write):
            if any(player and player.name == "Di" for room in scene.rooms.values() for player in room.players.values()):
                scene.cluster.on_write, master.is_up = lambda *write: None, False
                master.reset_links("connection closed")

        async with Client(**options) as client:
            scene.cluster.on_write = fail_once_it_is_stored
            entering = asyncio.create_task(getattr(client, way)(*arguments, name="Di"))
            await asyncio.sleep(40)
            assert (master.is_up, entering.done()) == (False, not waits)
            master.is_up = True
            if waits:
                state = await entering
                assert (list(scene.rooms), state.players[client.mark].name) == ([state.room], "Di")
            else:
                assert entering.exception().code == "unavailable"

    on_virtual_time(play)


def test_a_client_that_is_closed_while_it_waits_for_the_store_asks_no_more():
    async def play(scene):
        scene.cluster.master.is_up = False
        creating = asyncio.create_task(scene.cy.create())
        await asyncio.sleep(20)
        dialled, dial = [], scene.link.create_connection
        scene.link.create_connection = lambda *arguments, **options: dialled.append(1) or dial(*arguments, **options)
        await scene.cy.close()
        with pytest.raises(Unreachable, match="closed"):
            await creating
        assert not dialled

    on_virtual_time(play)
