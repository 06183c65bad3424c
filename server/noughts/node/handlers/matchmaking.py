"""Quick matches. A node pairs its own seekers in a batch, and leaves only the odd one in the store for others."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial
from random import Random

from noughts.batcher import Batcher, Spawn
from noughts.node.handlers.caller import Caller
from noughts.node.live.registry import Registry
from noughts.node.live.room import Newcomer
from noughts.node.work_queue import check_deadline
from noughts.protocol.errors import Code, Refused
from noughts.rooms import seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import new_code
from noughts.store.base import Store

_NO_SEEK = (Code.ROOM_FULL, Code.UNKNOWN_ROOM, Code.UNREADABLE_ROOM)


@dataclass(frozen=True, slots=True)
class _Seeker:
    caller: Caller
    player: Newcomer
    name: str


class Matchmaker:
    def __init__(self, rooms: Registry, store: Store, spawn: Spawn, rng: Random) -> None:
        self._rooms, self._store, self._rng = rooms, store, rng
        self._batcher = Batcher(self._match_batch, spawn)

    async def match(self, caller: Caller, player: Newcomer, name: str) -> None:
        """A try fails only when some other seeker has got somewhere, or a dead seek has been cleared away."""
        while not caller.has_gone:
            check_deadline(player.arrived, asyncio.get_running_loop().time())
            result = await self._batcher.submit(_Seeker(caller, player, name))
            if isinstance(result, BaseException):
                raise result
            if result:
                return

    async def _match_batch(self, batch: list[_Seeker]) -> list[bool | BaseException]:
        """For each seeker, whether they have a room now, or what went wrong."""
        # Those who are waiting already come first.
        codes = await self._store.listed("seek", len(batch))
        seekers = [seeker for seeker in batch if not seeker.caller.has_gone]
        groups = [[seeker] for seeker in seekers[: len(codes)]]
        tries: list[Awaitable[bool]] = [self._join(code, seeker) for code, seeker in zip(codes, seekers, strict=False)]
        for first in range(len(codes), len(seekers), 2):
            groups.append(seekers[first : first + 2])
            tries.append(self._open(groups[-1]))
        results = await asyncio.gather(*tries, return_exceptions=True)
        by_caller = {seeker.caller: result for group, result in zip(groups, results, strict=True) for seeker in group}
        return [by_caller.get(seeker.caller, False) for seeker in batch]

    async def _join(self, code: str, seeker: _Seeker) -> bool:
        try:
            await self._rooms.room(code).enter(seeker.player, partial(_seated, seeker))
        except Refused as refusal:
            if refusal.code not in _NO_SEEK:
                raise
            await self._store.unlist("seek", code)
            return False
        return True

    async def _open(self, seekers: list[_Seeker]) -> bool:
        def make(code: str, at: Moment) -> Room:
            room = seats.seek(code, seekers[0].name, seekers[0].player.key, at)
            return seats.join(room, seekers[1].name, seekers[1].player.key) if seekers[1:] else room

        return await self._rooms.room(new_code(self._rng)).open(make, [seeker.player for seeker in seekers])


def _seated(seeker: _Seeker, room: Room) -> Room:
    if not seats.is_seeking(room):
        raise Refused(Code.ROOM_FULL, "Someone else was quicker.")
    return seats.join(room, seeker.name, seeker.player.key)
