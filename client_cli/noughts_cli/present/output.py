"""Plain text on standard output, and who is there to read it."""

import codecs
import os
import re
import shutil
import sys
import textwrap

STOPPED = "Stopped. Run the command again when you like."


def counted(number: float, noun: str) -> str:
    return f"{number:,.15g} {noun}{'' if number == 1 else 's'}"


def has_a_person() -> bool:
    """Whether a person is at both ends, rather than a script or a pipe."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def can_print_symbols() -> bool:
    """Whether the terminal can show box characters and the like."""
    # In the C locale, Python takes UTF-8 for granted.
    is_modest = os.environ.get("TERM") == "dumb" or os.environ.get("LC_ALL") in ("C", "POSIX")
    # The full screen puts an object of its own in the place of `sys.stdout`.
    streams = sys.__stdin__, sys.__stdout__
    return not is_modest and all(it and it.isatty() and codecs.lookup(it.encoding).name == "utf-8" for it in streams)


def say(text: str) -> None:
    """Prints text. On a terminal, a long row breaks between words and goes on under its last column."""
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else sys.maxsize
    for row in text.split("\n"):
        # A command or a link is left whole, to be copied.
        if len(row) > width and "noughts " not in row and "://" not in row:
            indent = " " * max((gap.end() for gap in re.finditer("  +", row[:16])), default=0)
            row = textwrap.fill(row, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)
        try:
            print(row, flush=True)
        except BrokenPipeError:
            # End at once, as SIGPIPE would: the seat is saved, and a client's callback would only log an exception.
            os._exit(1)
