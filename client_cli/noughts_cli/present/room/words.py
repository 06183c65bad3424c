"""What both terminal modes say about a room. `me` is the reader's mark, or None for a spectator.

A later server may send a status, a reason or a level of bot that is not known here. Each has words to fall back on.
"""

import math
import os
from collections.abc import Callable

from noughts.game.board import MARKS, OTHER, Mark
from noughts.game.wording import listed_lines
from noughts.protocol.names import printable
from noughts.protocol.replies import CUT_SHORT, State, Terms, TimeControl
from noughts_cli.present.output import can_print_symbols

Who = Callable[[State, Mark, Mark | None], str]

_FAST = TimeControl(15, 1)
_USUAL_TERMS = (Terms(_FAST, sharp=True), Terms(sharp=True), Terms(_FAST), Terms(TimeControl(60, 2)), Terms())
ABOUT_SHARP = "Each game starts with some marks on the board. One slip can lose it."
EMOJI = {"hello": "👋", "well_played": "👏", "oops": "🙈", "thinking": "🤔", "good_game": "🤝", "thanks": "🙏"}
REPORTED = "Your report has been saved for whoever runs this site."
_HOW_LOST = {"resignation": "resigned", "timeout": "ran out of time", "abandoned": "was away for too long"}
_DRAWS = {
    "agreement": "Draw by agreement.",
    "full_board": "Draw: the board is full.",
    CUT_SHORT: "Draw: the host ended the round.",
}


def seen_as(name: str) -> str:
    return f"Strangers will see you as {printable(name)}."


def name(state: State, mark: Mark) -> str:
    player = state.players[mark]
    return printable(player.name) if player else "(empty seat)"


def who(state: State, mark: Mark, me: Mark | None = None) -> str:
    """A player's name, and then their mark. A bot or a program is shown beside the mark, where no name can reach."""
    player = state.players[mark]
    kind = ", bot" if player and player.bot else ", program" if player and player.program else ""
    return "You" if mark == me else f"{name(state, mark)} ({mark}{kind})"


def players(state: State) -> str:
    return " v ".join(who(state, mark) for mark in MARKS if state.players[mark])


def who_beside_scoreboard(state: State, mark: Mark, me: Mark | None = None) -> str:
    """A player on the full screen, whose scoreboard shows who is a bot. Any other name keeps its mark."""
    player = state.players[mark]
    return name(state, mark) if player and player.bot else who(state, mark, me)


def report_question(shown: State, mark: Mark) -> str:
    return f"Report {who(shown, mark)} to whoever runs this site?"


def clock(seconds: float) -> str:
    if seconds < 10:
        return f"0:{math.floor(seconds * 10) / 10:04.1f}"
    minutes, whole = divmod(math.floor(seconds), 60)
    return f"{minutes}:{whole:02}"


def time_control(state: State) -> str:
    control = state.time_control
    return f"{control.initial:g}+{control.increment:g}" if control else "untimed"


def reconnecting(state: State, me: Mark | None) -> str:
    """The notice of a lost connection. The opponent may have moved since, and so started a clock."""
    warning = f" {'Your clock' if me else 'A clock'} may be running." if state.clock and state.turn else ""
    return f"Connection lost. Reconnecting...{warning}"


def status(state: State, me: Mark | None, who: Who = who) -> str:
    if state.turn:
        return f"Your move ({me})." if state.turn == me else f"{who(state, state.turn, me)} to move."
    result = state.result
    if result is None and state.status != "waiting":
        return f"The room is {printable(state.status)}."
    if result is None:
        return "Looking for an opponent..." if state.quick else "Waiting for an opponent."
    if state.match and state.match.cause == CUT_SHORT:
        return _DRAWS[CUT_SHORT]
    if result.winner is None:
        return _DRAWS.get(result.reason, "Draw.")
    wins = f"{who(state, result.winner, me)} {'win' if result.winner == me else 'wins'}"
    if result.lines:
        return f"{wins} on {listed_lines(result.lines)}."
    if result.reason not in _HOW_LOST:
        return f"{wins}."
    loser = OTHER[result.winner]
    return f"{wins}: {'you' if loser == me else who(state, loser, me)} {_HOW_LOST[result.reason]}."


def score(state: State) -> str:
    wins = [f"{who(state, mark)} {player.score}" for mark in MARKS if (player := state.players[mark])]
    return f"Score: {', '.join(wins)}, draws {state.draws}."


def offer(state: State, me: Mark | None) -> str | None:
    mark = state.draw_offer or state.rematch_offer
    if mark is None:
        return None
    if state.match and state.rematch_offer:
        return f"{who(state, mark, me)} {'are' if mark == me else 'is'} ready for the second game."
    what = "a draw" if state.draw_offer else "a rematch"
    if state.rematch_terms:
        what += f" with {terms(state.rematch_terms)}"
    return f"{who(state, mark, me)} {'offered' if mark == me else 'offers'} {what}."


def terms_of(state: State) -> Terms:
    return Terms(state.time_control, state.sharp)


def other_terms(state: State) -> list[Terms]:
    """The usual terms for a rematch that would change something."""
    has_own_start = state.given and not state.sharp
    return [each for each in _USUAL_TERMS if has_own_start or each != terms_of(state)]


def terms(it: Terms) -> str:
    clock = it.clock
    extra = f" plus {clock.increment:g} s a move" if clock and clock.increment else ""
    timing = f"{clock.initial:g} s each{extra}" if clock else "no clock"
    return f"{'tricky starts' if it.sharp else 'the empty board'}, {timing}"


def reaction(name: str) -> str:
    """A reaction in words, with its emoji where that can be printed. Linux's own console has none."""
    words = printable(name).replace("_", " ")
    has_emoji = name in EMOJI and can_print_symbols() and os.environ.get("TERM") != "linux"
    return f"{EMOJI[name]} {words}" if has_emoji else words
