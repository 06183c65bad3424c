"""Patient rooms, in which nobody loses just by being away."""

import json

import pytest

from noughts.protocol.errors import Refused
from noughts.protocol.replies import Terms, TimeControl
from tests.harness.parsing import parse
from tests.harness.simulation import GRACE, Simulation, finished, refusal

DAY = 86_400_000
FAST = {"clock": {"initial": 15, "increment": 1}, "sharp": True}


def bo_walks_away(moves="b2", **options):
    room = Simulation(**{"patient": True} | options)
    room.play(moves)
    room.connect("bo", online=False)
    return room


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
