"""What an author is told when their bot fails: what happened, on which of their lines, and in which position."""

import linecache
import os
import re
import sys
from pathlib import Path
from typing import Self

from noughts.game.board import Board
from noughts.protocol.names import printable
from noughts_cli.present.coach import drawing

# Files and line numbers, innermost first.
Stack = tuple[tuple[str, int], ...]

_LIBRARIES = [Path(each).resolve() for each in (Path(__file__).parent, Path(linecache.__file__).parent)]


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
    """A line of the author's. The bot's process names the file, so no other is opened."""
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
    """The bot's file, or one in its folder. A virtual environment may be in there too."""
    is_library = "site-packages" in file.parts or any(map(file.is_relative_to, _LIBRARIES))
    is_inside = file.is_relative_to(bot.parent) and os.path.isfile(file) and file == file.resolve()  # noqa: PTH113
    return file == bot or (is_inside and not is_library)
