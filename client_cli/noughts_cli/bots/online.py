"""The bot commands that talk to a server: host and join."""

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NoReturn

from noughts.protocol.errors import Code
from noughts.protocol.names import MAX_NAME, read_name
from noughts_cli.address import Address, read_invitation
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.host import depart, host
from noughts_cli.bots.process import FileBot
from noughts_cli.bots.room import play_room
from noughts_cli.bots.tournament import play_tournament
from noughts_cli.client import Client, Refused, Unreachable
from noughts_cli.client.lookup import tournament_instead
from noughts_cli.errors import Problem
from noughts_cli.present.output import say
from noughts_cli.present.room.one_device import catch_up


async def run_host(file: str, server: str | None, name: str | None, time_limit: float) -> None:
    address, name = Address.chosen(server), _name(name, file)
    # A file that cannot be loaded is found out before anyone sits down.
    async with FileBot(file, time_limit):
        pass
    try:
        await host(address, name, lambda: FileBot(file, time_limit, shows="each move"))
    except asyncio.CancelledError:
        say("Stopped.")
    except ExceptionGroup as errors:
        if not isinstance(refusal := errors.exceptions[0], Refused):
            raise
        if refusal.code == Code.NO_STRANGERS:
            command = f"noughts bot join {shlex.quote(file)} CODE{address.option}"
            raise Problem(f"This server has no public rooms. Open a room yourself, and then run: {command}") from None
        raise refusal from None


async def run_join(file: str, room: str, server: str | None, name: str | None, time_limit: float) -> None:
    (code, address), name = read_invitation(room, server), _name(name, file)
    async with FileBot(file, time_limit, shows="each move") as bot:
        try:
            await _join_room(address, code, name, bot)
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
            await tournament_instead(refusal, address, code, room)
            await play_tournament(address, code, name, bot)


async def _join_room(address: Address, code: str, name: str, bot: FileBot) -> None:
    client = Client(str(address))
    try:
        await client.join(code, name=name, program=True)
        link = address.in_public(client.site).link(code)
        say(f"Playing in room {code} as {client.mark}. To watch: {link}")
        await play_room(client, bot, on_fault=_give_up)
        if client.ended:
            raise Problem(client.ended)
    finally:
        await depart(client)


@asynccontextmanager
async def own_opponent(
    file: str, time_limit: float, address: Address, person: Client, full_screen: bool
) -> AsyncIterator[None]:
    """A bot in the free seat of its author's room, for `play --bot FILE`. Its faults wait for a full screen's end."""
    client, faults = Client(str(address)), list[Fault]()
    try:
        async with FileBot(file, time_limit, shows="nothing" if full_screen else "each move") as bot:
            await client.join(person.state.room, name=_name(None, file), program=True)
            await catch_up(person, client)
            on_fault = faults.append if full_screen else Fault.show
            playing = asyncio.create_task(play_room(client, bot, on_fault=on_fault, against_author=True))
            try:
                yield
            finally:
                playing.cancel()
                with suppress(asyncio.CancelledError, Unreachable):
                    await playing
    except Fault as fault:
        raise Problem(fault.summary) from None
    finally:
        person.on_change = None
        await depart(client)
        for each in faults:
            each.show()


def _give_up(fault: Fault) -> NoReturn:
    """Its author is at hand to mend it. Leaving the room resigns."""
    raise fault


def _name(name: str | None, file: str) -> str:
    try:
        return read_name(Path(file).stem[:MAX_NAME] if name is None else name)
    except ValueError as error:
        raise Problem(str(error), 2) from None
