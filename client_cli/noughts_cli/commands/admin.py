"""The `noughts admin` commands. Each imports what it needs as it runs, so that the other commands start quickly."""

import functools
import json
import os
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import click
from click import argument, option

from noughts.protocol.errors import Refused
from noughts_cli.commands import options
from noughts_cli.errors import INTERRUPTED, Problem, Unreachable, for_a_command
from noughts_cli.present.output import has_a_person

if TYPE_CHECKING:
    from noughts_cli.client.admin import Admin

_MOST_DAYS = 3650
_json = option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def _days(context: click.Context, parameter: click.Parameter, days: float | None) -> float | None:
    # Click's own range lets nan through.
    if days is not None and not 0 < days <= _MOST_DAYS:
        raise click.BadParameter(f"give more than 0 days, and up to {_MOST_DAYS}")
    return days


def admin_of(server: str | None) -> "Admin":
    from noughts_cli.address import Address, usual_server
    from noughts_cli.client.admin import Admin

    # This names NOUGHTS_SERVER, if that is what cannot be read.
    Address.chosen(server)
    token = os.environ.get("NOUGHTS_ADMIN_TOKEN", "").strip()
    if not token:
        raise Problem("NOUGHTS_ADMIN_TOKEN is not set. Export it, with the server's --admin-token as its value.")
    return Admin(server or usual_server(), token)


def _connected(work: Callable[..., Awaitable[str | None]]) -> Callable[..., str | None]:
    """Makes a command of a coroutine whose first argument is a client for --server. What it gives is printed."""

    @options.server
    @functools.wraps(work)
    def command(server: str | None, **given: object) -> str | None:
        import asyncio

        async def run() -> str | None:
            async with admin_of(server) as client:
                try:
                    return await work(client, **given)
                except asyncio.CancelledError as error:
                    raise Problem(" ".join(["Stopped.", *getattr(error, "__notes__", [])]), INTERRUPTED) from None

        return asyncio.run(run())

    return command


def _code_in(text: str) -> str:
    """The code in a link. Its server is passed over, as whoever sent it must not choose where the token goes."""
    from noughts_cli.address import invitation_in

    return invitation_in(text).code


@click.group(invoke_without_command=True)
@options.server
@options.plain
@click.pass_context
def admin(context: click.Context, server: str | None, full_screen: bool) -> None:
    """See and moderate a server that you run, and arrange matches on it.

    On a terminal, `noughts admin` alone is a live view, from which you can close a room or block a player. With
    --plain it prints this help, as the commands show the same in lines.

    Put the server's --admin-token in NOUGHTS_ADMIN_TOKEN. Any node will do. Only the code is taken from a link, so
    the token goes to no server but the one that you name. Another machine is reached with TLS, unless its address
    begins with http:// or ws://. A command that fails exits with 1.
    """
    if context.invoked_subcommand:
        # A --server before the command counts as one after it.
        context.default_map = {context.invoked_subcommand: {"server": server}}
    elif full_screen and has_a_person():
        from noughts_cli.screens.admin import show_site

        _connected(show_site)(server)
    else:
        click.echo(context.get_help())


def _add_query(subject: str, description: str) -> None:
    @admin.command(subject, help=description)
    @_json
    @_connected
    async def query(client: "Admin", as_json: bool) -> None:
        from noughts_cli.present import admin as words

        frame = await client.query(subject)
        fields = {key: value for key, value in frame.items() if key not in ("type", "id")}
        print(json.dumps(fields) if as_json else "\n".join(words.listing(subject, frame)), flush=True)
        if subject == "status" and (fault := words.fault(frame)):
            raise Problem(fault)


_add_query(
    "status",
    "List every node, with its health and its load.\n\n"
    "A - is a number that a node did not give. It exits with 1 unless every node and the store are healthy.",
)
_add_query("rooms", "List the public rooms, and who has each seat.")
_add_query("reports", "List the players who have been reported, newest first.")
_add_query("blocks", "List the blocks, each with its end and its id.")


@admin.command()
@options.room
@_connected
async def close(client: "Admin", room: str) -> str:
    """Delete a room or a tournament, with its games.

    Everyone in it is sent out. This cannot be undone.
    """
    from noughts_cli.present import admin as words

    return words.closed(await client.close(_code_in(room)))


