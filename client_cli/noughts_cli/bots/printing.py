"""Passes on the start of what a bot prints, as whole lines of plain text, and counts the rest."""

import asyncio
import re
import sys

from noughts.protocol.names import printable

_MOST_LINES = 10
_LONGEST_LINE = 1000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Printing:
    def __init__(self, file: str) -> None:
        self._file, self._lines, self._unfinished = file, 0, b""

    async def follow(self, stream: asyncio.StreamReader) -> None:
        while chunk := await stream.read(2**16):
            *lines, unfinished = (self._unfinished + chunk).split(b"\n")
            self._unfinished = unfinished[: _LONGEST_LINE + 1]
            self._show(lines)

    def sum_up(self) -> None:
        """Says how much was left out, and starts the count again."""
        if self._unfinished:
            self._show([self._unfinished])
        if (more := self._lines - _MOST_LINES) > 0:
            lines = "1 more line, which is" if more == 1 else f"{more:,} more lines, which are"
            print(f"{printable(self._file)} printed {lines} left out.", file=sys.stderr, flush=True)
        self._lines, self._unfinished = 0, b""

    def _show(self, lines: list[bytes]) -> None:
        for line in lines[: max(0, _MOST_LINES - self._lines)]:
            text = _COLOUR.sub("", line[:_LONGEST_LINE].decode(errors="replace")).expandtabs()
            # Spaces are kept as they are, since bots draw boards with them.
            plain = " ".join(map(printable, text.split(" ")))
            print(plain + "..." * (len(line) > _LONGEST_LINE), file=sys.stderr, flush=True)
        self._lines += len(lines)
