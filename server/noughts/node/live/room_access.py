"""Reads and changes a room from outside, as the lobby and a tournament do. A bug that it meets costs only that room."""

import asyncio
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from typing import TypeVar

from noughts.node.live.kind import Rule
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import State
from noughts.rooms import decide, record
from noughts.rooms.room import Room
from noughts.rooms.view import view

T = TypeVar("T")


def _readable(data: bytes) -> Room | None:
    with suppress(Refused):
        return record.decode(data)
    return None


class RoomAccess:
    def __init__(self, rooms: Registry[LiveRoom]) -> None:
        self.rooms, self._store, self._clock = rooms, rooms.services.store, rooms.services.clock
        self._loop = asyncio.get_running_loop()

    async def read(self, code: str) -> Room | None:
        """None if there is no room there that can be read. Raises Failed."""
        stored = await self._store.read(code)
        return self.rooms.contain(code, lambda: _readable(stored.data)) if stored else None

    def view(self, room: Room) -> State:
        return self.rooms.contain(room.code, lambda: view(room, self._clock.now()))

    def views(self, rooms: Iterable[Room]) -> list[State]:
        """Of all but those that meet a bug."""
        states = []
        for room in rooms:
            with suppress(Refused):
                states.append(self.view(room))
        return states

    async def caught_up(self, room: Room) -> Room | None:
        """Nobody may have been there to store a deadline that has passed, or a node that has died."""
        if not self._clock.knows(room.nodes):
            await self._clock.refresh()
        if not room.is_timed and self._clock.working.issuperset(room.nodes):
            return room
        return await self.apply("catch_up", room, decide.catch_up)

    async def apply(self, event: str, room: Room, rule: Rule[Room]) -> Room | None:
        """The room after a rule, or None if it has gone. It is held and written only if the rule has work to do."""
        if self.rooms.contain(room.code, lambda: rule(room, self._clock.moment(self._loop.time()))) is room:
            return room
        try:
            with self.rooms.hold(room.code) as live:
                await live.change(event, rule, self._loop.time())
                return live.copy.value
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
            return None


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Started together, they share a round trip. None is left running when one fails."""
    results: list[T] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
