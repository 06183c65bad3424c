"""Quick matches. A node pairs its own seekers in a batch, and leaves only the odd one in the store for others.

An address that has lately failed to move waits in a second index, behind everyone else.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

import msgspec
from msgspec.structs import replace

from noughts.batcher import Batcher, Spawn
from noughts.node.core.copy import Kind
from noughts.node.core.jobs import Rule
from noughts.node.core.live import Live
from noughts.node.core.registry import Failed, Registries, Registry
from noughts.node.core.subscribers import Subscribers, Subscription
from noughts.node.fair_queue import DEADLINE, too_busy
from noughts.node.live.room_subscribers import RoomSubscribers
from noughts.node.live.rooms import Rooms
from noughts.node.moderation.blocks import Blocks
from noughts.node.moderation.idlers import Conduct, Idlers
from noughts.node.quotas import ROOM_BYTES
from noughts.protocol.errors import Code, Refused
from noughts.protocol.requests import QuickMatch
from noughts.rooms import seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import new_code
from noughts.store.base import Index, Store
from noughts.words import t

_GONE = (Code.UNKNOWN_ROOM, Code.UNREADABLE_ROOM)
# How many of the seeks that wait behind are tried.
_TRIED_BEHIND = 5
_KEY_FORMAT, _KEY_LASTS_MS = 1, 600_000


class _Sent(msgspec.Struct, frozen=True):
    """The room to which a quick match's token was sent."""

    format: int
    room: str


def _decode_sent(data: bytes) -> _Sent:
    with suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(data, type=_Sent)
    return _Sent(_KEY_FORMAT, "")


class IdempotencyKeys:
    """A quick match's own token is its idempotency key, so that the same request again finds the same seat.

    Its record is stored before the seat is taken, under a name that no room can have.
    """

    def __init__(self, registries: Registries, room_ttl: int) -> None:
        kind = Kind[_Sent]("sent", msgspec.json.encode, _decode_sent, lambda sent: min(room_ttl, _KEY_LASTS_MS))
        self._records, self._store = Registry[_Sent, Subscribers[_Sent]](kind, registries), registries.committer.store

    async def room_of(self, key: str) -> str:
        """Empty if the key has been sent to none."""
        stored = await self._store.read(f"claim:{key}")
        return _decode_sent(stored.data).room if stored else ""

    async def send(self, key: str, old_room: str, room: str) -> bool:
        """False if the key has been sent elsewhere since it was read, as when a second tab is asking too."""
        sent = _Sent(_KEY_FORMAT, room)

        def rule(held: _Sent | None, at: Moment) -> _Sent | None:
            return sent if (held.room if held else "") == old_room else held

        return await self._records.change(f"claim:{key}", "quick_match", rule) is sent


@dataclass(slots=True)
class _Seeker:
    player: Subscription
    request: QuickMatch
    sent_to: str | None
    """The room of its idempotency key. None if the request brought no token."""


def resuming(player: Subscription) -> Rule[Room]:
    return lambda room, at: seats.resume(room, player.key)


class _Misfiled(Refused):
    """Never sent: since this seek was listed, its player has been blocked or has failed to move."""


