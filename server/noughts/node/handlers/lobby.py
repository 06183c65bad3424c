"""The list of public rooms. The store's indexes are hints; the rooms are the truth."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from noughts.batcher import Batcher, Spawn
from noughts.node.live.clock import ServiceClock
from noughts.node.live.registry import Registry
from noughts.node.live.room import index_of
from noughts.protocol.encoding import encode
from noughts.protocol.errors import Refused
from noughts.protocol.replies import Rooms
from noughts.rooms import decide, record
from noughts.rooms.room import Room
from noughts.rooms.view import view
from noughts.store.base import Index, Store

MAX_LISTED = 50
_GOOD_FOR = 1.0
# A dead node can leave many entries behind. Each round clears a page of them.
_ROUNDS = 4


class Lobby:
    """One listing serves all who ask for a second, or until this node itself changes what is listed."""

    def __init__(
        self, rooms: Registry, store: Store, clock: ServiceClock, spawn: Spawn, own_changes: Callable[[], int]
    ) -> None:
        self._rooms, self._store, self._clock, self._own_changes = rooms, store, clock, own_changes
        self._loop = asyncio.get_running_loop()
        self._batcher = Batcher(self._list_for, spawn)
        self._body, self._good_until, self._changes_seen = b"", 0.0, -1

    async def listing(self) -> bytes:
        """The `rooms` frame. Rooms with a free seat come first."""
        changes = self._own_changes()
        return self._body if self._covers(changes) else await self._batcher.submit(changes)

    def _covers(self, changes: int) -> bool:
        return changes <= self._changes_seen and self._loop.time() < self._good_until and not self._store.fault

    async def _list_for(self, askers: list[int]) -> list[bytes]:
        if not self._covers(askers[-1]):
            changes = self._own_changes()
            rooms = await self._browse("open", MAX_LISTED)
            if len(rooms) < MAX_LISTED:
                rooms += await self._browse("busy", MAX_LISTED - len(rooms))
            # A room that filled between the two looks is on both lists.
            states = {room.code: view(room, self._clock.now()) for room in rooms}
            self._body = encode(Rooms(list(states.values())))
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
        """The room, if it belongs in the index. If it does not, it is out of the index afterwards."""
        stored, room = await self._store.read(code), None
        with suppress(Refused):
            room = record.decode(stored.data) if stored else None
        if room is None:
            await self._store.unlist(index, code)
            return None
        if not self._clock.knows(room.nodes):
            await self._clock.refresh()
        now = self._loop.time()
        if decide.catch_up(room, self._clock.moment(now)) is not room:
            try:
                room = await self._rooms.room(code).catch_up(now)
            except Refused:
                return None
        return room if room and index_of(room) == index else None
