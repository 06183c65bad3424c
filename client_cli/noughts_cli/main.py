"""The `noughts` command. Each command imports what it needs when it runs, so that all start quickly."""

import os
import sys
from typing import Annotated, Any

import typer
from typer import Argument, Option

from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts.protocol.names import printable
from noughts_cli.errors import Problem, Unreachable
from noughts_cli.serve import serve

app = typer.Typer(
    help="Tic-tac-toe rooms, a perfect bot and a coach.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(context_settings={"auto_envvar_prefix": "NOUGHTS"})(serve)

Server = Annotated[str | None, Option(metavar="URL", help="host:port, or an http, https, ws or wss URL.")]
Name = Annotated[str | None, Option(metavar="N", help="What the others see; up to 24 characters.")]
Plain = Annotated[bool, Option("--plain", help="Lines of text, for screen readers and scripts.")]
Room = Annotated[str, Argument(metavar="CODE_OR_LINK", show_default=False)]
First = Annotated[str, Option(metavar="X|O", help="Who moved first.")]
Json = Annotated[bool, Option("--json", help="Print the protocol's frame.")]
Moves = Annotated[list[str] | None, Argument(metavar="[MOVE]...", help="Cells in the order played; - reads input.")]


def _full_screen(plain: bool) -> bool:
    terminals = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return terminals and not plain and os.environ.get("TERM") != "dumb"


@app.command()
def play(
    server: Server = None,
    name: Name = None,
    mark: Annotated[str | None, Option(metavar="X|O|random", help="Your mark; X by default.")] = None,
    bot: Annotated[str | None, Option(metavar="perfect|easy", help="Play the bot. Needs no server.")] = None,
    clock: Annotated[str | None, Option(metavar="60+2", help="Seconds for each side, plus seconds a move.")] = None,
    public: Annotated[bool, Option("--public", help="List the room, for anyone to join or watch.")] = False,
    quick: Annotated[bool, Option("--quick", help="Meet a stranger: random marks, 60+2.")] = False,
    plain: Plain = False,
) -> None:
    """Open a room and invite someone, play the bot, or meet a stranger."""
    from noughts_cli import online

    if not quick:
        online.play(server, name, mark, bot, clock, public, _full_screen(plain))
    elif mark or bot or clock or public:
        raise Problem("--quick sets the marks and the clock itself. Leave out --mark, --bot, --clock and --public.", 2)
    else:
        online.quick(server, name, _full_screen(plain))


@app.command()
def join(room: Room, server: Server = None, name: Name = None, plain: Plain = False) -> None:
    """Take the free seat in a room."""
    from noughts_cli import online

    online.join(room, server, name, _full_screen(plain))


@app.command()
def watch(room: Room, server: Server = None, plain: Plain = False) -> None:
    """Watch a room."""
    from noughts_cli import online

    online.watch(room, server, _full_screen(plain))


@app.command()
def resume(
    room: Annotated[str | None, Argument(metavar="[CODE_OR_LINK]")] = None,
    server: Server = None,
    plain: Plain = False,
) -> None:
    """Go back to your last game, or to the one in this room."""
    from noughts_cli import online

    online.resume(room, server, _full_screen(plain))


@app.command()
def rooms(server: Server = None) -> None:
    """List the public rooms."""
    from noughts_cli import online

    online.rooms(server)


@app.command()
def solve(
    moves: Moves = None,
    board: Annotated[str | None, Option(metavar="ROWS", help="Top row first: XO./.X./..O; - reads input.")] = None,
    first: First = "X",
    json: Json = False,
    plain: Plain = False,
) -> None:
    """Label and explain every move. With no position, open the analysis board."""
    from noughts_cli import offline

    offline.solve(moves or [], board, first, json, _full_screen(plain))


@app.command()
def review(moves: Moves = None, first: First = "X", json: Json = False) -> None:
    """Go through a game, and explain each mistake."""
    from noughts_cli import offline

    offline.review(moves or [], first, json)


@app.command()
def practice(
    topic: Annotated[
        str,
        Argument(
            help="Where to start: lines, win-first, must-block, hold, mixed, win, block, fork, stop-fork, opening."
        ),
    ] = "lines",
    plain: Plain = False,
) -> None:
    """Four exercises, then puzzles."""
    from noughts_cli import offline

    offline.practice(topic, _full_screen(plain))


def main() -> None:
    streams: list[Any] = [sys.stdin, sys.stdout]
    for stream in filter(None, streams):
        stream.reconfigure(errors="replace")
    try:
        # Typer turns Ctrl+C into a silent exit status.
        if app(standalone_mode=False) == 130:
            raise Problem("Stopped. Run the command again to start over.", 130)
    except typer.TyperException as error:
        if len(sys.argv) == 1:
            print(error.format_message())
            sys.exit(2)
        _fail(f"{error.format_message()} Try --help.", 2)
    except Problem as error:
        _fail(str(error), error.status)
    except (Refused, Unreachable, Unreadable, Impossible) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    print(printable(message), file=sys.stderr)
    sys.exit(status)
