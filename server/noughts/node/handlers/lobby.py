"""Looking at rooms without entering them: the public ones, and one's own.

The store's indexes are hints; the rooms are the truth.
"""

import asyncio
from contextlib import suppress

from noughts.batcher import Batcher
from noughts.node.live.kind import Services
from noughts.node.live.room import index_of
from noughts.node.live.room_access import RoomAccess
from noughts.node.live.stored_copy import Failed
from noughts.protocol.encoding import encode
from noughts.protocol.invitations import is_code
from noughts.protocol.replies import HeldSeat, Rooms, Seats
from noughts.protocol.requests import SeatToken
from noughts.rooms.room import Room
from noughts.rooms.secrets import key_of
from noughts.store.base import Index

MAX_LISTED = 50
_GOOD_FOR = 1.0
# A dead node can leave many entries behind. Each round clears a page of them.
_ROUNDS = 4


class Lobby:
    """One listing serves all who ask for a second, or until this node itself changes what is listed."""

    def __init__(self, access: RoomAccess, services: Services) -> None:
        self._access, self._services, self._store, self._clock = access, services, services.store, services.clock
        self._loop = asyncio.get_running_loop()
        self._batcher = Batcher(self._list_for, services.spawn)
        self._body, self._good_until, self._changes_seen = b"", 0.0, -1

    async def listing(self) -> bytes:
        """The `rooms` frame. Rooms with a free seat come first, and finished games last."""
        if not self._services.settings.strangers:
            return encode(Rooms([], strangers=False))
        changes = self._services.listing_changes
        return self._body if self._covers(changes) else await self._batcher.submit(changes)

    async def seats(self, wanted: list[SeatToken]) -> Seats:
        return Seats(await asyncio.gather(*map(self._seat, wanted)), self._clock.now())

    async def _seat(self, wanted: SeatToken) -> HeldSeat | None:
        """A wrong token is told no more than a wrong code, so this is no way to find rooms."""
        key = key_of(wanted.token)
        room = await self._access.read(wanted.room) if is_code(wanted.room) else None
        # A room that has met a bug is shown as it was stored. None would say that the seat is gone.
        with suppress(Failed):
            room = await self._access.caught_up(room) if room and room.mark_of(key) else None
        mark = room.mark_of(key) if room else None
        return HeldSeat(room.index_of(mark), self._access.view(room)) if room and mark else None

    def _covers(self, changes: int) -> bool:
        return changes <= self._changes_seen and self._loop.time() < self._good_until and not self._store.fault

    async def _list_for(self, askers: list[int]) -> list[bytes]:
        if not self._covers(askers[-1]):
            changes = self._services.listing_changes
            rooms = await self._browse("open", MAX_LISTED)
            if len(rooms) < MAX_LISTED:
                rooms += await self._browse("busy", MAX_LISTED - len(rooms))
            rooms.sort(key=lambda room: room.result is not None)
            # A room that filled between the two looks is on both lists.
            self._body = encode(Rooms(self._access.views({room.code: room for room in rooms}.values())))
            self._good_until, self._changes_seen = self._loop.time() + _GOOD_FOR, changes
        return [self._body] * len(askers)

    async def _browse(self, index: Index, limit: int) -> list[Room]:
        for _ in range(_ROUNDS):
            codes = await self._store.listed(index, limit)
            rooms = [room for room in await asyncio.gather(*(self._checked(index, code) for code in codes)) if room]
            if len(rooms) == len(codes) or len(codes) < limit:
                break
        return rooms

    async def _checked(self, index: Index, code: str) -> Room | None:
        """The room, if it belongs in the index. One that is gone is taken out, and any other left with its write."""
        # A room that has met a bug is left out, and the rest are still listed.
        with suppress(Failed):
            if room := await self._access.read(code):
                room = await self._access.caught_up(room)
                return room if room and index_of(room) == index else None
            await self._store.unlist(index, code)
        return None
