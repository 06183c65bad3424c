"""A bot on a server: `bot host`, `bot join` for a room or a tournament, and `play --bot FILE`."""

import asyncio
import math
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import NoReturn

from noughts.protocol.errors import Code
from noughts.protocol.names import MAX_NAME, read_name
from noughts_cli.address import Address, read_invitation
from noughts_cli.bots import MAX_GAMES
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.process import Bot, FileBot
from noughts_cli.bots.room import play_room
from noughts_cli.client import Client, Refused, Tournament, Unreachable
from noughts_cli.client.connection import TEMPORARY
from noughts_cli.client.tournament import tournament_instead
from noughts_cli.errors import Problem, for_a_command
from noughts_cli.present.output import say
from noughts_cli.present.room.one_device import catch_up
from noughts_cli.present.tournament import words

_TRY_AGAIN_AFTER = 1.0
_LEAVE_WITHIN = 3.0


async def run_host(file: str, server: str | None, name: str | None, time_limit: float) -> None:
    address, name = Address.chosen(server), _name(name, file)
    # A file that cannot be loaded is found out before anyone sits down.
    async with FileBot(file, time_limit):
        pass
    try:
        await host(address, name, lambda: aclosing(FileBot(file, time_limit, shows="each move")))
    except asyncio.CancelledError:
        say("Stopped.")
    except ExceptionGroup as errors:
        if not isinstance(refusal := errors.exceptions[0], Refused):
            raise
        if refusal.code == Code.NO_STRANGERS:
            command = f"noughts bot join {shlex.quote(file)} CODE{address.option}"
            raise Problem(f"This server has no public rooms. Open a room yourself, and then run: {command}") from None
        raise refusal from None


async def host(address: Address, name: str, new_bot: Callable[[], AbstractAsyncContextManager[Bot]]) -> None:
    """Keeps one public room open until it is cancelled, and plays all comers. Each room has a bot of its own."""
    places = asyncio.Semaphore(MAX_GAMES)

    async def serve_one(needs_another: asyncio.Event) -> None:
        client = Client(str(address), patience=math.inf)
        try:
            await _open_room(client, name)
            code, public = client.state.room, address.in_public(client.site)
            say(f"Room {code} is open: {public.link(code)} or noughts join {code}{public.option}")
            async for state in client.states():
                if state.status != "waiting":
                    break
            needs_another.set()
            async with new_bot() as bot:
                await play_room(client, bot)
            if client.ended:
                say(f"Room {code} is lost. {client.ended}")
        finally:
            await _depart(client)
            places.release()

    async with asyncio.TaskGroup() as rooms:
        while True:
            if places.locked():
                say(f"{MAX_GAMES} rooms are in use. The next opens when one of them is done.")
            await places.acquire()
            rooms.create_task(serve_one(needs_another := asyncio.Event()))
            await needs_another.wait()


async def _open_room(client: Client, name: str) -> None:
    told = None
    while True:
        try:
            await client.create(name=name, mark="random", public=True, program=True)
            return
        except (Refused, Unreachable) as error:
            if isinstance(error, Refused) and error.code not in TEMPORARY:
                raise
            if for_a_command(error) != told:
                told = for_a_command(error)
                say(f"{told} Trying again until it works.")
        await asyncio.sleep(_TRY_AGAIN_AFTER)


async def run_join(file: str, room: str, server: str | None, name: str | None, time_limit: float) -> None:
    (code, address), name = read_invitation(room, server), _name(name, file)
    async with FileBot(file, time_limit, shows="each move") as bot:
        try:
            await _join_room(address, code, name, bot)
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
            await tournament_instead(refusal, address, code, room)
            await _play_tournament(address, code, name, bot)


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
        await _depart(client)


def _give_up(fault: Fault) -> NoReturn:
    """Ends the command, as the bot's author is at hand to mend it. Leaving the room resigns."""
    raise fault


async def _play_tournament(address: Address, code: str, name: str, bot: Bot) -> None:
    """Plays a whole tournament. A fault of the bot's costs it one game, and not its place."""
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
        await _depart(tournament)
    if faults:
        raise Problem(f"The bot failed in {faults} of its games.")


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
        await _depart(client)
        for each in faults:
            each.show()


async def _depart(client: Client | Tournament) -> None:
    """Gives the place up if the server can be told soon, so that nobody waits for a bot that has gone."""
    try:
        with suppress(Refused, Unreachable, TimeoutError):
            async with asyncio.timeout(_LEAVE_WITHIN):
                await client.leave()
    finally:
        await client.close()


def _name(name: str | None, file: str) -> str:
    try:
        return read_name(Path(file).stem[:MAX_NAME] if name is None else name)
    except ValueError as error:
        raise Problem(str(error), 2) from None
