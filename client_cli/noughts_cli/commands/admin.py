"""The `noughts admin` commands."""

from typing import Any

import click
from click import argument, option

from noughts_cli.commands import options

_MOST_DAYS = 3650
_json = option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def _days(context: click.Context, parameter: click.Parameter, days: float | None) -> float | None:
    # Click's own range lets nan through.
    if days is not None and not 0 < days <= _MOST_DAYS:
        raise click.BadParameter(f"give more than 0 days, and up to {_MOST_DAYS}")
    return days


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
    from noughts_cli.present.output import has_a_person

    if context.invoked_subcommand:
        # A --server before the command counts as one after it.
        context.default_map = {context.invoked_subcommand: {"server": server}}
    elif full_screen and has_a_person():
        from noughts_cli.commands.flows import admin as flows

        flows.watch(server)
    else:
        click.echo(context.get_help())


def _add_query(subject: str, description: str) -> None:
    @admin.command(subject, help=description)
    @_json
    @options.server
    def query(as_json: bool, server: str | None) -> None:
        from noughts_cli.commands.flows import admin as flows

        flows.query(subject, server, as_json)


_add_query("status", "List every node, with its health and its load.\n\nA - is a number that a node did not give.")
_add_query("rooms", "List the public rooms, and who has each seat.")
_add_query("reports", "List the players who have been reported, newest first.")
_add_query("blocks", "List the blocks, each with its end and its id.")


@admin.command()
@options.room
@options.server
def close(room: str, server: str | None) -> None:
    """Delete a room or a tournament, with its games.

    Everyone in it is sent out. This cannot be undone.
    """
    from noughts_cli.commands.flows import admin as flows

    flows.close(room, server)


@admin.command()
@options.room
@option("--seat", metavar="0|1", type=click.IntRange(0, 1), help="By default the reported one, or the only person's.")
@option("--report", metavar="ID", help="The player of this report, from `noughts admin reports`.")
@option("--name", metavar="NAME", help="The player who is seated under this name, whoever was reported.")
@option("--days", metavar="N", type=float, callback=_days, help="7 by default.")
@options.server
def block(
    room: str, seat: int | None, report: str | None, name: str | None, days: float | None, server: str | None
) -> None:
    """Keep a player from strangers, and close the room if they are in it.

    It is for a public room or a quick match. Nobody at that player's address can use either until the block ends,
    but they can still play friends. Someone who was reported can be blocked after the room has gone.
    """
    from noughts_cli.commands.flows import admin as flows

    flows.block(room, seat, report, name, days, server)


@admin.command()
@argument("block_id", metavar="ID")
@options.server
def unblock(block_id: str, server: str | None) -> None:
    """Lift a block.

    `noughts admin blocks` lists the ids.
    """
    from noughts_cli.commands.flows import admin as flows

    flows.unblock(block_id, server)


@admin.command()
@argument("name", metavar="NAME", nargs=-1, required=True, callback=options.as_one_text)
@option("--room", metavar="CODE_OR_LINK", help="Only in this room or tournament.")
@option("--dry-run", is_flag=True, help="Say where it is, and change nothing.")
@options.server
def erase(name: str, room: str | None, dry_run: bool, server: str | None) -> None:
    """Make a name "Anonymous" in all that is stored.

    It finds the whole name, in any case and with any "(2)", and says where. Play goes on meanwhile. This cannot be
    undone, so try --dry-run first. Put -- before a name that starts with a hyphen.
    """
    from noughts_cli.commands.flows import admin as flows

    flows.erase(name, room, dry_run, server)


@admin.command()
@options.room
@options.server
def host(room: str, server: str | None) -> None:
    """Print a new personal link for a tournament's host.

    The old one stops working. Whoever has the link runs the tournament, so give it only to the host.
    """
    from noughts_cli.commands.flows import admin as flows

    flows.host(room, server)


@admin.command()
@argument("names", metavar="NAME NAME", nargs=2)
@option("--id", "ids", metavar="ID", multiple=True, help="Your own id for a player, in the results. Give it twice.")
@option("--reference", metavar="TEXT", help="Your own name for the match. The same one gives the same links again.")
@option("--clock", metavar="60+2", help="Seconds for each side, plus seconds a move. Without it, the game can wait.")
@option("--start", "--from", metavar="MOVES_OR_BOARD", help="Start each game from this position.")
@option("--sharp", is_flag=True, help="Start each game from a new, tricky position.")
@_json
@options.server
def arrange(names: tuple[str, str], ids: tuple[str, ...], as_json: bool, server: str | None, **terms: Any) -> None:
    """Seat two people, and print a link for each.

    The first is X. Each game that they finish is in `noughts admin results`.
    """
    from noughts_cli.commands.flows import admin as flows

    if len(ids) not in (0, 2):
        raise click.UsageError("Give --id twice, once for each player, or not at all")
    flows.arrange(
        [{"name": name, **({"id": ids[n]} if ids else {})} for n, name in enumerate(names)], terms, as_json, server
    )


@admin.command()
@option("--after", metavar="CURSOR", type=click.IntRange(0), help="Only those after the result with this cursor.")
@option("--follow", is_flag=True, help="Wait for more, until Ctrl+C.")
@options.server
def results(after: int | None, follow: bool, server: str | None) -> None:
    """Print the results of arranged matches, oldest first.

    Each is one JSON object on a line. They are kept for 30 days.
    """
    from noughts_cli.commands.flows import admin as flows

    flows.results(after, follow, server)
