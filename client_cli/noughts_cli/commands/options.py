"""The options that several commands take."""

import codecs
import os
import sys

import click
from click import argument, option


def _on_full_screen(context: click.Context, parameter: click.Parameter, plain: bool) -> bool:
    # Textual draws with box characters, and reads every key as UTF-8.
    terminals = all(
        stream and stream.isatty() and codecs.lookup(stream.encoding).name == "utf-8"
        for stream in (sys.stdin, sys.stdout)
    )
    # In the C locale, Python takes UTF-8 for granted.
    modest = os.environ.get("TERM") == "dumb" or os.environ.get("LC_ALL") in ("C", "POSIX")
    return terminals and not plain and not modest


def as_one_text(context: click.Context, parameter: click.Parameter, words: tuple[str, ...]) -> str | None:
    """An invitation pasted without quotes arrives as several arguments."""
    return " ".join(words) if words else None


server = option("--server", metavar="URL", help="host:port, or an http, https, ws or wss URL; else NOUGHTS_SERVER.")
name = option("--name", metavar="N", help="What the others see; up to 24 characters; else NOUGHTS_NAME.")
plain = option(
    "--plain",
    "full_screen",
    is_flag=True,
    callback=_on_full_screen,
    help="Lines of text, for screen readers and scripts.",
)
room = argument("room", metavar="CODE_OR_LINK", nargs=-1, required=True, callback=as_one_text)
first = option("--first", metavar="X|O", help="Who moved first; X by default.")
