"""Rematches, and their terms: a clock, and sharp starts."""

from itertools import pairwise

import pytest

from noughts.game.board import replay, upright
from noughts.game.starts import sharp_starts
from noughts.protocol.errors import Refused
from noughts.protocol.replies import Terms, TimeControl
from noughts.rooms import history
from tests.harness.simulation import GRACE, Simulation, finished

FAST = {"clock": {"initial": 15, "increment": 1}, "sharp": True}


def agree(room, terms=None):
    for who in ("ann", "bo"):
        room.do(who, "rematch", terms=terms)


def test_there_are_81_sharp_starts_and_14_once_turned():
    assert (len(sharp_starts()), len({upright(board.text) for board in sharp_starts()})) == (81, 14)


def test_each_game_has_a_fresh_sharp_start_and_the_players_take_turns_at_it():
    room, states = Simulation(sharp=True), []
    for _ in range(200):
        states.append(room.state)
        room.do("ann", "resign")
        agree(room)
    boards = [replay(state.moves[: state.given])[-1] for state in states]
    assert set(boards) <= set(sharp_starts())
    assert all(upright(one.text) != upright(other.text) for one, other in pairwise(boards))
    assert [(state.turn, state.players["O"].seat) for state in states] == [("O", 0), ("O", 1)] * 100
    assert [game.given for game in history.finished_games(room.room)] == [state.given for state in states[-20:]]


def test_only_the_same_terms_accept_an_offer_and_they_hold_from_then_on():
    room = finished()
    room.do("ann", "rematch", terms=FAST)
    assert room.state.rematch_terms == Terms(TimeControl(15, 1), True)
    room.do("bo", "rematch")
    assert (room.state.game, room.state.rematch_offer, room.state.rematch_terms) == (1, "O", None)
    agree(room, FAST)
    room.do("bo", "resign")
    agree(room)
    assert (room.state.game, room.state.sharp, room.state.time_control) == (3, True, TimeControl(15, 1))
    room.do("bo", "resign")
    agree(room, {})
    assert (room.state.sharp, room.state.clock, room.state.moves) == (False, None, ())
    assert [bool(game.given) for game in history.finished_games(room.room)] == [False, True, True]


def test_terms_that_change_nothing_are_a_plain_offer():
    room = finished()
    room.do("ann", "rematch", terms={})
    assert room.state.rematch_terms is None
    room.do("bo", "rematch")
    assert room.state.game == 2


def test_empty_terms_end_a_rooms_own_start():
    room = finished(start={"moves": ["a3", "c1"]})
    room.do("ann", "rematch", terms={})
    assert room.state.rematch_terms == Terms()
    room.do("bo", "rematch", terms={})
    assert (room.state.moves, history.finished_games(room.room)[0].given) == ((), 2)


def test_other_terms_do_not_get_round_the_minute_after_a_decline():
    room = finished()
    room.do("ann", "rematch")
    room.do("bo", "decline_rematch")
    room.do("bo", "rematch")
    room.do("ann", "rematch", terms=FAST)
    assert (room.state.rematch_offer, room.state.rematch_terms) == ("O", None)


def test_a_kept_offer_does_not_accept_other_terms():
    room = finished()
    room.do("ann", "rematch")
    room.connect("ann", online=False)
    room.do("bo", "rematch", terms=FAST)
    room.connect("ann")
    assert (room.state.game, room.state.rematch_offer) == (1, "O")


def test_a_bot_accepts_any_terms_and_moves_if_it_is_o():
    room = Simulation(bot="perfect", mark="O")
    room.do("ann", "resign")
    room.do("ann", "rematch", terms=FAST)
    assert (room.state.sharp, len(room.state.moves) - room.state.given, room.state.turn) == (True, 1, "X")


def test_a_refusal_does_not_suggest_a_rematch_with_someone_who_has_left():
    room = finished()
    room.do("bo", "leave")
    with pytest.raises(Refused, match="opponent has left"):
        room.do("ann", "resign")


def declined():
    room = Simulation()
    for who, kind in [("ann", "resign"), ("ann", "rematch"), ("bo", "decline_rematch")]:
        room.do(who, kind)
    return room


def test_a_declined_rematch_cannot_be_offered_again_for_a_minute():
    room = declined()
    room.wait(59_999)
    before = room.state
    room.do("ann", "rematch")
    assert room.state == before
    room.wait(1)
    room.do("ann", "rematch")
    assert room.state.rematch_offer == "X"


def test_but_the_others_offer_can_be_accepted():
    room = declined()
    room.do("bo", "rematch")
    room.do("ann", "rematch")
    assert room.state.game == 2


def test_a_rematch_offer_stands_only_while_its_maker_is_there():
    room = Simulation()
    room.do("ann", "resign")
    room.do("ann", "rematch")
    room.connect("ann", False)
    assert room.state.rematch_offer is None
    room.connect("ann")
    assert room.state.rematch_offer == "X"
    room.connect("ann", False)
    room.do("bo", "rematch")
    room.wait(GRACE * 2)
    assert (room.state.game, room.state.rematch_offer) == (1, "O")
    room.connect("ann")
    assert (room.state.game, room.state.status) == (2, "playing")