class Matchmaker:
    def __init__(
        self,
        rooms: Rooms,
        store: Store,
        keys: IdempotencyKeys,
        blocks: Blocks,
        idlers: Idlers,
        spawn: Spawn,
        rng: Random,
    ) -> None:
        self._rooms, self._store, self._keys, self._blocks, self._idlers = rooms, store, keys, blocks, idlers
        self._batcher, self._rng = Batcher(self._match_batch, spawn), rng

    async def match(self, player: Subscription, request: QuickMatch) -> None:
        """A try fails only when some other seeker has got somewhere, or a dead seek has been cleared away."""
        while not player.peer.has_gone:
            if asyncio.get_running_loop().time() - player.peer.arrived > DEADLINE:
                raise too_busy()
            sent_to = await self._keys.room_of(player.key) if request.token else None
            if sent_to and await self._resume(sent_to, player):
                return
            result = await self._batcher.submit(_Seeker(player, request, sent_to))
            if isinstance(result, BaseException):
                raise result
            if result:
                return

    async def match_again(self, live: Live[Room, RoomSubscribers], player: Subscription, request: QuickMatch) -> None:
        """Two seeks never meet by themselves, so this one gives way to any other. Another tab may end it meanwhile."""
        peer, subscribers = player.peer, live.subscribers
        alone = [] if subscribers.shown and subscribers.shown.waits_behind else [live.code]

        def withdraw(room: Room, at: Moment) -> Room | None:
            return seats.withdraw(room, player.key)

        def leave_if_closed() -> None:
            if subscribers.shown is None:
                subscribers.remove(peer)

        if await self._store.listed("seek", 2) != alone and peer in subscribers.players:
            try:
                # If an opponent has come, the peer stays in the room. Otherwise it is charged for its next seek.
                await self._rooms.change(live.code, "leave", withdraw, peer, lambda *_: ROOM_BYTES, leave_if_closed)
            except Refused as refusal:
                if refusal.code != Code.UNKNOWN_ROOM:
                    raise
        if not (peer in subscribers.players and await self._resume(live.code, player)):
            await self.match(player, request)

    async def _resume(self, code: str, player: Subscription) -> bool:
        try:
            await self._rooms.enter(code, "quick_match", player, resuming(player))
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
            self._idlers.stored.read(),
            self._blocks.blocked(),
        )
        conduct = Conduct(no_shows, blocked)
        # Of several tabs that bring one token, one goes ahead, and the rest then find its seat.
        everyone = {seeker.player.key: seeker for seeker in batch if not seeker.player.peer.has_gone}.values()
        seekers = [seeker for seeker in everyone if seeker.player.address not in conduct.idlers]
        # Those who are waiting already come first.
        groups = [[seeker] for seeker in seekers[: len(codes)]]
        tries: list[Awaitable[bool]] = [
            self._join("seek", code, seeker, conduct) for code, seeker in zip(codes, seekers, strict=False)
        ]
        for first in range(len(codes), len(seekers), 2):
            groups.append(group := seekers[first : first + 2])
            is_alone = len(group) == 1
            tries.append(self._join_or_seek([], behind, group[0], conduct) if is_alone else self._open(group, conduct))
        for idler in [seeker for seeker in everyone if seeker.player.address in conduct.idlers]:
            groups.append([idler])
            tries.append(self._join_or_seek(codes[len(seekers) :][:1], behind, idler, conduct))
        results = await asyncio.gather(*tries, return_exceptions=True)
        by_player = {seeker.player: result for group, result in zip(groups, results, strict=True) for seeker in group}
        return [by_player.get(seeker.player, False) for seeker in batch]

    async def _join_or_seek(self, codes: list[str], behind: list[str], seeker: _Seeker, conduct: Conduct) -> bool:
        candidates: dict[Index, list[str]] = {"seek": codes, "behind": behind}
        for index, listed in candidates.items():
            for code in listed:
                if await self._join(index, code, seeker, conduct):
                    return True
        return await self._open([seeker], conduct)

    async def _join(self, index: Index, code: str, seeker: _Seeker, conduct: Conduct) -> bool:
        """A seek that was taken has left the index by that very write, so only one that is gone is unlisted here."""
        if not await self._send_key(code, seeker):
            return False
        try:
            try:
                await self._rooms.enter(code, "quick_match", seeker.player, partial(_seated, seeker, conduct))
            except _Misfiled:
                await self._refile(code, conduct)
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

    async def _refile(self, code: str, conduct: Conduct) -> None:
        room = await self._rooms.change(code, "quick_match", lambda it, at: conduct.refiled(it))
        if room and seats.is_seeking(room) and conduct.is_blocked(room):
            await self._rooms.close(code)

    async def _open(self, seekers: list[_Seeker], conduct: Conduct, entered: bool = True) -> bool:
        """A room for two, or a seek for one. The store refuses a new seek while its first index has one."""
        code = new_code(self._rng, self._rooms.clock.is_blocked)
        if not all(await asyncio.gather(*(self._send_key(code, seeker) for seeker in seekers))):
            return False
        players = [seeker.player for seeker in seekers if entered]
        made = await self._rooms.create(code, partial(_room_of, seekers, conduct), players)
        return made is not None and (entered or await self._resume(code, seekers[0].player))

    async def _send_key(self, code: str, seeker: _Seeker) -> bool:
        if seeker.sent_to is None:
            return True
        if is_sent := await self._keys.send(seeker.player.key, seeker.sent_to, code):
            seeker.sent_to = code
        return is_sent


def _seated(seeker: _Seeker, conduct: Conduct, room: Room, at: Moment) -> Room:
    if not seats.is_seeking(room):
        raise Refused(Code.ROOM_FULL, t("Someone else was quicker."))
    if conduct.is_blocked(room) or conduct.refiled(room) is not room:
        raise _Misfiled(Code.ROOM_FULL, "")
    if not conduct.may_join(room, seeker.player.address, at.now):
        raise Refused(Code.ROOM_FULL, t("Someone else was quicker."))
    return _join(seeker, room)


def _room_of(seekers: list[_Seeker], conduct: Conduct, code: str, at: Moment) -> Room:
    first, *others = seekers
    room = seats.seek(code, first.request.name, first.player.key, at, first.request.program, first.player.address)
    room = replace(room, language=first.player.peer.language.tag)
    return _join(others[0], room) if others else replace(room, waits_behind=first.player.address in conduct.idlers)


def _join(seeker: _Seeker, room: Room) -> Room:
    return seats.join(room, seeker.request.name, seeker.player.key, seeker.request.program, seeker.player.address)
