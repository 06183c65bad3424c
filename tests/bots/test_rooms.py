"""Hosting and playing a room, on virtual time. Ann's link is the host's."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from random import Random

import pytest

from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.bots import MAX_GAMES
from noughts_cli.bots.match import BuiltInBot
from noughts_cli.bots.online import WAIT_FOR_REMATCH, WAIT_FOR_RETURN, host, play_room
from tests.harness.bad_network import on_virtual_time


def perfect():
    return BuiltInBot("perfect", Random(0))


@asynccontextmanager
async def hosting():
    task = asyncio.create_task(host(Address(port=1111), "Robo", lambda: nullcontext(perfect())))
    yield task
    assert not task.done()
    task.cancel()
    await asyncio.wait([task])


def waiting(scene):
    return [code for code, state in scene.rooms.items() if state.status == "waiting"]


async def challenge(scene, client):
    await scene.until(lambda: waiting(scene))
    return await client.join(waiting(scene)[0])


async def play_out(client):
    async for state in client.states():
        if state.result:
            break
        if state.turn == client.mark:
            await client.move(state.empty_cells[0])
    return state


async def seated(scene, moves=""):
    """Ann is X and Bo is O, after these moves."""
    await scene.bo.join((await scene.ann.create()).room)
    await scene.until(lambda: scene.ann.state.turn)
    for ply, cell in enumerate(moves.split()):
        await (scene.ann, scene.bo)[ply % 2].move(cell)
        await scene.until(lambda: scene.ann.state.moves == scene.bo.state.moves)


def test_the_host_plays_many_at_once_up_to_its_bound():
    async def play(scene):
        async with hosting(), AsyncExitStack() as stack:
            guests = [await stack.enter_async_context(Client()) for _ in range(MAX_GAMES)]
            for guest in guests:
                assert (await challenge(scene, guest)).public
            assert all(state.result for state in await asyncio.gather(*map(play_out, guests)))
            await asyncio.sleep(5)
            assert not waiting(scene)
            await guests[0].leave()
            await asyncio.sleep(5)
            assert len(waiting(scene)) == 1

    on_virtual_time(play)


def test_a_challenger_who_leaves_before_any_move_leaves_no_second_open_room():
    async def play(scene):
        async with hosting():
            while (await challenge(scene, scene.bo)) and scene.bo.mark != "X":
                await scene.bo.leave()
            await scene.bo.leave()
            await asyncio.sleep(5)
            assert len(scene.rooms) == len(waiting(scene)) == 1
        assert not scene.rooms

    on_virtual_time(play)


def test_the_host_waits_for_its_server_and_outlasts_a_long_outage(capsys):
    async def play(scene):
        scene.link.go_down()
        async with hosting():
            await asyncio.sleep(10)
            scene.link.is_down = False
            await scene.until(lambda: waiting(scene))
            scene.link.go_down()
            await asyncio.sleep(150)
            scene.link.is_down = False
            await challenge(scene, scene.bo)
            assert (await play_out(scene.bo)).result.reason in ("line", "full_board")

    on_virtual_time(play, within=300)
    assert capsys.readouterr().out.count("Trying again") == 1


@pytest.mark.parametrize(("goes_offline", "wait"), [(False, WAIT_FOR_REMATCH), (True, WAIT_FOR_RETURN)])
def test_a_room_is_played_through_rematches_until_the_opponent_idles(goes_offline, wait):
    async def play(scene):
        await seated(scene)
        playing = asyncio.create_task(play_room(scene.ann, perfect()))
        await play_out(scene.bo)
        await asyncio.sleep(WAIT_FOR_REMATCH - 5)
        await scene.bo.rematch()
        await scene.until(lambda: scene.bo.state.game == 2)
        await play_out(scene.bo)
        if goes_offline:
            await scene.bo.close()
        await asyncio.sleep(wait - 2)
        # A spectator's coming is no reason to wait longer.
        await scene.cy.watch(scene.ann.state.room)
        assert not playing.done()
        await asyncio.sleep(4)
        assert (playing.result(), scene.ann.ended) == (None, None)

    on_virtual_time(play)


def test_a_bot_waits_for_its_author_however_long():
    async def play(scene):
        await seated(scene)
        await scene.bo.resign()
        playing = asyncio.create_task(play_room(scene.ann, perfect(), against_author=True))
        await asyncio.sleep(WAIT_FOR_REMATCH + 5)
        await scene.bo.rematch()
        await scene.until(lambda: scene.bo.state.game == 2)
        playing.cancel()

    on_virtual_time(play)


@pytest.mark.parametrize(
    ("moves", "accepts"),
    [("b2", False), ("b2 b3 a3", False), ("b2 a3 c3 a1 a2", False), ("b2 a3 c3 a1 a2 c2 b3 b1", True)],
)
def test_a_draw_is_accepted_only_with_nothing_to_play_for(moves, accepts):
    async def play(scene):
        await seated(scene, moves)
        await scene.bo.offer_draw()
        await scene.until(lambda: scene.ann.state.draw_offer)
        playing = asyncio.create_task(play_room(scene.ann, perfect()))
        await scene.until(lambda: not scene.bo.state.draw_offer)
        playing.cancel()
        return scene.bo.state.result

    result = on_virtual_time(play)
    assert bool(result and result.reason == "agreement") == accepts


def test_a_bot_that_is_lost_takes_a_draw():
    async def play(scene):
        await seated(scene, "b3 b2 b1 a3")
        await scene.bo.offer_draw()
        await scene.until(lambda: scene.ann.state.draw_offer)
        await play_room(scene.ann, perfect())
        assert scene.ann.state.result.reason == "agreement"

    on_virtual_time(play)


def test_a_move_thought_out_for_a_game_that_has_ended_is_dropped():
    class Slow(BuiltInBot):
        async def choose(self, board):
            await asyncio.sleep(10)
            return await super().choose(board)

    async def play(scene):
        await seated(scene, "b2 a1")
        playing = asyncio.create_task(play_room(scene.ann, Slow("perfect", Random(0))))
        await scene.bo.resign()
        await scene.bo.rematch()
        await scene.until(lambda: scene.ann.state.rematch_offer)
        # As a tournament's second game does, this one starts while the bot is thinking.
        await scene.ann.rematch()
        await scene.until(lambda: scene.bo.state.game == 2)
        await scene.bo.move("a3")
        await scene.until(lambda: len(scene.bo.state.moves) == 2)
        playing.cancel()
        assert scene.bo.state.moves == ("a3", "b2")

    on_virtual_time(play)


def test_a_rematch_is_accepted_on_its_terms():
    async def play(scene):
        await seated(scene)
        await scene.bo.resign()
        await scene.bo.rematch({"clock": (300, 0)})
        playing = asyncio.create_task(play_room(scene.ann, perfect()))
        await scene.until(lambda: scene.bo.state.rematch_offer != "O")
        playing.cancel()
        assert (scene.bo.state.game, scene.bo.state.time_control.initial) == (2, 300)

    on_virtual_time(play)
