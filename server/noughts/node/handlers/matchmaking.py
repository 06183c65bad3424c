"""Quick matches. A node pairs its own seekers in a batch, and leaves only the odd one in the store for others."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial
from random import Random

from noughts.batcher import Batcher, Spawn
from noughts.node.handlers.caller import Caller
from noughts.node.handlers.claims import Claim, Claims
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom, Newcomer
from noughts.node.work_queue import check_deadline
from noughts.protocol.errors import Code, Refused
from noughts.protocol.requests import QuickMatch
from noughts.rooms import seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import new_code
from noughts.store.base import Store

_NO_SEAT = (Code.ROOM_FULL, Code.BAD_TOKEN, Code.UNKNOWN_ROOM, Code.UNREADABLE_ROOM)


@dataclass(frozen=True, slots=True)
class _Seeker:
    caller: Caller
    player: Newcomer
    name: str
    program: bool
    claim: Claim | None


class Matchmaker:
    def __init__(self, rooms: Registry[LiveRoom], store: Store, claims: Claims, spawn: Spawn, rng: Random) -> None:
        self._rooms, self._store, self._claims, self._rng = rooms, store, claims, rng
        self._batcher = Batcher(self._match_batch, spawn)

    async def match(self, caller: Caller, player: Newcomer, request: QuickMatch) -> None:
        """A try fails only when some other seeker has got somewhere, or a dead seek has been cleared away."""
        while not caller.has_gone:
            check_deadline(player.arrived, asyncio.get_running_loop().time())
            claim = await self._claims.read(player.key) if request.token else None
            if claim and claim.room and await _got_seat(self._rooms.get(claim.room).resume(player)):
                return
            result = await self._batcher.submit(_Seeker(caller, player, request.name, request.program, claim))
            if isinstance(result, BaseException):
                raise result
            if result:
                return

    async def match_again(self, caller: Caller, room: LiveRoom, player: Newcomer, request: QuickMatch) -> None:
        """Someone may have begun to wait while this seek was offline or taken. Two seeks never meet by themselves."""
        others = set(await self._store.listed("seek", 2)) - {room.code}
        # The socket may have lost its room during that wait.
        if caller.room is room and not (others and await room.withdraw(player)):
            await self._rooms.get(room.code).resume(player)
        else:
            await self.match(caller, player, request)

    async def _match_batch(self, batch: list[_Seeker]) -> list[bool | BaseException]:
        """For each seeker, whether they have a room now, or what went wrong."""
        # Those who are waiting already come first.
        codes = await self._store.listed("seek", len(batch))
        # Of several tabs that bring one token, one goes ahead, and the rest then find its seat.
        seekers = list({seeker.player.key: seeker for seeker in batch if not seeker.caller.has_gone}.values())
        groups = [[seeker] for seeker in seekers[: len(codes)]]
        tries: list[Awaitable[bool]] = [self._join(code, seeker) for code, seeker in zip(codes, seekers, strict=False)]
        for first in range(len(codes), len(seekers), 2):
            groups.append(seekers[first : first + 2])
            tries.append(self._open(groups[-1]))
        results = await asyncio.gather(*tries, return_exceptions=True)
        by_caller = {seeker.caller: result for group, result in zip(groups, results, strict=True) for seeker in group}
        return [by_caller.get(seeker.caller, False) for seeker in batch]

    async def _join(self, code: str, seeker: _Seeker) -> bool:
        if not await self._claim(code, seeker):
            return False
        if not (seated := await _got_seat(self._rooms.get(code).enter(seeker.player, partial(_seated, seeker)))):
            await self._store.unlist("seek", code)
        return seated

    async def _open(self, seekers: list[_Seeker]) -> bool:
        def make(code: str, at: Moment) -> Room:
            room = seats.seek(code, seekers[0].name, seekers[0].player.key, at, seekers[0].program)
            return seats.join(room, seekers[1].name, seekers[1].player.key, seekers[1].program) if seekers[1:] else room

        code = new_code(self._rng)
        claimed = all(await asyncio.gather(*(self._claim(code, seeker) for seeker in seekers)))
        return claimed and await self._rooms.get(code).open(make, [seeker.player for seeker in seekers])

    async def _claim(self, code: str, seeker: _Seeker) -> bool:
        return seeker.claim is None or await self._claims.move(seeker.claim, code)


async def _got_seat(entering: Awaitable[None]) -> bool:
    try:
        await entering
    except Refused as refusal:
        if refusal.code not in _NO_SEAT:
            raise
        return False
    return True


def _seated(seeker: _Seeker, room: Room) -> Room:
    if not seats.is_seeking(room):
        raise Refused(Code.ROOM_FULL, "Someone else was quicker.")
    return seats.join(room, seeker.name, seeker.player.key, seeker.program)
