"""Plain text on standard output, and who is there to read it."""

import codecs
import os
import re
import shutil
import sys
import textwrap


def has_a_person() -> bool:
    """Rather than a script or a pipe, at either end."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def can_print_symbols() -> bool:
    """Box characters and the like."""
    # In the C locale, Python takes UTF-8 for granted.
    is_modest = os.environ.get("TERM") == "dumb" or os.environ.get("LC_ALL") in ("C", "POSIX")
    # The full screen puts an object of its own in the place of `sys.stdout`.
    streams = sys.__stdin__, sys.__stdout__
    return not is_modest and all(it and it.isatty() and codecs.lookup(it.encoding).name == "utf-8" for it in streams)


def say(text: str) -> None:
    """On a terminal, a long line breaks between words and goes on under its last column."""
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else sys.maxsize
    for line in text.split("\n"):
        # A command or a link is left whole, to be copied.
        if len(line) > width and "noughts " not in line and "://" not in line:
            indent = " " * max((gap.end() for gap in re.finditer("  +", line[:16])), default=0)
            line = textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)
        try:
            print(line, flush=True)
        except BrokenPipeError:
            # End at once, as SIGPIPE would: the seat is saved, and a client's callback would only log an exception.
            os._exit(1)
