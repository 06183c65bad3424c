"""Finding a game: the list of public rooms, and quick matches. The shelves are hints; the rooms are the truth."""

import asyncio
from contextlib import suppress

from noughts.node.hall import Hall
from noughts.node.shelves import shelf_of
from noughts.node.table import unchanged
from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts.rooms import decide, record
from noughts.rooms.room import Room
from noughts.rooms.view import view
from noughts.store.base import Shelf

MAX_LISTED = 50
# A dead node can leave many entries behind. Each round clears a page of them.
_ROUNDS = 4


async def public_rooms(hall: Hall) -> list[State]:
    """Rooms with a free seat come first."""
    rooms = await _browse(hall, "open", MAX_LISTED)
    if len(rooms) < MAX_LISTED:
        rooms += await _browse(hall, "busy", MAX_LISTED - len(rooms))
    # A room that filled between the two looks is on both lists.
    return list({room.code: view(room, hall.pulse.now()) for room in rooms}.values())


async def longest_waiting(hall: Hall) -> str | None:
    while codes := await hall.store.shelved("seek", 1):
        if await _checked(hall, "seek", codes[0]):
            return codes[0]
    return None


async def _browse(hall: Hall, shelf: Shelf, limit: int) -> list[Room]:
    for _ in range(_ROUNDS):
        codes = await hall.store.shelved(shelf, limit)
        rooms = [room for room in await asyncio.gather(*(_checked(hall, shelf, code) for code in codes)) if room]
        if len(rooms) == len(codes) or len(codes) < limit:
            break
    return rooms


async def _checked(hall: Hall, shelf: Shelf, code: str) -> Room | None:
    """The room, if it belongs on the shelf. If it does not, it is off the shelf afterwards."""
    stored, room = await hall.store.read(code), None
    with suppress(Refused):
        room = record.decode(stored.data) if stored else None
    if room is None:
        await hall.store.unshelve(shelf, code)
        return None
    if shelf_of(room) != shelf or decide.catch_up(room, hall.moment()) is not room:
        table = hall.table(code)
        async with table:
            with suppress(Refused):
                await table.change("presence", unchanged)
            room = table.room
            if shelf == "seek" and shelf_of(room) != shelf:
                await hall.store.unshelve(shelf, code)
    return room if shelf_of(room) == shelf else None
