"""The options that several commands take."""

import shutil

import click
from click import argument, option

# In a smaller window, part of the board or of the panel is cut off.
_FEWEST_COLUMNS, _FEWEST_ROWS = 80, 24


def _on_full_screen(context: click.Context, parameter: click.Parameter, plain: bool) -> bool:
    from noughts_cli.present.output import can_print_symbols

    # Textual draws with box characters, and reads every key as UTF-8.
    if plain or not can_print_symbols():
        return False
    columns, rows = shutil.get_terminal_size()
    if columns < _FEWEST_COLUMNS or rows < _FEWEST_ROWS:
        click.echo("The full screen needs a window of 80x24, so this is line mode.", err=True)
        return False
    return True


def as_one_text(context: click.Context, parameter: click.Parameter, words: tuple[str, ...]) -> str | None:
    """The words as one text. An invitation pasted without quotes arrives as several arguments."""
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
first = option("--first", metavar="X|O", help="Who moved first, unless a link or marks say; X by default.")
