"""Quick matches. A node pairs its own seekers in a batch, and leaves only the odd one in the store for others.

An address that has lately failed to move waits in a second index, behind everyone else.
"""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial
from random import Random

from msgspec.structs import replace

from noughts.batcher import Batcher
from noughts.node.handlers.claims import Claim, Claims
from noughts.node.live.audience import Entry
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.node.live.stored_copy import Failed
from noughts.node.moderation.conduct import Conduct
from noughts.node.moderation.moderation import Moderation
from noughts.node.shares import ROOM_BYTES
from noughts.node.work_queue import check_deadline
from noughts.protocol.errors import Code, Refused
from noughts.protocol.requests import QuickMatch
from noughts.rooms import seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import new_code
from noughts.store.base import Index
from noughts.words import t

_GONE = (Code.UNKNOWN_ROOM, Code.UNREADABLE_ROOM)
# How many of the seeks that wait behind are tried.
_TRIED_BEHIND = 5


@dataclass(slots=True)
class _Seeker:
    entry: Entry
    request: QuickMatch
    claim: Claim | None


class _Misfiled(Refused):
    """Never sent: since this seek was listed, its player has been blocked or has failed to move."""


class Matchmaker:
    def __init__(self, rooms: Registry[LiveRoom], claims: Claims, moderation: Moderation, rng: Random) -> None:
        self._rooms, self._store, self._clock = rooms, rooms.services.store, rooms.services.clock
        self._claims, self._moderation, self._rng = claims, moderation, rng
        self._batcher = Batcher(self._match_batch, rooms.services.spawn)

    async def match(self, entry: Entry, request: QuickMatch) -> None:
        """A try fails only when some other seeker has got somewhere, or a dead seek has been cleared away."""
        while not entry.peer.has_gone:
            check_deadline(entry.peer.arrived, asyncio.get_running_loop().time())
            claim = await self._claims.read(entry.key) if request.token else None
            if claim and claim.room and await self._resume(claim.room, entry):
                return
            result = await self._batcher.submit(_Seeker(entry, request, claim))
            if isinstance(result, BaseException):
                raise result
            if result:
                return

    async def match_again(self, room: LiveRoom, entry: Entry, request: QuickMatch) -> None:
        """Two seeks never meet by themselves, so this one gives way to any other. Another tab may end it meanwhile."""
        alone = [] if room.copy.value and room.copy.value.waits_behind else [room.code]
        if await self._store.listed("seek", 2) != alone and entry.peer in room.audience.players:
            if room.copy.value and seats.is_seeking(room.copy.value):
                entry.peer.share.pay(ROOM_BYTES)
            await room.withdraw(entry)
        if not (entry.peer in room.audience.players and await self._resume(room.code, entry)):
            await self.match(entry, request)

    async def _resume(self, code: str, entry: Entry) -> bool:
        try:
            with self._rooms.hold(code) as room:
                await room.resume(entry, "quick_match")
        except Refused as refusal:
            if refusal.code not in (*_GONE, Code.BAD_TOKEN):
                raise
            return False
        return True

    async def _match_batch(self, batch: list[_Seeker]) -> list[bool | BaseException]:
        """For each seeker, whether they have a room now, or what went wrong."""
        codes, behind, no_shows, blocked = await asyncio.gather(
            self._store.listed("seek", len(batch)),
            self._store.listed("behind", _TRIED_BEHIND),
            self._moderation.idlers.stored.read(),
            self._moderation.blocks.blocked(),
        )
        conduct = Conduct(no_shows, blocked)
        # Of several tabs that bring one token, one goes ahead, and the rest then find its seat.
        everyone = {seeker.entry.key: seeker for seeker in batch if not seeker.entry.peer.has_gone}.values()
        seekers = [seeker for seeker in everyone if seeker.entry.address not in conduct.idlers]
        # Those who are waiting already come first.
        groups = [[seeker] for seeker in seekers[: len(codes)]]
        tries: list[Awaitable[bool]] = [
            self._join("seek", code, seeker, conduct) for code, seeker in zip(codes, seekers, strict=False)
        ]
        for first in range(len(codes), len(seekers), 2):
            groups.append(group := seekers[first : first + 2])
            is_alone = len(group) == 1
            tries.append(self._join_or_seek([], behind, group[0], conduct) if is_alone else self._open(group, conduct))
        for idler in [seeker for seeker in everyone if seeker.entry.address in conduct.idlers]:
            groups.append([idler])
            tries.append(self._join_or_seek(codes[len(seekers) :][:1], behind, idler, conduct))
        results = await asyncio.gather(*tries, return_exceptions=True)
        by_entry = {seeker.entry: result for group, result in zip(groups, results, strict=True) for seeker in group}
        return [by_entry.get(seeker.entry, False) for seeker in batch]

    async def _join_or_seek(self, codes: list[str], behind: list[str], seeker: _Seeker, conduct: Conduct) -> bool:
        candidates: dict[Index, list[str]] = {"seek": codes, "behind": behind}
        for index, listed in candidates.items():
            for code in listed:
                if await self._join(index, code, seeker, conduct):
                    return True
        return await self._open([seeker], conduct)

    async def _join(self, index: Index, code: str, seeker: _Seeker, conduct: Conduct) -> bool:
        """A seek that was taken has left the index by that very write, so only one that is gone is unlisted here."""
        if not await self._claim(code, seeker):
            return False
        try:
            with self._rooms.hold(code) as room:
                try:
                    await room.admit("quick_match", seeker.entry, partial(self._seated, seeker, conduct))
                except _Misfiled:
                    await self._refile(room, conduct, seeker.entry.peer.arrived)
                    return False
        except Refused as refusal:
            if refusal.code == Code.BAD_TOKEN:
                # They have given up a seat in this one. A seek is listed, second, only when its player enters.
                return await self._open([seeker], conduct, entered=False)
            if refusal.code in _GONE or isinstance(refusal, Failed):
                await self._store.unlist(index, code)
            elif refusal.code != Code.ROOM_FULL:
                raise
            return False
        return True

    @staticmethod
    async def _refile(room: LiveRoom, conduct: Conduct, arrived: float) -> None:
        if room.copy.value and conduct.is_blocked(room.copy.value):
            await room.close()
        else:
            await room.change("quick_match", lambda it, at: conduct.refiled(it), arrived)

    def _seated(self, seeker: _Seeker, conduct: Conduct, room: Room) -> Room:
        if not seats.is_seeking(room):
            raise Refused(Code.ROOM_FULL, t("Someone else was quicker."))
        if conduct.is_blocked(room) or conduct.refiled(room) is not room:
            raise _Misfiled(Code.ROOM_FULL, "")
        if not conduct.may_join(room, seeker.entry.address, self._clock.now()):
            raise Refused(Code.ROOM_FULL, t("Someone else was quicker."))
        return _join(seeker, room)

    async def _open(self, seekers: list[_Seeker], conduct: Conduct, entered: bool = True) -> bool:
        """A room for two, or a seek for one. The store refuses a new seek while its first index has one."""
        code = new_code(self._rng)
        if not all(await asyncio.gather(*(self._claim(code, seeker) for seeker in seekers))):
            return False
        with self._rooms.hold(code) as room:
            entries = [seeker.entry for seeker in seekers if entered]
            made = await room.create(partial(_room_of, seekers, conduct), entries)
        return made and (entered or await self._resume(code, seekers[0].entry))

    async def _claim(self, code: str, seeker: _Seeker) -> bool:
        if seeker.claim is None:
            return True
        seeker.claim = await self._claims.move(seeker.claim, code)
        return seeker.claim is not None


def _room_of(seekers: list[_Seeker], conduct: Conduct, code: str, at: Moment) -> Room:
    first, *others = seekers
    room = seats.seek(code, first.request.name, first.entry.key, at, first.request.program, first.entry.address)
    room = replace(room, language=first.entry.peer.language.tag)
    return _join(others[0], room) if others else replace(room, waits_behind=first.entry.address in conduct.idlers)


def _join(seeker: _Seeker, room: Room) -> Room:
    return seats.join(room, seeker.request.name, seeker.entry.key, seeker.request.program, seeker.entry.address)
