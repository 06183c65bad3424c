"""Plays a whole tournament with one bot."""

from noughts_cli.address import Address
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.host import depart
from noughts_cli.bots.players import Bot
from noughts_cli.bots.room import play_room
from noughts_cli.client import Tournament
from noughts_cli.errors import Problem
from noughts_cli.present.output import say
from noughts_cli.present.tournament import words


async def play_tournament(address: Address, code: str, name: str, bot: Bot) -> None:
    """A fault of the bot's costs it one game, and not its place."""
    tournament, faults = Tournament(str(address)), 0

    def on_fault(fault: Fault) -> None:
        nonlocal faults
        faults += 1
        fault.show()

    try:
        standing = await tournament.enter(code, name=name, program=True)
        say(f"Playing in {words.title(standing)}\n{words.summary(standing, tournament.player)}")
        async for client in tournament.rooms():
            await play_room(client, bot, on_fault=on_fault)
        if tournament.ended:
            raise Problem(tournament.ended)
        say(words.table(tournament.standing, tournament.player))
        say(words.summary(tournament.standing, tournament.player))
    finally:
        await depart(tournament)
    if faults:
        raise Problem(f"The bot failed in {faults} of its games.")
