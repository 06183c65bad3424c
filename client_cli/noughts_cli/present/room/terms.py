"""A game's terms, its clock and its start: in words, as typed, and the few that are suggested."""

from noughts.game.notation import Unreadable, quoted
from noughts.protocol.replies import State, Terms, TimeControl
from noughts_cli.client.arguments import read_clock

_FAST = TimeControl(15, 1)
SUGGESTED = Terms(_FAST, sharp=True)
_USUAL = (SUGGESTED, Terms(sharp=True), Terms(_FAST), Terms(TimeControl(60, 2)), Terms())
ABOUT_SHARP = "Each game starts with some marks on the board. One slip can lose it."


def of_room(state: State) -> Terms:
    return Terms(state.time_control, state.sharp)


def others(state: State) -> list[Terms]:
    """The usual ones that would change something."""
    has_own_start = state.given and not state.sharp
    return [each for each in _USUAL if has_own_start or each != of_room(state)]


def in_words(terms: Terms) -> str:
    clock = terms.clock
    extra = f" plus {clock.increment:g} s a move" if clock and clock.increment else ""
    timing = f"{clock.initial:g} s each{extra}" if clock else "no clock"
    return f"{'tricky starts' if terms.sharp else 'the empty board'}, {timing}"


def typed_clock(text: str) -> tuple[float, float]:
    clock = read_clock(text)
    if clock is None or not (5 <= clock[0] <= 3600 and clock[1] <= 60):
        advice = "Give 5 to 3600 seconds per player, plus up to 60 per move, as in 60+2."
        raise Unreadable(f"{quoted(text)} is not a clock. {advice}")
    return clock


def typed_terms(text: str) -> Terms:
    """Whatever is left out is off."""
    words = text.lower().replace(",", " ").split()
    clock = "".join(word for word in words if word not in ("tricky", "sharp", "starts", "plain"))
    if clock and not clock[0].isdigit():
        raise Unreadable("After rematch, type tricky, a clock such as 15+1, or both. For neither, type plain.")
    return Terms(TimeControl(*typed_clock(clock)) if clock else None, "tricky" in words or "sharp" in words)
