"""The ways into a room. Each gives its exit message, for the shell or the menu."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

from msgspec import structs

from noughts.node.settings import DEFAULT_HOST, DEFAULT_PORT
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts_cli.address import Address, invitation_in, read_invitation, usual_server
from noughts_cli.client import Client, State
from noughts_cli.client.connection import new_token
from noughts_cli.client.dialling import NO_ANSWER
from noughts_cli.client.tournament import tournament_instead
from noughts_cli.commands.flows import returning, tournaments
from noughts_cli.commands.flows.questions import agrees, another_name, name_for
from noughts_cli.commands.flows.visits import Visit
from noughts_cli.errors import Problem, Unreachable, for_a_command
from noughts_cli.present.coach.starts import Start
from noughts_cli.present.names import Use, use_in
from noughts_cli.present.output import has_a_person
from noughts_cli.present.room import words
from noughts_cli.present.room.one_device import NAMES
from noughts_cli.saved import files, records
from noughts_cli.saved.records import Create, Join, QuickMatch, SeatRequest

_HOSTING = "You are the host, so this room ends when you quit."


def play(
    server: str | None,
    name: str | None,
    full_screen: bool,
    *,
    start: Start | None = None,
    one_device: bool = False,
    own_bot: tuple[str, float] | None = None,
    **options: Any,
) -> str:
    """Opens a room. The `options` are fields of `Create`."""
    request, start = Create(**options), start or Start()
    use = Use.ONE_DEVICE if one_device else Use.STRANGERS if request.public else Use.FRIENDS
    name = name_for(use, name) or (NAMES[0] if one_device else None)
    patient = has_a_person() and not (request.public or request.bot)
    request = structs.replace(request, name=name, start=start.moves, patient=patient)
    other_token = new_token() if one_device else None
    visit = Visit(Address.chosen(server), full_screen, other_token, welcome=start.notice, own_bot=own_bot)
    needs_no_network = bool(request.bot or one_device or own_bot)
    may_do_without = server is None and (needs_no_network or has_a_person())
    if trouble := may_do_without and asyncio.run(_trouble_with(visit.address)):
        is_silent = trouble.startswith(NO_ANSWER)
        if needs_no_network:
            silence = f"NOUGHTS_SERVER ({visit.address}) does not answer, so this game is on this computer only."
            notice = silence if is_silent else f"This game is on this computer only. {trouble}"
            return asyncio.run(_on_own_server(visit, request, notice if usual_server() else "", is_hosting=False))
        reason = f"No server answers at {visit.address}." if is_silent else trouble
        if agrees(f"{reason}\nHost one on your network while you play?"):
            return asyncio.run(_on_own_server(visit, request, _HOSTING, is_hosting=True))
    return _take_seat(visit, request, use)


def _take_seat(visit: Visit, request: SeatRequest, use: Use, again: Callable[[str], str] | None = None) -> str:
    """Asks for another name if the site does not allow this one, and retries or else starts `again` with it."""
    try:
        return asyncio.run(visit.take_seat(request))
    except Refused as refusal:
        if refusal.code == Code.BLOCKED:
            raise Problem(f"{refusal} To invite a friend: noughts play{visit.address.option}") from None
        if refusal.code != Code.NAME_REFUSED:
            raise
        name = another_name(request.name, refusal)
        return again(name) if again else _take_seat(visit, structs.replace(request, name=name_for(use, name)), use)


def quick(server: str | None, name: str | None, full_screen: bool) -> str:
    visit = Visit(Address.chosen(server), full_screen)
    return _take_seat(visit, QuickMatch(name_for(Use.STRANGERS, name)), Use.STRANGERS)


def join(room: str, server: str | None, name: str | None, full_screen: bool) -> str:
    code, address = read_invitation(room, server)
    if invitation_in(room).key is not None:
        return returning.resume(room, server, full_screen)
    # A script neither uses nor changes the remembered name, so it need not know what the code is for.
    use = asyncio.run(_use_of(address, code)) if has_a_person() else Use.FRIENDS
    request = Join(code, name_for(use, name))
    try:
        return _take_seat(Visit(address, full_screen), request, use, lambda it: join(room, server, it, full_screen))
    except Refused as refusal:
        if refusal.code == Code.UNKNOWN_ROOM:
            standing = asyncio.run(tournament_instead(refusal, address, code, room))
            return tournaments.join(address, standing, name_for(Use.TOURNAMENT, name), full_screen)
        if refusal.code != Code.ROOM_FULL:
            raise
        # It may be full because one of its seats is this person's own.
        for saved in records.everything():
            is_own = (saved.room, saved.server) == (code, str(address)) and not files.is_in_use(saved.path)
            if is_own and (said := returning.go_back(saved, None, full_screen)) is not None:
                return said
        if not agrees(f"Room {code} is full. Watch it?"):
            raise Problem(f"Room {code} is full. To watch it: noughts watch {code}{address.option}") from None
        return watch(room, server, full_screen)


async def _use_of(address: Address, code: str) -> Use:
    async with Client(str(address), pace=False) as client:
        try:
            return use_in(await client.watch(code))
        except Refused as refusal:
            return Use.TOURNAMENT if refusal.code == Code.UNKNOWN_ROOM else Use.STRANGERS


def watch(room: str, server: str | None, full_screen: bool) -> str:
    code, address = read_invitation(room, server)
    try:
        return asyncio.run(Visit(address, full_screen).enter(lambda client: client.watch(code)))
    except Refused as refusal:
        if refusal.code != Code.UNKNOWN_ROOM:
            raise
        asyncio.run(tournament_instead(refusal, address, code, room))
        return asyncio.run(tournaments.watch(address, code, full_screen))


async def public_rooms(server: str | None) -> list[State] | None:
    """The listed rooms, or None if the server has no public rooms and no quick match."""
    async with Client(str(Address.chosen(server))) as client:
        listed = await client.list_rooms()
        return listed if listed or await client.allows_strangers() else None


def list_public(server: str | None) -> str:
    listed, option = asyncio.run(public_rooms(server)), Address.chosen(server).option
    if listed is None:
        return f"This server has no public rooms. Invite a friend with: noughts play{option}"
    rows = [
        f"{state.room}  {printable(state.status):<8}  {words.time_control(state):<7}  {words.players(state)}\n"
        f"        noughts {'join' if state.status == 'waiting' else 'watch'} {state.room}{option}"
        for state in listed
    ]
    return "\n".join(rows) or f"No public rooms right now. Open one with: noughts play --public{option}"


async def _trouble_with(address: Address) -> str | None:
    try:
        async with Client(str(address)):
            return None
    except Unreachable as error:
        return for_a_command(error)


async def _on_own_server(visit: Visit, request: Create, notice: str, is_hosting: bool) -> str:
    """Plays on a server inside this process. Its rooms are in memory, and end with the command."""
    from noughts.node.embedded import serve
    from noughts_cli.commands.flows.network import network_address

    logging.getLogger("noughts").disabled = True
    host = "0.0.0.0" if is_hosting else DEFAULT_HOST
    async with AsyncExitStack() as stack:
        # On the usual port, a second terminal on this machine needs only the code.
        for port in (DEFAULT_PORT, 0) if is_hosting else (0,):
            try:
                server = await stack.enter_async_context(
                    serve(port, host=host, no_limits=not is_hosting, no_metrics=True)
                )
                break
            except OSError as error:
                if not port:
                    raise Problem(str(error)) from None
        hosted_at = Address(network_address(), server.port) if is_hosting else None
        address, welcome = Address(port=server.port), f"{notice} {visit.welcome}".strip()
        visit = replace(visit, address=address, throwaway=True, welcome=welcome, hosted_at=hosted_at)
        return await visit.take_seat(request)
