"""The ways back to a seat: one that this terminal has saved, or one that a personal link brings."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from noughts.game.notation import Unreadable, quoted
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import ANONYMOUS
from noughts.protocol.replies import HeldSeat
from noughts_cli.address import Address, invitation_in
from noughts_cli.client import Client
from noughts_cli.client.lookup import held_seats
from noughts_cli.client.place import new_token
from noughts_cli.commands.flows import tournaments
from noughts_cli.commands.flows.questions import agrees, name_for
from noughts_cli.commands.flows.visits import Visit
from noughts_cli.errors import Problem, Unreachable
from noughts_cli.present.names import Use
from noughts_cli.present.output import has_a_person
from noughts_cli.saved import files, records
from noughts_cli.saved.entries import QuickMatch
from noughts_cli.saved.records import FORMAT, Saved, SavedPlace, SavedRequest, SavedSeat
from noughts_cli.saved.saver import Saver

T = TypeVar("T")

_GONE = (Code.UNKNOWN_ROOM, Code.ROOM_FULL, *tournaments.NO_PLACE)
_OUTDATED = (
    "That personal link does not work: it is cut short or out of date, or room or tournament {} has ended. "
    "Get a new one on the device that has the seat."
)
# The seconds for which the menu waits to hear whose turn it is.
_LOOK_WITHIN = 1.5
# More seats would not fit in one request. A place that is still unknown counts as a wrong guess, which servers limit.
_MOST_SEATS_ASKED, _MOST_PLACES_ASKED = 30, 3
_TOURNAMENT_LASTS = 30 * records.DAY


def resume(room: str | None, server: str | None, full_screen: bool) -> str:
    invitation = None if room is None else invitation_in(room)
    if invitation and invitation.key is not None:
        return _add_this_device(
            Address.chosen(invitation.server or server), invitation.code, invitation.key, full_screen
        )
    code, gone = invitation.code if invitation else None, None
    for saved in _candidates(code, server):
        # Sent to another server, a request would take a second seat there.
        if not isinstance(saved, SavedRequest) or server is None or saved.server == str(Address.read(server)):
            if (said := go_back(saved, server, full_screen)) is not None:
                return said
            gone = gone or _why_gone(saved)
    none = f"There is no saved game {f'or tournament with the code {quoted(code)}' if code else 'to resume'}."
    raise Problem(f"{gone or none} Start a game with: noughts play")


def _candidates(code: str | None, server: str | None) -> Iterator[Saved]:
    """The hidden ones come last: with a `code` all of them, and with none those that the server knows again."""
    everything = [each for each in records.everything() if code in (None, each.room)]
    yield from (each for each in everything if not each.is_hidden)
    hidden = [each for each in everything if each.is_hidden]
    if code is None:
        asyncio.run(look_up(hidden, server))
        paths = {each.path for each in hidden}
        hidden = [each for each in records.everything() if each.path in paths and not each.is_hidden]
    yield from hidden


def _why_gone(saved: Saved) -> str:
    if isinstance(saved, SavedPlace):
        return (
            f"Your place in tournament {saved.tournament} is gone: the host removed or moved it, "
            "or the tournament was deleted or was too old to keep."
        )
    return f"Your seat in room {saved.room} is gone. Someone freed it, or the room has closed."


def go_back(saved: Saved, server: str | None, full_screen: bool) -> str | None:
    """The last words, or None if the seat is gone."""
    address = Address.read(server or saved.server)
    saved = _under_the_present_name(saved, address)
    if isinstance(saved, SavedSeat):
        visit, saver = Visit(address, full_screen, other_token=saved.other_token), Saver(address, saved.other_token)
        entering = visit.enter(lambda client: client.resume(saved.room, saved.token), saver)
    elif isinstance(saved, SavedPlace):
        entering = tournaments.play(address, saved, full_screen)
    else:
        entering = Visit(address, full_screen).take_seat(saved.entry, saved.token)
    try:
        return asyncio.run(entering)
    except Refused as refusal:
        if refusal.code not in _GONE:
            raise
        if server is None:
            records.set_hidden(saved, True)
        return None


def _under_the_present_name(saved: Saved, address: Address) -> Saved:
    """A paused quick match would go on under its old name, so after a change a new one takes its place."""
    its_files = [each for each in records.everything() if each.token == saved.token and not files.is_in_use(each.path)]
    seeks = [each.entry for each in its_files if isinstance(each, SavedRequest) and isinstance(each.entry, QuickMatch)]
    if not (seeks and has_a_person()):
        return saved
    name = name_for(Use.STRANGERS, None)
    if (name or ANONYMOUS) == (seeks[0].name or ANONYMOUS):
        return saved
    seats = [(each.room, each.token) for each in its_files if isinstance(each, SavedSeat)]
    if any(held and held.state.status != "waiting" for held in asyncio.run(held_seats(address, seats))):
        return saved
    for each in its_files:
        records.forget(each)
    return SavedRequest(FORMAT, str(address), QuickMatch(name), new_token())


def _add_this_device(address: Address, code: str, key: str, full_screen: bool) -> str:
    """Nothing is saved or forgotten until the server has taken the key."""
    seats = [each for each in records.everything() if isinstance(each, SavedSeat) and each.room == code]
    same = next((each for each in seats if key in (each.token, each.other_token)), None)
    if same:
        if (said := go_back(same, str(address), full_screen)) is None:
            raise Problem(_OUTDATED.format(code))
        return said
    if seats:
        _ask_to_replace(seats, address, code, key)

    async def enter(client: Client) -> None:
        await client.resume(code, key)
        for saved in seats:
            records.forget(saved)

    try:
        return asyncio.run(Visit(address, full_screen).enter(enter, Saver(address)))
    except Refused as refusal:
        if refusal.code not in _GONE:
            raise
        said = tournaments.add_device(address, code, key, full_screen) if refusal.code == Code.UNKNOWN_ROOM else None
        if said is None:
            raise Problem(_OUTDATED.format(code)) from None
        return said


def _ask_to_replace(seats: list[SavedSeat], address: Address, code: str, key: str) -> None:
    """Raises Problem unless the link works, and the saved seats are gone or the person agrees."""
    linked, *own = asyncio.run(held_seats(address, [(code, key), *((code, each.token) for each in seats)]))
    if linked is None:
        raise Problem(_OUTDATED.format(code))
    if not any(own) and all(each.server == str(address) for each in seats):
        return
    clash = f"This terminal has a different seat in room {code}."
    if not agrees(f"{clash}\nForget it, and take the link's seat in its place?", by_default=False):
        advice = "" if has_a_person() else " To replace it, run this command on a terminal."
        raise Problem(f"{clash} It is kept, and the link was not used.{advice}")


async def look_up(saved: list[Saved], server: str | None = None) -> dict[SavedSeat, HeldSeat]:
    """The seats whose servers answer soon. Those that are unknown there are hidden, and all else is brought back."""
    found: dict[SavedSeat, HeldSeat] = {}
    seats = sorted((each for each in saved if isinstance(each, SavedSeat)), key=lambda each: each.is_hidden)
    hidden_places = [each for each in saved if isinstance(each, SavedPlace) and each.is_hidden]
    places = [each for each in hidden_places if records.was_used_within(_TOURNAMENT_LASTS, each)]

    async def ask(where: str) -> None:
        there = [each for each in seats if (server or each.server) == where][:_MOST_SEATS_ASKED]
        held = await held_seats(Address.read(where), [(each.room, each.token) for each in there])
        for seat, answer in zip(there, held, strict=False):
            records.set_hidden(seat, answer is None)
            if answer:
                found[replace(seat, is_hidden=False)] = answer

    async def recover(place: SavedPlace) -> None:
        await tournaments.recover(Address.read(server or place.server), place)

    questions = [*map(ask, {server or each.server for each in seats}), *map(recover, places[:_MOST_PLACES_ASKED])]
    await asyncio.gather(*map(briefly, questions))
    return found


async def briefly(asking: Awaitable[T]) -> T | None:
    """The answer, or None if the server does not give one soon."""
    with suppress(Refused, Unreachable, Unreadable, TimeoutError):
        return await asyncio.wait_for(asking, _LOOK_WITHIN)
    return None
