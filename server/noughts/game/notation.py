"""Reads cells, move lists and boards as people type them."""

import re
import unicodedata
from itertools import pairwise

from noughts.game.board import INDEX, Cell

# Such as "1.", "1..." and "1)".
_MOVE_NUMBER = re.compile(r"(?<![a-z\d])\d+\s*[.):]+")
_MOVE_GAP = re.compile(r"[\s,;./|\->→\[\]()\"'`‘’“”–—]+")  # noqa: RUF001
_ROW_GAP = re.compile(r"[/\n;]")
_CELL_SIGNS = {"x": "X", "×": "X", "o": "O", "0": "O", ".": ".", "-": ".", "_": ".", "·": ".", "*": "."}  # noqa: RUF001
_PADDING = set(" \t|,[]\"'`")


class Unreadable(ValueError):
    """Text that is not a cell, a move list or a board. The message names the cause."""


def quoted(text: str) -> str:
    """Someone's text, made short and safe to show in a message."""
    return repr(text if len(text) <= 24 else text[:24] + "…")


def _plain(text: str) -> str:
    """Lower case, with full-width letters, odd blanks and ellipses made ordinary."""
    return unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("\u200b", "").lower()


def read_cell(text: str) -> Cell:
    if text in INDEX:
        return text
    cell = _plain(text).strip()
    if cell in INDEX:
        return cell
    if cell[::-1] in INDEX:
        raise Unreadable(f"{quoted(cell)} is not a cell: the letter comes first, as in {cell[::-1]}.")
    if cell.isdigit():
        raise Unreadable(f"{quoted(cell)} is ambiguous: people number the cells in different orders. Use a1 to c3.")
    raise Unreadable(f"{quoted(text.strip())} is not a cell. Use a1 to c3: a is on the left, 1 at the bottom.")


def read_cells(text: str) -> list[Cell]:
    """Cells in the order written, with any separators and move numbers left out."""
    words = _MOVE_GAP.split(_MOVE_NUMBER.sub(" ", _plain(text)))
    cells: list[Cell] = []
    number = 1
    for word, following in pairwise([*filter(None, words), ""]):
        # A bare number is a move number only where it counts up from the start, with a cell after each.
        if word == str(number) and following[:1].isalpha() and (number > 1 or not cells):
            number += 1
            continue
        run_together = re.fullmatch(r"(?:[a-z]\d)+", word)
        cells += [read_cell(each) for each in (re.findall("..", word) if run_together else [word])]
    return cells


def read_board(text: str) -> str:
    """The nine characters of a board, which may still be one that cannot happen."""
    rows = [row for row in _ROW_GAP.split(_plain(text).replace("\r", "\n")) if row.strip()]
    if len(rows) > 3:
        rows = [row for row in rows if not _is_frame(row)]
    if len(rows) == 3:
        return "".join(_read_row(row, number) for number, row in enumerate(rows, 1))
    cells = _read_signs("".join(rows))
    if len(cells) != 9:
        raise Unreadable(
            f"A board has nine cells, and this has {len(cells)}. "
            "Write each empty cell as a dot, top row first: XO./.X./..O"
        )
    return cells


def _is_frame(row: str) -> bool:
    """A rule between rows, or the column letters."""
    return bool(re.fullmatch(r"\s*(?:[-+=|]{4,}|[-+=| ]*\+[-+=| ]*|a\W*b\W*c)\s*", row))


def _read_row(row: str, number: int) -> str:
    row = re.sub(rf"^\s*{4 - number}\s", "", row)
    cells = _read_signs(row)
    if len(cells) == 3:
        return cells
    # Bars or commas between the cells show where the blank ones are.
    boxes = [_read_signs(box) or "." for box in re.split(r"[|,\t]", row)]
    if len(boxes) == 5 and boxes[0] == boxes[4] == ".":
        boxes = boxes[1:4]
    if len(boxes) == 3 == len("".join(boxes)):
        return "".join(boxes)
    raise Unreadable(
        f"Row {number} from the top has {len(cells)} cells, not three. "
        "Blanks are ambiguous, so write each empty cell as a dot: XO./.X./..O"
    )


def _read_signs(text: str) -> str:
    for sign in text:
        if sign not in _CELL_SIGNS and sign not in _PADDING:
            raise Unreadable(f"A board cannot hold {quoted(sign)}. Use X, O, and a dot for an empty cell.")
    return "".join(_CELL_SIGNS.get(sign, "") for sign in text)