@admin.command()
@options.room
@option("--seat", metavar="0|1", type=click.IntRange(0, 1), help="By default the reported one, or the only person's.")
@option("--report", metavar="ID", help="The player of this report, from `noughts admin reports`.")
@option("--name", metavar="NAME", help="The player who is seated under this name, whoever was reported.")
@option("--days", metavar="N", type=float, callback=_days, help="7 by default.")
@_connected
async def block(
    client: "Admin", room: str, seat: int | None, report: str | None, name: str | None, days: float | None
) -> str:
    """Keep a player from strangers, and close the room if they are in it.

    It is for a public room or a quick match. Nobody at that player's address can use either until the block ends,
    but they can still play friends. Someone who was reported can be blocked after the room has gone.
    """
    from noughts_cli.client.admin import Whom
    from noughts_cli.present import admin as words

    if report and name:
        raise Problem("Give --report or --name, not both.")
    whom = Whom(seat, report and report.strip().lower(), name)
    return words.blocked(await client.block(_code_in(room), whom, days), client.address)


@admin.command()
@argument("block_id", metavar="ID")
@_connected
async def unblock(client: "Admin", block_id: str) -> str:
    """Lift a block.

    `noughts admin blocks` lists the ids.
    """
    from noughts_cli.present import admin as words

    return words.unblocked(await client.unblock(block_id))


@admin.command()
@argument("name", metavar="NAME", nargs=-1, required=True, callback=options.as_one_text)
@option("--room", metavar="CODE_OR_LINK", help="Only in this room or tournament.")
@option("--dry-run", is_flag=True, help="Say where it is, and change nothing.")
@_connected
async def erase(client: "Admin", name: str, room: str | None, dry_run: bool) -> None:
    """Make a name "Anonymous" in all that is stored.

    It finds the whole name, in any case and with any "(2)", and says where. Play goes on meanwhile. This cannot be
    undone, so try --dry-run first. Put -- before a name that starts with a hyphen.
    """
    from rich.console import Console

    from noughts_cli.client.admin import Erasing
    from noughts_cli.present import admin as words

    erasing = Erasing(name, None if room is None else _code_in(room), dry_run)
    try:
        # Off a terminal, this draws nothing.
        with Console(stderr=True, quiet=not sys.stderr.isatty()).status("Searching...", spinner="line") as progress:
            while not erasing.is_done:
                await client.erase_page(erasing)
                progress.update(f"Records searched: {erasing.searched:,}. Found in: {len(erasing.found):,}.")
    except (Refused, Unreachable) as error:
        if erasing.cursor or erasing.lost_a_page:
            raise Problem(f"The search did not finish: run it again. {for_a_command(error)}") from None
        raise
    finally:
        for row in words.erased(erasing):
            print(row)


@admin.command()
@options.room
@_connected
async def host(client: "Admin", room: str) -> str:
    """Print a new personal link for a tournament's host.

    The old one stops working. Whoever has the link runs the tournament, so give it only to the host.
    """
    from noughts_cli.present import admin as words

    return words.host_link(await client.new_host_key(_code_in(room)), client.address)


@admin.command()
@argument("names", metavar="NAME NAME", nargs=2)
@option("--id", "ids", metavar="ID", multiple=True, help="Your own id for a player, in the results. Give it twice.")
@option("--reference", metavar="TEXT", help="Your own name for the match. The same one gives the same links again.")
@option("--clock", metavar="60+2", help="Seconds for each side, plus seconds a move. Without it, the game can wait.")
@option("--start", "--from", metavar="MOVES_OR_BOARD", help="Start each game from this position.")
@option("--sharp", is_flag=True, help="Start each game from a new, tricky position.")
@_json
@_connected
async def arrange(client: "Admin", names: tuple[str, str], ids: tuple[str, ...], as_json: bool, **terms: Any) -> str:
    """Seat two people, and print a link for each.

    The first is X. Each game that they finish is in `noughts admin results`.
    """
    from noughts_cli.present import admin as words

    if len(ids) not in (0, 2):
        raise click.UsageError("Give --id twice, once for each player, or not at all")
    players = [{"name": name, "id": own_id} for name, own_id in zip(names, ids, strict=True)] if ids else names
    arranged = await client.arrange(players, **terms)
    return words.as_json(arranged) if as_json else words.links(arranged)


@admin.command()
@option("--after", metavar="CURSOR", type=click.IntRange(0), help="Only those after the result with this cursor.")
@option("--follow", is_flag=True, help="Wait for more, until Ctrl+C.")
@option("--json", is_flag=True, expose_value=False, help="Results are JSON with or without this.")
@_connected
async def results(client: "Admin", after: int | None, follow: bool) -> None:
    """Print the results of arranged matches, oldest first.

    Each is one JSON object on a line. They are kept for 30 days.
    """
    from noughts_cli.present import admin as words

    async for result in client.results(after, follow):
        print(words.as_json(result), flush=follow)
