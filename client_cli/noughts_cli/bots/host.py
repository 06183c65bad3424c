"""Keeps one public room open, and plays whoever sits down. Each room has a client and a bot of its own."""

import asyncio
import math
from collections.abc import Callable
from contextlib import aclosing, suppress

from noughts.protocol.errors import Code
from noughts_cli.address import Address
from noughts_cli.bots.limits import MAX_GAMES
from noughts_cli.bots.players import Bot
from noughts_cli.bots.room import play_room
from noughts_cli.client import Client, Refused, Tournament, Unreachable
from noughts_cli.errors import for_a_command
from noughts_cli.present.output import say

_TRY_AGAIN_AFTER = 1.0
_LEAVE_WITHIN = 3.0


async def host(address: Address, name: str, new_bot: Callable[[], Bot]) -> None:
    """Runs until it is cancelled, and then leaves every room."""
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
            async with aclosing(new_bot()) as bot:
                await play_room(client, bot)
            if client.ended:
                say(f"Room {code} is lost. {client.ended}")
        finally:
            await depart(client)
            places.release()

    async with asyncio.TaskGroup() as rooms:
        while True:
            if places.locked():
                say(f"{MAX_GAMES} rooms are in use. The next opens when one of them is done.")
            await places.acquire()
            rooms.create_task(serve_one(needs_another := asyncio.Event()))
            await needs_another.wait()


async def depart(client: Client | Tournament) -> None:
    """Gives the place up if the server can be told soon, so that nobody waits for a bot that has gone."""
    try:
        with suppress(Refused, Unreachable, TimeoutError):
            async with asyncio.timeout(_LEAVE_WITHIN):
                await client.leave()
    finally:
        await client.close()


async def _open_room(client: Client, name: str) -> None:
    told = None
    while True:
        try:
            await client.create(name=name, mark="random", public=True, program=True)
            return
        except (Refused, Unreachable) as error:
            if isinstance(error, Refused) and error.code in (Code.BAD_REQUEST, Code.NO_STRANGERS):
                raise
            if for_a_command(error) != told:
                told = for_a_command(error)
                say(f"{told} Trying again until it works.")
        await asyncio.sleep(_TRY_AGAIN_AFTER)
