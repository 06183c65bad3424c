"""The ways back to a seat: one that this terminal has saved, or one that a personal link brings."""

import asyncio
from contextlib import suppress

from noughts.game.notation import Unreadable, quoted
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import HeldSeat
from noughts_cli.address import Address, invitation_in
from noughts_cli.client import Client
from noughts_cli.client.lookup import held_seats
from noughts_cli.commands.flows import tournaments
from noughts_cli.commands.flows.questions import agrees
from noughts_cli.commands.flows.visits import Visit
from noughts_cli.errors import Problem, Unreachable
from noughts_cli.present.output import has_a_person
from noughts_cli.saved import records
from noughts_cli.saved.records import Saved, SavedPlace, SavedRequest, SavedSeat
from noughts_cli.saved.saver import Saver

_GONE = (
    Code.UNKNOWN_ROOM,
    Code.BAD_TOKEN,
    Code.ROOM_FULL,
    Code.UNKNOWN_TOURNAMENT,
    Code.ENTRY_CLOSED,
    Code.TOURNAMENT_FULL,
)
_OUTDATED = (
    "That personal link does not work: it is cut short or out of date, or room or tournament {} has ended. "
    "Get a new one on the device that has the seat."
)
# The seconds for which the menu waits to hear whose turn it is.
_LOOK_WITHIN = 1.5


def resume(room: str | None, server: str | None, full_screen: bool) -> None:
    invitation = None if room is None else invitation_in(room)
    if invitation and invitation.key is not None:
        return _add_this_device(
            Address.chosen(invitation.server or server), invitation.code, invitation.key, full_screen
        )
    code, gone = invitation.code if invitation else None, None
    for saved in records.everything():
        # Sent to another server, a request would take a second seat there.
        can_be_sent = not isinstance(saved, SavedRequest) or server is None or saved.server == str(Address.read(server))
        if can_be_sent and code in (None, saved.room):
            if go_back(saved, server, full_screen):
                return None
            gone = gone or _why_gone(saved)
    none = f"There is no saved game {f'or tournament with the code {quoted(code)}' if code else 'to resume'}."
    raise Problem(f"{gone or none} Start a game with: noughts play")


def _why_gone(saved: Saved) -> str:
    if isinstance(saved, SavedPlace):
        return (
            f"Your place in tournament {saved.tournament} is gone: the host removed or moved it, "
            "or the tournament was deleted or was too old to keep."
        )
    return f"Your seat in room {saved.room} is gone: it was freed, or the room has ended."


def go_back(saved: Saved, server: str | None, full_screen: bool) -> bool:
    """False if the seat is gone."""
    address = Address.read(server or saved.server)
    if isinstance(saved, SavedSeat):
        visit, saver = Visit(address, full_screen, other_token=saved.other_token), Saver(address, saved.other_token)
        entering = visit.enter(lambda client: client.resume(saved.room, saved.token), saver)
    elif isinstance(saved, SavedPlace):
        entering = tournaments.play(address, saved, full_screen)
    else:
        entering = Visit(address, full_screen).take_seat(saved.entry, saved.token)
    try:
        asyncio.run(entering)
    except Refused as refusal:
        if refusal.code not in _GONE:
            raise
        # Another server knowing nothing of a seat is no reason to throw its token away.
        if server is None:
            records.forget(saved)
        return False
    return True


def _add_this_device(address: Address, code: str, key: str, full_screen: bool) -> None:
    """Nothing is saved or forgotten until the server has taken the key."""
    seats = [each for each in records.everything() if isinstance(each, SavedSeat) and each.room == code]
    same = next((each for each in seats if key in (each.token, each.other_token)), None)
    if same:
        if not go_back(same, str(address), full_screen):
            raise Problem(_OUTDATED.format(code))
        return
    if seats:
        _ask_to_replace(seats, address, code, key)

    async def enter(client: Client) -> None:
        await client.resume(code, key)
        for saved in seats:
            records.forget(saved)

    try:
        asyncio.run(Visit(address, full_screen).enter(enter, Saver(address)))
    except Refused as refusal:
        if refusal.code not in _GONE:
            raise
        if refusal.code != Code.UNKNOWN_ROOM or not tournaments.add_device(address, code, key, full_screen):
            raise Problem(_OUTDATED.format(code)) from None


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


def look_up(seats: list[SavedSeat]) -> dict[SavedSeat, HeldSeat | None]:
    """Those whose servers answer soon. One that is gone is forgotten."""
    found: dict[SavedSeat, HeldSeat | None] = {}

    async def ask(server: str) -> None:
        there = [each for each in seats if each.server == server]
        with suppress(Refused, Unreachable, Unreadable, TimeoutError):
            async with asyncio.timeout(_LOOK_WITHIN):
                held = await held_seats(Address.read(server), [(each.room, each.token) for each in there])
            found.update(zip(there, held, strict=False))

    async def ask_all() -> None:
        await asyncio.gather(*map(ask, {each.server for each in seats}))

    asyncio.run(ask_all())
    for saved in (each for each, held in found.items() if held is None):
        records.forget(saved)
    return found
