"""The `noughts` command: its subcommands, and how a failure ends it."""

import sys
from typing import Any, NoReturn

import click

from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts_cli.commands import bot, coach, play, serve
from noughts_cli.errors import Problem, Unreachable, for_a_command


@click.group(
    commands=[
        play.play,
        play.join,
        play.watch,
        play.resume,
        play.list_rooms,
        coach.solve,
        coach.review,
        coach.practice,
        bot.bot,
        serve.serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(package_name="noughts")
def noughts() -> None:
    """Tic-tac-toe rooms, a perfect bot and a coach."""


@noughts.result_callback()
def _flush(result: None) -> None:
    """Here click ends quietly if the reader has gone. At exit, Python would complain."""
    print(end="", flush=True)


def main() -> None:
    streams: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
    for stream in filter(None, streams):
        stream.reconfigure(errors="replace")
    try:
        noughts(sys.argv[1:] or ["--help"], prog_name="noughts", standalone_mode=False)
    except click.Abort:
        _fail("Stopped. Run the command again when you like.", 130)
    except click.ClickException as error:
        _fail(f"{error.format_message().rstrip('.')}. Try --help.", 2)
    except Problem as error:
        _fail(str(error), error.status)
    except (Refused, Unreachable, Unreadable, Impossible) as error:
        _fail(for_a_command(error), 1)


def _fail(message: str, status: int) -> NoReturn:
    from noughts.protocol.names import printable

    print(printable(message), file=sys.stderr)
    sys.exit(status)
