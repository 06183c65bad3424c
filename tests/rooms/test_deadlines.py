"""Nobody forfeits on the other's turn, and nobody can hold a stranger hostage."""

import pytest

from tests.harness.simulation import GRACE, Simulation, ending

CLOCK = {"initial": 10}


def reload(room, who, taking=500):
    room.connect(who, False)
    room.wait(taking)
    room.connect(who)
    room.wait(0)


def test_the_grace_period_runs_only_on_the_absent_players_turn():
    room = Simulation()
    room.play("b2")
    room.connect("ann", False)
    room.wait(GRACE * 2)
    room.play("a1")
    room.wait(GRACE - 1)
    assert ending(room) is None
    room.wait(1)
    assert ending(room) == ("O", "abandoned")


@pytest.mark.parametrize("reloaded_after", [1000, GRACE - 100])
def test_the_opponents_reload_does_not_restart_it(reloaded_after):
    room = Simulation()
    room.play("b2")
    room.connect("bo", False)
    room.wait(reloaded_after)
    reload(room, "ann")
    room.wait(max(0, GRACE - room.now))
    assert ending(room) == ("X", "abandoned")


def test_an_absence_that_nobody_was_there_to_claim_starts_again():
    room = Simulation()
    room.play("b2")
    room.connect("bo", False)
    reload(room, "ann", taking=GRACE * 2)
    assert (ending(room), room.state.deadlines[0].at) == (None, room.now + GRACE)


@pytest.mark.parametrize(("moves", "who", "winner"), [("", "ann", "O"), ("b2", "bo", "X")])
def test_reloading_does_not_restart_the_time_for_a_first_move(moves, who, winner):
    room = Simulation(clock=CLOCK)
    room.play(moves)
    room.wait(GRACE - 1000)
    reload(room, who)
    room.wait(500)
    assert ending(room) == (winner, "timeout")


def test_one_who_waits_for_an_absent_stranger_does_not_lose_to_them():
    room = Simulation(clock=CLOCK)
    room.wait(5000)
    room.connect("bo", False)
    room.wait(GRACE - 5000)
    assert (room.state.status, room.state.players["O"]) == ("waiting", None)


def test_one_who_waits_for_an_absent_host_does_not_lose_to_them_and_can_leave_at_no_cost():
    room = Simulation(clock=CLOCK, mark="O")
    reload(room, "ann", taking=GRACE * 2)
    assert (ending(room), room.state.deadlines[0].at) == (None, room.now + GRACE)
    room.do("bo", "leave")
    assert (room.state.status, room.state.players["O"].score) == ("waiting", 0)


def test_in_an_untimed_public_room_a_move_must_come_within_three_grace_periods_whoever_reloads():
    room = Simulation(public=True)
    room.wait(GRACE)
    room.play("b2")
    for who in ("ann", "bo"):
        reload(room, who)
    room.wait(3 * GRACE - 1001)
    assert (ending(room), room.state.move_due) == (None, room.now + 1)
    room.wait(1)
    assert ending(room) == ("X", "timeout")


@pytest.mark.parametrize("options", [{}, {"public": True, "bot": "easy"}])
def test_a_friend_or_a_bot_waits_for_ever(options):
    room = Simulation(**options)
    room.play("b2")
    room.wait(GRACE * 10)
    assert (ending(room), room.state.move_due) == (None, None)


def test_a_stopped_node_is_not_charged_to_the_time_for_a_move():
    room = Simulation(public=True)
    room.stop_node("ann")
    room.wait(4000)
    room.move_to("other", "ann")
    assert room.state.move_due == 4000 + 3 * GRACE
