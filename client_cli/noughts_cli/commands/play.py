"""The commands that lead into a room or a tournament."""

import os
from typing import Any

import click
from click import argument, option

from noughts.game.notation import Unreadable
from noughts_cli.commands import options
from noughts_cli.commands.bot import time_limit_option
from noughts_cli.errors import Problem


@click.command()
@options.server
@options.name
@option("--mark", metavar="X|O|random", help="Your mark; by default, the side to move.")
@option("--bot", metavar="perfect|easy|FILE", help="Play the bot, or one that you wrote. Needs no server.")
@time_limit_option
@option("--clock", metavar="60+2", help="Seconds per player, plus seconds added per move.")
@option("--public", is_flag=True, help="List the room, for anyone to join or watch.")
@option("--quick", is_flag=True, help="Meet a stranger: random marks, 60+2.")
@option("--from", "position", metavar="MOVES_OR_BOARD", help="Start from a position: b2,a1 or XO./.X./..O or a link.")
@option("--sharp", is_flag=True, help="Tricky starts: begin each game where it is easy to go wrong.")
@option("--one-device", is_flag=True, help="Two people take turns at this terminal. Needs no server.")
@options.first
@options.plain
def play(
    server: str | None,
    name: str | None,
    full_screen: bool,
    quick: bool,
    position: str | None,
    first: str | None,
    time_limit: float,
    **room: Any,
) -> str:
    """Invite someone, play the bot, or meet a stranger."""
    from noughts_cli.commands.flows import rooms
    from noughts_cli.present.coach.starts import read_start
    from noughts_cli.present.room.typed import typed_clock

    if first is not None and position is None:
        raise Problem("--first says who started the position of --from. To choose your own mark, use --mark.", 2)
    if room["sharp"] and position is not None:
        raise Problem("--sharp chooses each game's position itself. Leave out --from.", 2)
    if room["one_device"] and (room["bot"] or room["public"]):
        raise Problem("--one-device takes both seats. Leave out --bot and --public.", 2)
    if quick and (room["sharp"] or room["one_device"]):
        raise Problem("--quick sets the game up itself. Leave out --sharp and --one-device.", 2)
    if room["bot"] is not None and room["bot"].strip().lower() not in ("perfect", "easy"):
        if not os.path.isfile(room["bot"]):  # noqa: PTH113
            raise Problem(f"There is no file {room['bot']}. --bot takes 'perfect' or 'easy', or your own bot's file.")
        room |= {"bot": None, "own_bot": (room["bot"], time_limit)}
    if not quick:
        try:
            room["clock"] = None if room["clock"] is None else typed_clock(room["clock"])
        except Unreadable as error:
            raise Problem(str(error), 2) from None
        return rooms.play(server, name, start=read_start(position or "", first), full_screen=full_screen, **room)
    if any(room.values()) or position is not None:
        raise Problem("--quick sets the game up itself. Leave out --mark, --bot, --clock, --public and --from.", 2)
    return rooms.quick(server, name, full_screen)


@click.command()
@options.room
@options.server
@options.name
@options.plain
def join(room: str, server: str | None, name: str | None, full_screen: bool) -> str:
    """Take the free seat in a room, or play in a tournament."""
    from noughts_cli.commands.flows import rooms

    return rooms.join(room, server, name, full_screen)


@click.command()
@options.room
@options.server
@options.plain
def watch(room: str, server: str | None, full_screen: bool) -> str:
    """Watch a room, or a tournament's standings."""
    from noughts_cli.commands.flows import rooms

    return rooms.watch(room, server, full_screen)


@click.command()
@argument("room", metavar="[CODE_OR_LINK]", nargs=-1, callback=options.as_one_text)
@option("--server", metavar="URL", help="Where the room is now, if not on the seat's own server.")
@options.plain
def resume(room: str | None, server: str | None, full_screen: bool) -> str:
    """Go back to your last game or tournament, or to another by code.

    A personal link, which ends in #key=..., brings your seat from another device.
    """
    from noughts_cli.commands.flows import returning

    return returning.resume(room, server, full_screen)


@click.command("rooms")
@options.server
def list_rooms(server: str | None) -> str:
    """List the public rooms."""
    from noughts_cli.commands.flows import rooms

    return rooms.list_public(server)
