"""Patient rooms, sharp starts, terms and reactions."""

import json
from itertools import pairwise

import pytest

from noughts.game.board import replay, upright
from noughts.game.starts import sharp_starts
from noughts.protocol.errors import Refused
from noughts.protocol.replies import Reaction, Terms, TimeControl
from noughts.rooms import history
from tests.harness.parsing import parse
from tests.harness.simulation import GRACE, Simulation

DAY = 86_400_000
FAST = {"clock": {"initial": 15, "increment": 1}, "sharp": True}


def refusal(room, who, kind, **fields):
    with pytest.raises(Refused) as caught:
        room.do(who, kind, **fields)
    return caught.value.code


def bo_walks_away(moves="b2", **options):
    room = Simulation(**{"patient": True} | options)
    room.play(moves)
    room.connect("bo", online=False)
    return room


def finished(**options):
    room = Simulation(**options)
    room.do("bo", "resign")
    return room


def agree(room, terms=None):
    for who in ("ann", "bo"):
        room.do(who, "rematch", terms=terms)


def test_nobody_loses_by_being_away_until_the_one_who_stayed_claims():
    room = bo_walks_away()
    assert (room.state.deadlines, room.state.claim_at) == ((), GRACE)
    room.wait(GRACE - 1)
    assert refusal(room, "ann", "claim") == "too_early"
    room.wait(DAY)
    assert (room.state.result, room.state.claim_at) == (None, GRACE)
    room.do("ann", "claim", game=1)
    assert (room.state.result.winner, room.state.result.reason, room.state.claim_at) == ("X", "abandoned", None)


def test_a_claim_before_the_first_move_frees_the_seat():
    room = bo_walks_away(moves="")
    room.wait(DAY)
    assert room.state.status == "playing"
    room.do("ann", "claim")
    assert (room.state.status, room.state.result) == ("waiting", None)


def test_coming_back_ends_the_claim_and_going_again_starts_it_afresh():
    room = bo_walks_away()
    room.wait(DAY)
    room.connect("bo")
    assert (room.state.claim_at, refusal(room, "ann", "claim")) == (None, "too_early")
    room.connect("bo", online=False)
    assert room.state.claim_at == DAY + GRACE


@pytest.mark.parametrize(("stays_for", "claim_at"), [(GRACE, GRACE), (1000, 1000 + DAY + GRACE)])
def test_a_claim_outlasts_its_claimant_only_if_they_waited_for_it(stays_for, claim_at):
    room = bo_walks_away()
    room.wait(stays_for)
    room.connect("ann", online=False)
    room.wait(DAY)
    room.connect("ann")
    assert room.state.claim_at == claim_at


@pytest.mark.parametrize("options", [{"program": True}, {"clock": {"initial": 600}}, {"patient": False}])
def test_deadlines_fall_by_themselves_for_a_program_with_a_clock_and_in_other_rooms(options):
    room = bo_walks_away("b2 a1 c3", **options)
    assert (len(room.state.deadlines), room.state.claim_at) == (1, None)
    assert refusal(room, "ann", "claim") == ("too_early" if room.state.patient else "not_here")
    room.wait(GRACE)
    assert room.state.result.reason == "abandoned"


def test_a_patient_offer_waits_for_the_friend_unless_it_would_start_a_clock():
    room = finished(patient=True)
    room.do("ann", "rematch", terms=FAST)
    room.connect("ann", online=False)
    assert room.state.rematch_offer is None
    room.connect("ann")
    assert room.state.rematch_terms == Terms(TimeControl(15, 1), True)
    room.do("ann", "rematch")
    room.connect("ann", online=False)
    room.do("bo", "rematch")
    assert room.state.game == 2


@pytest.mark.parametrize("fields", [{"patient": True, "public": True}, {"sharp": True, "start": {"moves": ["b2"]}}])
def test_options_that_do_not_fit_together_are_a_bad_request(fields):
    with pytest.raises(Refused) as caught:
        parse(json.dumps({"type": "create", **fields}).encode())
    assert caught.value.code == "bad_request"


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


def test_a_seat_reacts_every_two_seconds_and_makes_nothing_stale():
    room = Simulation()
    seen = room.state.version
    room.do("ann", "react", reaction=" Hello ")
    room.do("bo", "react", reaction="oops")
    room.wait(1999)
    assert refusal(room, "bo", "react", reaction="oops") == "rate_limited"
    room.wait(1)
    room.do("bo", "react", reaction="oops")
    assert (room.state.reaction, room.state.version) == (Reaction(1, "oops", 3), seen + 3)
    assert refusal(room, "ann", "offer_draw", if_version=seen - 1) == "stale"
    room.do("ann", "offer_draw", game=1, ply=0, if_version=seen)
    assert refusal(room, "bo", "accept_draw", if_version=seen + 3) == "stale"


def bo_leaves(room):
    room.do("bo", "leave")


def bo_stays_away(room):
    room.connect("bo", online=False)
    room.wait(GRACE)


@pytest.mark.parametrize("free_the_seat", [bo_leaves, bo_stays_away])
@pytest.mark.parametrize("newcomer", ["cy", "a bot"])
def test_a_reaction_goes_with_its_player_and_the_next_has_a_higher_number(free_the_seat, newcomer):
    room = Simulation()
    room.do("bo", "react", reaction="oops")
    free_the_seat(room)
    assert (room.state.status, room.state.reaction) == ("waiting", None)
    if newcomer == "a bot":
        room.do("ann", "add_bot", level="easy")
    else:
        room.live.add(newcomer)
        room.join(newcomer)
    assert (room.state.status, room.state.reaction) == ("playing", None)
    room.do("ann", "react", reaction="hello")
    assert room.state.reaction == Reaction(0, "hello", 2)


def test_a_reaction_stays_for_as_long_as_its_player_has_the_seat():
    room = Simulation()
    room.do("ann", "react", reaction="hello")
    room.do("bo", "leave")
    assert room.state.reaction == Reaction(0, "hello", 1)
    room = finished()
    room.do("bo", "react", reaction="good_game")
    room.do("bo", "leave")
    assert room.state.reaction == Reaction(1, "good_game", 1)


def test_a_refusal_does_not_suggest_a_rematch_with_someone_who_has_left():
    room = finished()
    room.do("bo", "leave")
    with pytest.raises(Refused, match="opponent has left"):
        room.do("ann", "resign")
