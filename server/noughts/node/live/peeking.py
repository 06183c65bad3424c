"""Looks at a room without entering it."""

import asyncio
from contextlib import suppress

from noughts.node.live.clock import ServiceClock
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.protocol.errors import Code, Refused
from noughts.rooms import decide, record
from noughts.rooms.room import Room
from noughts.store.base import Store


class Peeker:
    def __init__(self, rooms: Registry[LiveRoom], store: Store, clock: ServiceClock) -> None:
        self._rooms, self._store, self._clock = rooms, store, clock

    async def read(self, code: str) -> Room | None:
        """None if there is no room there that can be read."""
        stored = await self._store.read(code)
        with suppress(Refused):
            return record.decode(stored.data) if stored else None
        return None

    async def caught_up(self, room: Room) -> Room | None:
        """Nobody may have been there to store a deadline that has passed, or a node that has died."""
        if not self._clock.knows(room.nodes):
            await self._clock.refresh()
        now = asyncio.get_running_loop().time()
        if decide.catch_up(room, self._clock.moment(now)) is room:
            return room
        try:
            return await self._rooms.get(room.code).catch_up(now)
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
            return None
