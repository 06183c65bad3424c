"""The rules of a tournament's room."""

import pytest

from noughts.protocol.errors import Refused
from noughts.rooms import decide, history, matches
from noughts.rooms.room import Match, Seat
from tests.harness.simulation import GRACE, Simulation


def match(second=("Bo", "bo")):
    room = Simulation()
    seats = (Seat("Ann", "ann"), second and Seat(*second))
    room.room = decide.finalize(
        None, matches.create("K7QF2M", Match("HF6VMF", 1, 0), seats, (60_000, 0), (), room.at), room.at
    )
    return room


def results(room):
    return [(game.winner, game.reason) for game in history.with_this_game(room.room)]


def test_a_match_that_nobody_comes_to_ends_by_itself():
    room = match()
    for wait in (GRACE, 5000, GRACE):
        assert not matches.is_over(room.room)
        room.wait(wait)
    assert results(room) == [("O", "timeout")] * 2
    assert [player.score for player in room.state.players.values()] == [1, 1]


def test_an_absent_player_keeps_the_seat_and_a_stranger_gets_none():
    room = match()
    room.connect("ann", True)
    room.wait(GRACE - 1)
    room.do("ann", "move", cell="b2")
    room.wait(GRACE - 1)
    assert (room.state.result, room.state.players["O"].name) == (None, "Bo")
    with pytest.raises(Refused, match="two players"):
        room.join("cy")


def test_leave_resigns_one_game_and_a_rematch_only_brings_the_second_forward():
    room = match()
    for who in ("ann", "bo"):
        room.connect(who, True)
    room.do("ann", "leave")
    assert room.state.match.next_game_at == room.now + 5000
    for who in ("ann", "bo"):
        room.do(who, "rematch")
    assert (room.state.game, room.state.players["O"].name) == (2, "Ann")
    room.do("bo", "resign")
    with pytest.raises(Refused, match="Both of this round's games are over"):
        room.do("ann", "rematch")
    room.wait(10 * GRACE)
    assert results(room) == [("O", "resignation")] * 2


@pytest.mark.parametrize("second", [("Bo", "bo"), None])
def test_withdrawing_forfeits_what_is_left_and_cutting_short_draws_it_and_both_can_be_repeated(second):
    room = match(second)
    gone = matches.withdraw(room.room, "ann", room.at)
    assert [game.winner for game in history.with_this_game(gone)] == ["O", "X"]
    assert matches.withdraw(gone, "ann", room.at) is matches.cut_short(gone, room.at) is gone
    room.do("ann", "resign")
    room.room = matches.cut_short(room.room, room.at)
    assert (results(room), room.state.match.cause) == ([("O", "resignation"), (None, "agreement")], "round_ended")
    assert not room.room.was_cut_short(1)
