"""Reactions."""

import pytest

from noughts.protocol.replies import Reaction
from tests.harness.simulation import GRACE, Simulation, finished, refusal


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
