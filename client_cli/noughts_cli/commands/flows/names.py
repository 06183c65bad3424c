"""The name under which a command plays."""

import os

from noughts.protocol.names import has_ink, read_name
from noughts_cli.errors import Problem
from noughts_cli.lines.keyboard import read_line


def chosen_name(given: str | None) -> str | None:
    """The one that the command gives, or else NOUGHTS_NAME."""
    return given if given is not None else os.environ.get("NOUGHTS_NAME") or None


def required_name(name: str) -> str:
    """As the server will show it. Raises ValueError with a sentence."""
    if not has_ink(name):
        raise ValueError("A tournament needs a name for its standings.")
    return read_name(name)


def ask_for_name() -> str:
    while True:
        print("Type your name, as the others will see it:", flush=True)
        if (line := read_line()) is None:
            raise Problem("A tournament needs a name for its standings. Give yours with --name.", 2)
        try:
            return required_name(line)
        except ValueError as error:
            print(error)
