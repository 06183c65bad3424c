"""The ways into a room. Each gives its last words, for the shell or the menu."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

import msgspec

from noughts.game.notation import Unreadable
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts_cli.address import Address, invitation_in, read_invitation, usual_server
from noughts_cli.client import Client, State
from noughts_cli.client.connection import new_token
from noughts_cli.client.dialling import NO_ANSWER
from noughts_cli.client.lookup import tournament_instead
from noughts_cli.commands.flows import returning, tournaments
from noughts_cli.commands.flows.questions import agrees, another_name, name_for
from noughts_cli.commands.flows.visits import Visit
from noughts_cli.errors import Problem, Unreachable, for_a_command
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.present.names import Use, use_in
from noughts_cli.present.output import has_a_person
from noughts_cli.present.room import words
from noughts_cli.present.room.one_device import NAMES
from noughts_cli.present.room.terms import typed_clock
from noughts_cli.saved import files, records
from noughts_cli.saved.records import Create, Entry, Join, QuickMatch

_HOSTING = "You are the host, so this room ends when you quit."


def play(
    server: str | None,
    name: str | None,
    full_screen: bool,
    *,
    mark: str | None = None,
    bot: str | None = None,
    clock: str | None = None,
    public: bool = False,
    start: Start | None = None,
    sharp: bool = False,
    one_device: bool = False,
    own_bot: tuple[str, float] | None = None,
) -> str:
    use = Use.ONE_DEVICE if one_device else Use.STRANGERS if public else Use.FRIENDS
    name = name_for(use, name) or (NAMES[0] if one_device else None)
    patient = has_a_person() and not (public or bot)
    entry = Create(name, mark, bot, _read_clock(clock), public, start.moves if start else (), sharp, patient)
    visit = Visit(Address.chosen(server), full_screen, start, other_token=new_token() if one_device else None)
    visit = replace(visit, own_bot=own_bot)
    needs_no_network = bool(bot or one_device or own_bot)
    may_do_without = server is None and (needs_no_network or has_a_person())
    trouble = asyncio.run(_trouble_with(visit.address)) if may_do_without else None
    if trouble and needs_no_network:
        return asyncio.run(_play_here(visit, entry, trouble))
    if trouble and agrees(f"{_in_short(trouble, visit.address)}\nHost one on your network while you play?"):
        return asyncio.run(_host_a_friend(visit, entry))
    return _open_room(visit, entry, use)


def _open_room(visit: Visit, entry: Create, use: Use) -> str:
    def again(name: str) -> str:
        return _open_room(visit, msgspec.structs.replace(entry, name=name_for(use, name)), use)

    return _take_seat(visit, entry, again)


def _take_seat(visit: Visit, entry: Entry, again: Callable[[str], str]) -> str:
    """`again` starts over with another name, if the site does not allow this one."""
    try:
        return asyncio.run(visit.take_seat(entry))
    except Refused as refusal:
        if refusal.code == Code.BLOCKED:
            raise Problem(f"{refusal} To invite a friend: noughts play{visit.address.option}") from None
        if refusal.code != Code.NAME_REFUSED:
            raise
        return again(another_name(entry.name, refusal))


def play_next(wanted: NextGame, server: str | None, name: str | None) -> str:
    """A game that was chosen on the full screen."""
    try:
        return play(server, name, full_screen=True, bot=wanted.bot, start=wanted.start)
    except Unreachable as error:
        raise Problem(f"{for_a_command(error)} To play that position later: {wanted.start.command}") from None


def quick(server: str | None, name: str | None, full_screen: bool) -> str:
    visit = Visit(Address.chosen(server), full_screen)
    return _take_seat(visit, QuickMatch(name_for(Use.STRANGERS, name)), lambda other: quick(server, other, full_screen))


def join(room: str, server: str | None, name: str | None, full_screen: bool) -> str:
    code, address = read_invitation(room, server)
    if invitation_in(room).key is not None:
        return returning.resume(room, server, full_screen)
    # A script neither uses nor changes the remembered name, so it need not know what the code is for.
    use = asyncio.run(_use_of(address, code)) if has_a_person() else Use.FRIENDS
    entry = Join(code, name_for(use, name))
    try:
        return _take_seat(Visit(address, full_screen), entry, lambda other: join(room, server, other, full_screen))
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
    """None if the server has no public rooms and no quick match."""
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


def _read_clock(text: str | None) -> tuple[float, float] | None:
    try:
        return None if text is None else typed_clock(text)
    except Unreadable as error:
        raise Problem(str(error), 2) from None


async def _trouble_with(address: Address) -> str | None:
    try:
        async with Client(str(address)):
            return None
    except Unreachable as error:
        return for_a_command(error)


def _in_short(trouble: str, address: Address) -> str:
    return f"No server answers at {address}." if trouble.startswith(NO_ANSWER) else trouble


async def _play_here(visit: Visit, entry: Create, trouble: str) -> str:
    from noughts_cli.commands.flows import own_server

    news = ""
    if usual_server() and trouble.startswith(NO_ANSWER):
        news = f"NOUGHTS_SERVER ({visit.address}) does not answer, so this game is on this computer only."
    elif usual_server():
        news = f"This game is on this computer only. {trouble}"
    async with own_server.running(own_server.FOR_THIS_TERMINAL) as address:
        return await replace(visit, address=address, throwaway=True, welcome=news).take_seat(entry)


async def _host_a_friend(visit: Visit, entry: Create) -> str:
    from noughts_cli.commands.flows import network, own_server

    async with own_server.running(own_server.FOR_THE_NETWORK) as address:
        hosted_at = Address(network.network_address(), address.port)
        visit = replace(visit, address=address, throwaway=True, welcome=_HOSTING, hosted_at=hosted_at)
        return await visit.take_seat(entry)
