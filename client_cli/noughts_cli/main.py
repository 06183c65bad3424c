"""The `noughts` command. Each command imports what it needs when it runs, so that all start quickly."""

import codecs
import os
import sys
from typing import Any, NoReturn

import click
from click import argument, option

from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts_cli.bots.commands import bot as bot_commands
from noughts_cli.errors import Problem, Unreachable, for_a_command
from noughts_cli.serve import serve


def _on_full_screen(context: click.Context, parameter: click.Parameter, plain: bool) -> bool:
    # Textual draws with box characters, and reads every key as UTF-8.
    terminals = all(
        stream and stream.isatty() and codecs.lookup(stream.encoding).name == "utf-8"
        for stream in (sys.stdin, sys.stdout)
    )
    # In the C locale, Python takes UTF-8 for granted.
    modest = os.environ.get("TERM") == "dumb" or os.environ.get("LC_ALL") in ("C", "POSIX")
    return terminals and not plain and not modest


def _as_one_text(context: click.Context, parameter: click.Parameter, words: tuple[str, ...]) -> str | None:
    """An invitation pasted without quotes arrives as several arguments."""
    return " ".join(words) if words else None


_server = option("--server", metavar="URL", help="host:port, or an http, https, ws or wss URL; else NOUGHTS_SERVER.")
_name = option("--name", metavar="N", help="What the others see; up to 24 characters; else NOUGHTS_NAME.")
_plain = option(
    "--plain",
    "full_screen",
    is_flag=True,
    callback=_on_full_screen,
    help="Lines of text, for screen readers and scripts.",
)
_room = argument("room", metavar="CODE_OR_LINK", nargs=-1, required=True, callback=_as_one_text)
_moves = argument("moves", nargs=-1, metavar="[MOVE]...")
_first = option("--first", metavar="X|O", help="Who moved first; X by default.")
_json = option("--json", "as_json", is_flag=True, help="Print the protocol's frame.")


@click.group(
    commands=[serve, bot_commands], context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120}
)
@click.version_option(package_name="noughts")
def noughts() -> None:
    """Tic-tac-toe rooms, a perfect bot and a coach."""


@noughts.result_callback()
def _flush(result: None) -> None:
    """Here click ends quietly if the reader has gone. At exit, Python would complain."""
    print(end="", flush=True)


@noughts.command()
@_server
@_name
@option("--mark", metavar="X|O|random", help="Your mark; by default, the side to move.")
@option("--bot", metavar="perfect|easy", help="Play the bot. Needs no server.")
@option("--clock", metavar="60+2", help="Seconds for each side, plus seconds a move.")
@option("--public", is_flag=True, help="List the room, for anyone to join or watch.")
@option("--quick", is_flag=True, help="Meet a stranger: random marks, 60+2.")
@option("--from", "position", metavar="MOVES_OR_BOARD", help="Start from a position: b2,a1 or XO./.X./..O or a link.")
@_first
@_plain
def play(
    server: str | None,
    name: str | None,
    full_screen: bool,
    quick: bool,
    position: str | None,
    first: str | None,
    **room: Any,
) -> None:
    """Invite someone, play the bot, or meet a stranger."""
    from noughts_cli import online
    from noughts_cli.starts import read_start

    if first is not None and position is None:
        raise Problem("--first says who started the position of --from. To choose your own mark, use --mark.", 2)
    if not quick:
        online.play(server, name, start=read_start(position or "", first), full_screen=full_screen, **room)
    elif any(room.values()) or position is not None:
        raise Problem("--quick sets the game up itself. Leave out --mark, --bot, --clock, --public and --from.", 2)
    else:
        online.quick(server, name, full_screen)


@noughts.command()
@_room
@_server
@_name
@_plain
def join(room: str, server: str | None, name: str | None, full_screen: bool) -> None:
    """Take the free seat in a room, or play in a tournament."""
    from noughts_cli import online

    online.join(room, server, name, full_screen)


@noughts.command()
@_room
@_server
@_plain
def watch(room: str, server: str | None, full_screen: bool) -> None:
    """Watch a room, or a tournament's standings."""
    from noughts_cli import online

    online.watch(room, server, full_screen)


@noughts.command()
@argument("room", metavar="[CODE_OR_LINK]", nargs=-1, callback=_as_one_text)
@option("--server", metavar="URL", help="Where the room is now, if not on the seat's own server.")
@_plain
def resume(room: str | None, server: str | None, full_screen: bool) -> None:
    """Go back to your last game or tournament, or to the one with this code."""
    from noughts_cli import online

    online.resume(room, server, full_screen)


@noughts.command()
@_server
def rooms(server: str | None) -> None:
    """List the public rooms."""
    from noughts_cli import online

    online.rooms(server)


@noughts.command()
@_moves
@option("--board", metavar="BOARD", help="Top row first: XO./.X./..O")
@_first
@option("--why", metavar="CELL", help="Explain and draw only this cell.")
@_json
@_server
@_name
@_plain
def solve(moves: tuple[str, ...], server: str | None, name: str | None, **options: Any) -> None:
    """Label and explain every move.

    With no position, opens the analysis board, from which you can play.
    A - in place of the moves or the board reads standard input.
    """
    from noughts_cli import offline

    if wanted := offline.solve(list(moves), **options):
        from noughts_cli import online

        online.play_next(wanted, server, name)


@noughts.command()
@_moves
@_first
@_json
def review(moves: tuple[str, ...], first: str | None, as_json: bool) -> None:
    """Go through a game, and explain each mistake.

    In place of the moves, give the game's link, in quotes.
    """
    from noughts_cli import offline

    offline.review(list(moves), first, as_json)


@noughts.command()
@argument("topic", required=False)
@option("--reset", is_flag=True, help="Clear your progress and your saved mistakes.")
@_plain
def practice(topic: str | None, reset: bool, full_screen: bool) -> None:
    """Four exercises, then puzzles, going on from where you were.

    TOPIC is where to start: lines, win-first, must-block, hold, mixed, win, block, fork, stop-fork, opening,
    or mistakes, for those of your own games.
    """
    from noughts_cli import offline

    if wanted := offline.practice(topic, reset, full_screen):
        from noughts_cli import online

        online.play_next(wanted, None, None)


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
