"""Looks at a room, and brings it up to date, without entering it."""

import asyncio
from contextlib import suppress

from noughts.node.live.kind import Rule
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.protocol.errors import Code, Refused
from noughts.rooms import decide, record
from noughts.rooms.room import Room


class Peeker:
    def __init__(self, rooms: Registry[LiveRoom]) -> None:
        self.rooms, self._store, self._clock = rooms, rooms.services.store, rooms.services.clock
        self._loop = asyncio.get_running_loop()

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
        return await self.apply("catch_up", room, decide.catch_up)

    async def apply(self, event: str, room: Room, rule: Rule[Room]) -> Room | None:
        """The room after a rule, or None if it has gone. It is held and written only if the rule has work to do."""
        # If the rule has a bug, it meets that again below, where it costs only this room.
        with suppress(Exception):
            if rule(room, self._clock.moment(self._loop.time())) is room:
                return room
        try:
            with self.rooms.hold(room.code) as live:
                await live.change(event, rule, self._loop.time())
                return live.copy.value
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
            return None
