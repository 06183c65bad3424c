"""Reads cells and move lists as people type them."""

import re
import unicodedata
from itertools import pairwise
from typing import Literal

from noughts.game.board import INDEX, OTHER, Cell, Mark
from noughts.words import t

# Such as "1.", "1..." and "1)".
_MOVE_NUMBER = re.compile(r"(?<![a-z\d])\d+\s*[.):]+")
_MOVE_GAP = re.compile(r"[\s,;./|\->→\[\]()\"'`‘’“”–—،、]+")  # noqa: RUF001
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
# With those that keep a cell's name in order among right-to-left words.
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u061c\u2066-\u2069]")
# A piece ends before an ASCII character, which joins nothing before it, or after more others than any title has.
_PIECE = re.compile(r"[\x00-\x7f]*[^\x00-\x7f]{0,256}")


class Unreadable(ValueError):
    """Text that is not a cell, a move list or a board. The message names the cause."""


def quoted(text: str) -> str:
    """Someone's text, made short and safe to show in a message."""
    return repr(text if len(text) <= 24 else text[:24] + "…")


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Unicode's normal form, a piece at a time, as Python takes quadratic time to sort a run of combining marks."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))


def unfolded(text: str) -> str:
    """The text with full-width letters, other scripts' digits, odd blanks and ellipses made ordinary."""
    # An ellipsis becomes three characters. A frame of ligatures that become eighteen would hold up every room.
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), normalized("NFKC", text)[: 3 * len(text)])


def plain(text: str) -> str:
    return _INVISIBLE.sub("", unfolded(text)).lower()


def read_cell(text: str) -> Cell:
    if text in INDEX:
        return text
    cell = plain(text).strip()
    if cell in INDEX:
        return cell
    if cell[::-1] in INDEX:
        # Translators: {text} is what the person typed, already in quotation marks.
        raise Unreadable(
            t("{text} is not a square: the letter comes first, as in {cell}.", text=quoted(cell), cell=cell[::-1])
        )
    if cell.isdigit():
        raise Unreadable(t("{text} could mean more than one square. Use a1 to c3.", text=quoted(cell)))
    raise Unreadable(
        t("{text} is not a square. Use a1 to c3: a is on the left, and 1 is at the bottom.", text=quoted(text.strip()))
    )


def read_cells(text: str) -> list[Cell]:
    """Cells in the order written, with any separators, move numbers and marks left out."""
    return read_moves(text)[0]


def read_moves(text: str) -> tuple[list[Cell], Mark | None]:
    """The cells, and who moved first if any of them has its mark written before it."""
    words = _MOVE_GAP.split(_MOVE_NUMBER.sub(" ", plain(text)))
    cells: list[Cell] = []
    first: Mark | None = None
    number = 1
    for word, following in pairwise([*filter(None, words), ""]):
        # A bare number is a move number only where it counts up from the start, with a cell after each.
        if word == str(number) and following[:1].isalpha() and (number > 1 or not cells):
            number += 1
            continue
        if word in ("x", "o") and following in INDEX:
            mark: Mark = "X" if word == "x" else "O"
            starter = OTHER[mark] if len(cells) % 2 else mark
            if first not in (None, starter):
                raise Unreadable(t("It is not {mark}'s turn at {cell}. X and O take turns.", mark=mark, cell=following))
            first = starter
            continue
        run_together = re.fullmatch(r"(?:[a-z]\d)+", word)
        cells += [read_cell(each) for each in (re.findall("..", word) if run_together else [word])]
    return cells, first
