"""Reads what a person types or pastes in a room: a cell, a clock, a rematch's terms or a reaction."""

import re

from noughts.game.board import Cell
from noughts.game.notation import Unreadable, quoted, read_cell
from noughts.protocol.invitations import without_keys
from noughts.protocol.replies import Terms, TimeControl
from noughts_cli.client.arguments import read_clock
from noughts_cli.present.room.words import EMOJI


def typed_cell(text: str, advice: str) -> Cell:
    """The cell in a text. The advice is for text that is nothing like a cell."""
    squeezed = re.sub(r"\s+|[.,!]+\s*$", "", text)
    if len(squeezed) > 3:
        raise Unreadable(f"{quoted(without_keys(text).strip().lower())} is not a square or a command. {advice}")
    return read_cell(squeezed.lower() or text)


def typed_clock(text: str) -> tuple[float, float]:
    clock = read_clock(text)
    if clock is None or not (5 <= clock[0] <= 3600 and clock[1] <= 60):
        advice = "Give 5 to 3600 seconds per player, plus up to 60 per move, as in 60+2."
        raise Unreadable(f"{quoted(text)} is not a clock. {advice}")
    return clock


def typed_terms(text: str) -> Terms:
    """A rematch's terms. Whatever is left out is off."""
    words = text.lower().replace(",", " ").split()
    clock = "".join(word for word in words if word not in ("tricky", "sharp", "starts", "plain"))
    if clock and not clock[0].isdigit():
        raise Unreadable("After rematch, type tricky, a clock such as 15+1, or both. For neither, type plain.")
    return Terms(TimeControl(*typed_clock(clock)) if clock else None, "tricky" in words or "sharp" in words)


def typed_reaction(text: str) -> str:
    name = "_".join(text.lower().strip("!. ").split())
    if name not in EMOJI:
        raise Unreadable(f"After say, give one of: {', '.join(EMOJI).replace('_', ' ')}.")
    return name
