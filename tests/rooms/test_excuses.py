"""What a stopped node, or a busy one, may cost its players: nothing."""

import pytest

from noughts.protocol.requests import Move
from noughts.rooms import decide
from noughts.rooms.view import view
from tests.harness.simulation import GRACE, Simulation


def timed(moves="b2 a1"):
    room = Simulation(clock={"initial": 8})
    room.play(moves)
    room.wait(3000)
    return room


@pytest.mark.parametrize(("away", "charged"), [(800, 0), (7000, 0), (10_000, 0), (12_000, 2000)])
@pytest.mark.parametrize("noticed_after", [700, None])
def test_a_clock_stands_still_from_the_last_beat_until_the_player_is_back(away, charged, noticed_after):
    room = timed()
    room.stop_node("ann")
    if noticed_after:
        room.wait(noticed_after)
        assert (room.state.clock.X, room.state.clock.held) == (5000, 10_000 - noticed_after)
    room.wait(away - (noticed_after or 0))
    room.move_to("other", "ann")
    room.wait(1000)
    assert (room.state.clock.X, room.state.clock.held, room.state.result) == (4000 - charged, 0, None)


def test_a_turn_that_comes_during_an_excuse_starts_when_the_player_is_back():
    room = timed("b2 a1 c3")
    room.stop_node("ann")
    room.wait(1000)
    room.play("a3")
    room.wait(4000)
    room.move_to("other", "ann")
    room.wait(500)
    assert (room.state.clock.X, room.state.clock.O) == (7500, 4000)


def test_the_time_for_a_first_move_stands_still_too():
    room = timed("")
    room.stop_node("ann")
    room.wait(4000)
    room.move_to("other", "ann")
    assert [each.at - room.now for each in room.state.deadlines] == [GRACE - 3000]


def test_the_grace_period_starts_when_the_excuse_ends():
    room = Simulation()
    room.play("b2")
    room.stop_node("bo")
    room.live.remove("bo")
    room.wait(6000)
    assert [(each.kind, each.at) for each in room.state.deadlines] == [("abandoned", 10_000 + GRACE)]


def test_a_node_that_nobody_remembers_earns_one_whole_excuse():
    room = timed()
    room.live.remove("ann")
    room.wait(11_000)
    assert room.state.clock.X == 4000
    room.wait(4000)
    assert room.state.result.reason == "timeout"


def test_a_flag_that_fell_before_the_node_stopped_stays_down():
    room = timed()
    room.now += 5000
    room.stop_node("ann")
    room.wait(2000)
    assert room.state.result.reason == "timeout"


def test_a_player_who_has_a_working_node_too_gets_nothing_then_or_later():
    room = timed()
    room.move_to("other", "ann")
    room.stop_node("ann")
    room.wait(1000)
    room.move_to("other", None)
    room.wait(1000)
    assert (room.state.clock.X, room.state.players["X"].online) == (3000, False)


def test_a_move_is_timed_when_it_arrived_and_the_opponents_clock_starts_when_it_is_decided():
    room = timed()
    room.now += 5500
    at = room.on("ann", waited=600)
    assert decide.catch_up(room.room, at) is room.room
    clock = view(decide.act(room.room, "ann", Move(cell="c3"), at), room.now).clock
    assert (clock.X, clock.O) == (100, 8000)


def test_only_the_players_own_node_makes_their_flag_fall_on_time():
    room = timed()
    room.now += 5000
    assert decide.catch_up(room.room, room.on("bo")) is room.room
    assert decide.catch_up(room.room, room.on("ann")).result.reason == "timeout"
    room.now += 2000
    assert decide.catch_up(room.room, room.on("bo")).result.reason == "timeout"
