"""A cell, as a person types or pastes it."""

import re

from noughts.game.board import Cell
from noughts.game.notation import Unreadable, quoted, read_cell
from noughts.protocol.invitations import without_keys


def typed_cell(text: str, advice: str) -> Cell:
    """The advice is for text that is nothing like a cell."""
    squeezed = re.sub(r"\s+|[.,!]+\s*$", "", text)
    if len(squeezed) > 3:
        raise Unreadable(f"{quoted(without_keys(text).strip().lower())} is not a square or a command. {advice}")
    return read_cell(squeezed.lower() or text)
