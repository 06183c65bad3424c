"""Boards, analyses and reviews as plain text."""

import os
import re
import shutil
import sys
import textwrap

from noughts.game.analysis import Analysis, Label
from noughts.game.board import CELLS
from noughts.game.review import Review, Step
from noughts.game.wording import listed_lines


def show(text: str) -> None:
    """Prints. On a terminal, a long line breaks between words and goes on under its last column."""
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else sys.maxsize
    for line in text.split("\n"):
        # A command is left whole, to be copied.
        if len(line) > width and "noughts " not in line:
            indent = " " * max((gap.end() for gap in re.finditer("  +", line[:16])), default=0)
            line = textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)
        try:
            print(line, flush=True)
        except BrokenPipeError:
            # End at once, as SIGPIPE would: the seat is saved, and a client's callback would only log an exception.
            os._exit(1)


def _grid(cells: list[str], width: int) -> str:
    rows = [(str(3 - row), cells[row * 3 : row * 3 + 3]) for row in range(3)] + [(" ", ["a", "b", "c"])]
    return "\n".join(f"{edge}  {' '.join(cell.center(width) for cell in row)}".rstrip() for edge, row in rows)


def board(text: str) -> str:
    return _grid(list(text), 1)


def starred(label: Label) -> str:
    return label["label"] + ("*" if label["best"] else "")


def standing(analysis: Analysis) -> str:
    result = analysis.result
    if result is None:
        return f"{analysis.turn} to move."
    return (
        f"{result.winner} has won on {listed_lines(result.lines)}." if result.winner else "A draw: the board is full."
    )


def analysis(found: Analysis) -> str:
    if not found.cells:
        return f"{board(found.board)}\n\n{standing(found)}"
    cells = [starred(found.cells[cell]) if held == "." else held for cell, held in zip(CELLS, found.board, strict=True)]
    lines = [f"{cell}  {starred(label):<9}  {label['why']}" for cell, label in found.cells.items()]
    return "\n".join([_grid(cells, 10), "", f"{standing(found)} The best cells have a *.", *lines])


def heading(step: Step) -> str:
    return f"{step.ply}. {step.mark} plays {step.cell}."


def review(game: Review) -> str:
    steps = [f"{heading(step)} {step.verdict}\n   {step.why}" for step in game.moves]
    return "\n".join([*steps, "", board(game.moves[-1].board), "", game.summary] if steps else [game.summary])
