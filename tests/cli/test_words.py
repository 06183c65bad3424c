"""What both terminal modes say and allow, in rooms that the real rules have made."""

import pytest
from msgspec.structs import replace

from noughts.game.analysis import Result
from noughts.protocol.replies import Deadline, Match
from noughts.protocol.requests import TimeControl
from noughts_cli import Refused
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import Act, Choices
from noughts_cli.present.room.countdowns import countdowns, describe, free_to_leave
from noughts_cli.present.room.updates import updates
from tests.harness.simulation import GRACE, Simulation

REQUESTS = {Act.ADD_BOT: "add_bot", Act.OFFER_DRAW: "offer_draw", Act.RESIGN: "resign", Act.REMATCH: "rematch"}
HISTORIES = [
    "",
    "ann offer_draw",
    "ann offer_draw, bo decline_draw",
    "bo leave",
    "ann resign",
    "ann resign, ann rematch",
    "ann resign, ann rematch, bo decline_rematch",
    "ann resign, ann rematch, bo decline_rematch, bo rematch",
    "ann resign, bo leave",
]


def after(history, **options):
    room = Simulation(name="Ann", **options)
    for step in filter(None, history.split(", ")):
        room.do(*step.split())
    return room


def timer(room):
    return lambda at: max(0, at - room.now) / 1000


def told(room, me):
    return [describe(each, room.state, me, timer(room)) for each in countdowns(room.state)]


def updates_after(room, change, me):
    before = room.state
    change()
    return updates(before, room.state, me)


@pytest.mark.parametrize("history", HISTORIES)
def test_what_is_offered_is_just_what_would_change_the_room(history):
    for act in (*REQUESTS, Act.ANSWER, Act.MOVE):
        room = after(history)
        before, allowed = room.state, Choices(room.state, "X", timer(room)).allows(act)
        answer = "decline_rematch" if before.result else "decline_draw"
        try:
            room.do("ann", {**REQUESTS, Act.ANSWER: answer, Act.MOVE: "move"}[act], cell="b2")
        except Refused:
            assert not allowed, act
        else:
            assert allowed == (room.state != before), act


def test_a_rematch_that_cannot_be_offered_again_yet_says_for_how_long():
    room = after("ann resign, ann rematch, bo decline_rematch")
    room.wait(18_500)
    assert Choices(room.state, "X", timer(room)).why_not(Act.REMATCH) == "You can offer a rematch again in 42 s."
    room.wait(41_500)
    assert Choices(room.state, "X", timer(room)).allows(Act.REMATCH)


def test_a_rematch_is_said_to_be_declined_only_when_it_was():
    room = after("ann resign, ann rematch")
    assert updates_after(room, lambda: room.connect("ann", False), "O") == ["Ann (X) is offline."]
    assert updates_after(room, lambda: room.connect("ann"), "O") == ["Ann (X) is back."]
    assert updates_after(room, lambda: room.do("bo", "decline_rematch"), "X") == ["Your rematch offer was declined."]
    room = after("ann resign, ann rematch")
    assert updates_after(room, lambda: room.do("bo", "leave"), "X") == ["bo (O) left the room."]


def test_a_decline_is_told_even_to_someone_who_never_saw_the_offer_stand():
    before, now = after("ann resign").state, after("ann resign, ann rematch, bo decline_rematch").state
    assert updates(before, now, "X") == ["Your rematch offer was declined."]


def test_a_new_name_is_said_even_across_a_rematch():
    room = after("ann resign, ann rematch")
    said = updates_after(room, lambda: (room.do("ann", "rename", name="Anna"), room.do("bo", "rematch")), "X")
    assert said == ["Ann (X) is now Anna (O).", "Game 2 begins. You are X."]


def test_no_name_passes_for_a_bot():
    bot = words.who(Simulation(bot="perfect").state, "O")
    assert bot == "Perfect bot (O, bot)"
    for name in ("Perfect bot", bot, "Perfect bot (O, bot"):
        room = after("")
        room.do("bo", "rename", name=name)
        assert words.who(room.state, "O") == f"{name} (O)"


def test_the_time_for_a_move_in_a_public_room_is_told_to_both():
    room = after("", public=True)
    room.play("b2")
    assert (told(room, "O"), told(room, "X")) == (["You have 180 s to move."], ["bo (O) has 180 s to move."])
    room.connect("ann", False)
    room.wait(3 * GRACE)
    assert told(room, "O") == ["You can still move until Ann (X) is back."]
    in_a_tournament = replace(room.state, match=Match("K7QF2M", 1, None, None))
    assert describe(countdowns(room.state)[0], in_a_tournament, "O", timer(room)) == "You have 0 s to move."


def test_an_absence_is_told_to_its_own_player_too():
    room = after("")
    room.connect("bo", False)
    assert told(room, "O") == ["You seem to be offline. You lose the seat in 60 s."]
    assert told(room, "X") == ["bo (O) is offline. The seat is freed in 60 s."]


def test_leaving_is_said_to_be_free_only_before_the_first_move():
    room = after("", mark="O")
    room.connect("ann", False)
    assert "without losing" in free_to_leave(room.state, "X")
    room.play("b2")
    assert free_to_leave(room.state, "X") is None


def test_a_lost_connection_warns_of_a_clock_only_if_there_is_one_to_run():
    timed = {"clock": TimeControl(initial=60)}
    rooms = [after("", **timed), after("ann resign", **timed), after("")]
    assert ["may be running" in words.reconnecting(room.state, "X") for room in rooms] == [True, False, False]


def test_values_from_a_later_server_get_words_that_are_true():
    state = after("").state
    assert words.status(replace(state, status="paused", turn=None), "X") == "The room is paused."
    ended = [replace(state, turn=None, result=Result(winner, "decree")) for winner in ("X", None)]
    assert [words.status(each, "X") for each in ended] == ["You win.", "Draw."]
    assert describe(Deadline("X", "tea", 5), state, "X", float) == "Time runs out for you in 5 s."
