"""The Python client against a link that loses, delays or cuts each frame of each exchange in turn."""

import asyncio
from itertools import count

import pytest
from msgspec.structs import replace

from noughts_cli import Client, Refused, Unreachable
from tests.cli.exchanges import in_a_room, in_and_out  # noqa: F401
from tests.cli.exchanges.steps import EXCHANGES, playing
from tests.harness.bad_network import cut_after, cut_before, late_by, lost, lost_both_ways, on_virtual_time

# Within the client's patience, past its first try at entering, and past its wait for any answer.
FAULTS = [lost, lost_both_ways, cut_before, cut_after, late_by(1), late_by(3), late_by(10)]
# By then a late frame has come, and a node has dropped a socket that went silent.
ALL_QUIET_AFTER = 15


def frames_of(exchange, faults):
    """Runs an exchange with these faults, checks how it ends, and gives the number of frames that it took."""

    async def play(scene):
        steps = exchange(scene)
        await anext(steps)
        scene.link.mistreat(faults)
        await anext(steps)
        frames = scene.link.frames
        await asyncio.sleep(ALL_QUIET_AFTER)
        assert_true_and_only_once(scene)
        await anext(steps, None)
        return frames

    try:
        return on_virtual_time(play)
    except BaseException as error:
        error.add_note(f"The faults, by frame: { {frame: fault.__name__ for frame, fault in faults.items()} }")
        raise


def assert_true_and_only_once(scene):
    ann = scene.ann
    [stored] = scene.rooms.values()
    if not ann.ended:
        assert (ann.connected, replace(ann.state, clock=None)) == (True, replace(stored, clock=None))
        assert ann.mark is None or stored.players[ann.mark].online
        assert sum(not wire.near.is_closing() for wire in scene.link.wires) == 1


@pytest.mark.slow
@pytest.mark.parametrize("exchange", EXCHANGES, ids=lambda each: each.__name__)
def test_whatever_befalls_a_frame_it_all_happens_exactly_once(exchange):
    usual_frames = frames_of(exchange, {})
    assert usual_frames > 0
    for frame in range(usual_frames):
        for fault in FAULTS:
            frames = frames_of(exchange, {frame: fault})
            if fault in (lost, cut_before):
                for in_the_retry in range(frame + 1, frames):
                    frames_of(exchange, {frame: fault, in_the_retry: cut_before})


def test_resume_after_the_client_gave_up_resumes_at_the_first_call():
    async def play(scene):
        ann, _ = await playing(scene)
        scene.link.go_down()
        with pytest.raises(Unreachable, match="not come back"):
            [state async for state in ann.states()]
        scene.link.is_down = False
        await ann.resume(ann.ticket.room, ann.ticket.token)
        assert (ann.ended, (await ann.move("c3")).moves) == (None, ("b2", "a1", "c3"))

    on_virtual_time(play)


def test_a_request_that_is_given_up_unanswered_is_not_said_to_have_failed():
    async def play(scene):
        ann, _ = await playing(scene)
        scene.link.mistreat({0: cut_after})
        scene.link.is_down = True
        with pytest.raises(Unreachable, match=r"^You may not have resigned\. .*not come back"):
            await ann.resign()
        with pytest.raises(Unreachable, match=r"^Your move c3 was not played\."):
            await ann.move("c3")

    on_virtual_time(play)


def test_an_opponent_who_keeps_changing_the_room_holds_up_no_request_for_ever():
    async def play(scene):
        ann, bo = await playing(scene)

        async def keep_renaming():
            for number in count():
                await bo.rename(f"Bo {number}")

        renaming = asyncio.create_task(keep_renaming())
        scene.link.mistreat(dict.fromkeys(range(1000), late_by(0.3)))
        with pytest.raises(Refused, match=r"^Couldn't offer a draw\."):
            await ann.offer_draw()
        renaming.cancel()
        assert (await ann.resign()).result.winner == "O"

    on_virtual_time(play)


def test_a_seek_that_the_server_moves_is_not_a_lost_connection():
    async def play(scene):
        ann, connected = scene.ann, set()
        for client in (ann, scene.bo, scene.cy):
            await client.quick_match()
        ann.on_change = lambda: connected.add(ann.connected)
        await scene.bo.leave()
        await scene.until(lambda: ann.state.room == scene.cy.state.room)
        assert connected == {True}

    on_virtual_time(play)


def test_a_seeker_who_missed_both_the_opponents_leaving_and_the_move_finds_the_new_room():
    async def play(scene):
        ann = scene.ann
        for client in (ann, scene.bo, scene.cy):
            await client.quick_match()
        await scene.until(lambda: ann.state.turn)
        scene.link.mistreat({0: lost})
        scene.link.is_down = True
        await scene.bo.leave()
        await scene.until(lambda: len(scene.rooms) == 1)
        scene.link.is_down = False
        await scene.until(lambda: ann.ended or ann.state.room == scene.cy.state.room)
        assert (ann.ended, ann.state.status) == (None, "playing")

    on_virtual_time(play)


def test_a_node_that_cannot_save_sends_no_state_until_it_can():
    """The client would take one for a recovery, and give up its move to another node."""

    async def play(scene):
        room = (await scene.ann.create()).room
        sick = next(each for each in scene.machines if each.process is scene.link.wires[0].far.process)
        # Ann has nowhere else to go, and Bo goes to the other node.
        scene.link.is_down, scene.network.servers[sick.process].serving = True, False
        sick.route.loses = ("replies",)
        await scene.until(lambda: not sick.node.is_ready())
        async with Client() as bo:
            await bo.join(room)
            await asyncio.sleep(1)
            assert scene.ann.state.status == "waiting"
            sick.route.loses = ()
            await scene.until(lambda: scene.ann.state.status == "playing")

    on_virtual_time(play)
