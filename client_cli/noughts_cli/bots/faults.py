"""The message for an author whose bot fails: what happened, on which of their lines, and in which position."""

import linecache
import os
import re
import sys
from pathlib import Path
from typing import Self

from noughts.game.board import CELLS, Board, Cell
from noughts.game.notation import Unreadable, read_cell
from noughts.protocol.names import printable
from noughts.words import listed
from noughts_cli.present.coach import drawing

# Files and line numbers, innermost first.
Stack = tuple[tuple[str, int], ...]

_LIBRARIES = [Path(each).resolve() for each in (Path(__file__).parent, Path(linecache.__file__).parent)]
_HOW_TO_NAME = f'Cells have names, not numbers: board[i] is the cell "{" ".join(CELLS)}".split()[i].'
_HOW_TO_CONVERT = (
    'If that is a row and a column, counted from 0 at the top left, return "abc"[col] + str(3 - row). The top row is 3.'
)


class Fault(Exception):
    """A bot could not be loaded, or gave no legal move. The message is ready to print."""

    @classmethod
    def at(cls, file: str, stack: Stack, problem: str, board: Board | None) -> Self:
        lines = [printable(f"{file}: {problem}")]
        path = Path(file).resolve()
        if own := next((each for each in stack if _is_the_authors(Path(each[0]), path)), None):
            name = file if Path(own[0]) == path else Path(file).parent / Path(own[0]).relative_to(path.parent)
            lines = [printable(f"{name}, line {own[1]}: {problem}"), f"    {source_line(file, *own)}"]
        if board:
            lines += [f'The call was choose("{board.text}", "{board.turn}"):', drawing.board(board.text)]
        return cls("\n".join(lines))

    @property
    def summary(self) -> str:
        return str(self).partition("\n")[0]

    def show(self) -> None:
        print(self, file=sys.stderr, flush=True)


def source_line(bot: str, file: str, number: int) -> str:
    """A line of the author's code, or "" for any other file, as it is the bot's process that names the file."""
    if not _is_the_authors(Path(file), Path(bot).resolve()):
        return ""
    # The file may be edited while it is hosted.
    linecache.checkcache(file)
    return printable(linecache.getline(file, number))


def read_dump(dump: bytes) -> Stack:
    """The stack in what `faulthandler` wrote, which escapes all but ASCII."""
    frames = re.findall(r'(?m)^  File "(.*)", line (\d{1,9}) ', dump.decode(errors="replace"))
    escape = re.compile(r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")
    return tuple((escape.sub(lambda found: chr(int(found[0][2:], 16)), file), int(line)) for file, line in frames)


def _is_the_authors(file: Path, bot: Path) -> bool:
    """Whether a file is the bot's, or another in its folder but outside any virtual environment there."""
    is_library = "site-packages" in file.parts or any(map(file.is_relative_to, _LIBRARIES))
    is_inside = file.is_relative_to(bot.parent) and os.path.isfile(file) and file == file.resolve()  # noqa: PTH113
    return file == bot or (is_inside and not is_library)


def read_move(text: str | None, shown: str, board: Board) -> Cell:
    """The cell that `choose` returned. `text` is that value if it was a string, and `shown` is its repr."""
    returned = f"choose returned {shown}"
    # Such as 4, '4' and np.int64(4).
    if re.fullmatch(r"-?\d+|'\d+'|[\w.]+\(\d+\)", shown):
        raise Unreadable(f"{returned}. {_HOW_TO_NAME}")
    # Such as (0, 2), '0,2', array([0, 2]) and Move(row=0, col=2).
    numbers = re.findall(r"(?<![\w.])-?\d[\w.]*", shown)
    if len(numbers) == 2 and set(numbers) <= set("0123"):
        raise Unreadable(f"{returned}. {_HOW_TO_CONVERT}")
    if text is None:
        rule = f'It must always return the name of a cell, such as "{board.legal_moves()[0]}".'
        guess = " Did it print its move, and not return it?" if shown == "None" else ""
        raise Unreadable(f"{returned}. {rule}{guess}")
    try:
        cell = read_cell(text)
    except Unreadable as error:
        raise Unreadable(f"{returned}. {error}") from None
    if board[cell] != ".":
        free = listed(board.legal_moves(), "or")
        raise Unreadable(f"{returned}, which is taken by {board[cell]}. It could play {free}.")
    return cell
