"""Quick matches. A node pairs its own seekers in a batch, and leaves only the odd one in the store for others.

Idlers wait in a second index. Two seeks can come to be waiting at once, as when an opponent leaves, or when an idler
has had to wait. So once a second a node looks at its own, and sends `quick_match` again for any that should move.
"""

import asyncio
from collections.abc import Awaitable, Container
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

import msgspec
from msgspec.structs import replace

from noughts.batcher import Batcher, Spawn, together
from noughts.node.core.copy import Kind
from noughts.node.core.jobs import Rule
from noughts.node.core.live import Live
from noughts.node.core.registry import Failed, Registries, Registry
from noughts.node.core.subscribers import Subscribers, Subscription
from noughts.node.fair_queue import GIVE_UP_AFTER, too_busy
from noughts.node.live.room_subscribers import RoomSubscribers
from noughts.node.live.rooms import Rooms
from noughts.node.moderation.blocks import Blocks
from noughts.node.moderation.idlers import Idlers
from noughts.node.quotas import ROOM_BYTES
from noughts.protocol.errors import Code, Missing, Refused
from noughts.protocol.requests import QuickMatch
from noughts.rooms import seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import new_code
from noughts.store.base import Index, Store
from noughts.words import t

_GONE = (Code.UNKNOWN_ROOM, Code.UNREADABLE_ROOM)
# How many of the first seeks in each index are looked at.
_LOOKED_AT = 3
_KEY_FORMAT, _KEY_LASTS_MS = 1, 600_000


class _KeyRecord(msgspec.Struct, frozen=True):
    format: int
    room: str


def _decode_key(data: bytes) -> _KeyRecord:
    with suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(data, type=_KeyRecord)
    return _KeyRecord(_KEY_FORMAT, "")


class IdempotencyKeys:
    """The room to which each quick match's own token has been sent, so that the same request finds the same seat.

    A key's record is stored before its seat is taken, under a name that no room can have.
    """

    def __init__(self, registries: Registries, room_ttl: int) -> None:
        kind = Kind[_KeyRecord]("sent", msgspec.json.encode, _decode_key, lambda _: min(room_ttl, _KEY_LASTS_MS))
        self._records = Registry[_KeyRecord, Subscribers[_KeyRecord]](kind, registries)

    async def room_of(self, key: str) -> str:
        """The code of the room to which a key has been sent, or else empty."""
        held = await self._records.read(f"claim:{key}")
        return held.room if held else ""

    async def send(self, key: str, old_room: str, room: str) -> bool:
        """Sends a key to a room, unless it has been sent elsewhere since it was read, as by a second tab."""
        sent = _KeyRecord(_KEY_FORMAT, room)

        def rule(held: _KeyRecord | None, at: Moment) -> _KeyRecord | None:
            return sent if (held.room if held else "") == old_room else held

        return await self._records.change(f"claim:{key}", "quick_match", rule) is sent


@dataclass(slots=True)
class _Seeker:
    player: Subscription
    request: QuickMatch
    sent_to: str | None
    """The room of its idempotency key. None if the request brought no token."""
    is_idler: bool = False


def resuming(player: Subscription) -> Rule[Room]:
    return lambda room, at: seats.resume(room, player.key)


class _IsBlocked(Refused):
    """A refusal that is never sent: since this seek was listed, its player has been blocked."""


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
        """Seats a player in a quick match. It tries again if another seeker was quicker, or a seek had gone."""
        while not player.peer.has_gone:
            if asyncio.get_running_loop().time() - player.peer.arrived > GIVE_UP_AFTER:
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
        """Moves a seek's player to any other seek that they may take. Another tab may end the seek meanwhile."""
        peer, subscribers = player.peer, live.subscribers

        def withdraw(room: Room, at: Moment) -> Room | None:
            return seats.withdraw(room, player.key)

        def leave_if_closed() -> None:
            if subscribers.shown is None:
                subscribers.remove(peer)

        others = await self._first_seeks()
        own = subscribers.shown
        if own and peer in subscribers.players and any(self._may_take(own, each) for each in others):
            # If an opponent has come, the peer stays in the room. Otherwise it is charged for its next seek.
            with suppress(Missing):
                await self._rooms.change(live.code, "leave", withdraw, peer, lambda *_: ROOM_BYTES, leave_if_closed)
        if not (peer in subscribers.players and await self._resume(live.code, player)):
            await self.match(player, request)

    async def resume(self, code: str, player: Subscription) -> None:
        """Returns a player to their seat. If it was a seek that has been moved meanwhile, they follow it."""
        try:
            await self._rooms.enter(code, "resume", player, resuming(player))
        except Missing:
            moved_to = await self._keys.room_of(player.key)
            if not (moved_to and await self._resume(moved_to, player)):
                raise

    async def merge_seeks(self) -> None:
        """Merges waiting seeks. Of two that may take each other, the later moves, or one that is not listed."""
        others = await self._first_seeks() if self._rooms.seeks() else []
        for subscribers in self._rooms.seeks():
            own = subscribers.shown
            assert own
            is_seen = any(it.code == own.code for it in others)
            if any(
                self._may_take(own, it) and not (is_seen and _age(own) < _age(it) and self._may_take(it, own))
                for it in others
            ):
                subscribers.seek_again()

    async def _first_seeks(self) -> list[Room]:
        indexes: tuple[Index, ...] = ("seek", "behind")
        listed = await together(self._store.listed(index, _LOOKED_AT) for index in indexes)
        return [room for room in await together(self._rooms.read(code) for codes in listed for code in codes) if room]

    def _may_take(self, own: Room, other: Room) -> bool:
        """Whether the player of one seek may take the other."""
        is_a_stranger = own.keys.isdisjoint((*other.keys, *other.spent_keys))
        return is_a_stranger and seats.is_open_to(other, own.waits_behind, self._rooms.clock.now())

    async def _resume(self, code: str, player: Subscription) -> bool:
        try:
            await self._rooms.enter(code, "quick_match", player, resuming(player))
        except Refused as refusal:
            if refusal.code not in (*_GONE, Code.BAD_TOKEN):
                raise
            return False
        return True

    async def _match_batch(self, batch: list[_Seeker]) -> list[bool | BaseException]:
        """Matches seekers, and gives for each whether they have a room now, or what went wrong."""
        codes, behind, idlers, blocked = await asyncio.gather(
            self._store.listed("seek", len(batch) + _LOOKED_AT),
            self._store.listed("behind", len(batch) + _LOOKED_AT),
            self._idlers.addresses(),
            self._blocks.blocked(),
        )
        # Of several tabs that bring one token, one goes ahead, and the rest then find its seat.
        everyone = {seeker.player.key: seeker for seeker in batch if not seeker.player.peer.has_gone}.values()
        for seeker in everyone:
            seeker.is_idler = seeker.player.address in idlers
        groups: list[list[_Seeker]] = []
        tries: list[Awaitable[bool]] = []
        for are_idlers, waiting in ((False, codes), (True, behind)):
            seekers = [each for each in everyone if each.is_idler == are_idlers]
            if len(seekers) == 1:
                groups.append(seekers)
                tries.append(self._join_or_open([*waiting, *codes * are_idlers], seekers[0], blocked))
                continue
            # Those who are waiting already come first.
            for code, seeker in zip(waiting, seekers, strict=False):
                groups.append([seeker])
                tries.append(self._join(code, seeker, blocked))
            for first in range(len(waiting), len(seekers), 2):
                groups.append(group := seekers[first : first + 2])
                tries.append(self._open(group))
        results = await asyncio.gather(*tries, return_exceptions=True)
        by_player = {seeker.player: result for group, result in zip(groups, results, strict=True) for seeker in group}
        return [by_player.get(seeker.player, False) for seeker in batch]

    async def _join_or_open(self, codes: list[str], seeker: _Seeker, blocked: Container[str]) -> bool:
        for code in codes:
            if await self._join(code, seeker, blocked):
                return True
        return await self._open([seeker])

    async def _join(self, code: str, seeker: _Seeker, blocked: Container[str]) -> bool:
        """A seek that was taken has left its index by that very write, so only one that is gone is unlisted here."""
        if not await self._send_key(code, seeker):
            return False
        try:
            await self._rooms.enter(code, "quick_match", seeker.player, partial(_seated, seeker, blocked))
        except _IsBlocked:
            with suppress(Refused):
                await self._rooms.close(code)
        except Refused as refusal:
            if refusal.code == Code.BAD_TOKEN:
                # They have given up a seat in this one. A seek is listed beside it only when its player enters.
                return await self._open([seeker], is_entered=False)
            if refusal.code in _GONE or isinstance(refusal, Failed):
                await self._store.unlist("seek", code)
                await self._store.unlist("behind", code)
            elif refusal.code != Code.ROOM_FULL:
                raise
        else:
            return True
        return False

    async def _open(self, seekers: list[_Seeker], is_entered: bool = True) -> bool:
        """A room for two, or a seek for one. The store takes a new seek only if it has none, so that two still meet."""
        code = new_code(self._rng, self._rooms.clock.is_blocked)
        if not all(await asyncio.gather(*(self._send_key(code, seeker) for seeker in seekers))):
            return False
        players = [seeker.player for seeker in seekers if is_entered]
        made = await self._rooms.create(code, partial(_room_of, seekers), players)
        return made is not None and (is_entered or await self._resume(code, seekers[0].player))

    async def _send_key(self, code: str, seeker: _Seeker) -> bool:
        if seeker.sent_to is None:
            return True
        if is_sent := await self._keys.send(seeker.player.key, seeker.sent_to, code):
            seeker.sent_to = code
        return is_sent


def _age(seek: Room) -> tuple[int, str]:
    return seek.seeking_since, seek.code


def _seated(seeker: _Seeker, blocked: Container[str], room: Room, at: Moment) -> Room:
    if seats.is_seeking(room) and room.first_address in blocked:
        raise _IsBlocked(Code.ROOM_FULL, "")
    if not seats.is_open_to(room, seeker.is_idler, at.now):
        raise Refused(Code.ROOM_FULL, t("Someone else was quicker."))
    return _join(seeker, room)


def _room_of(seekers: list[_Seeker], code: str, at: Moment) -> Room:
    first, *others = seekers
    room = seats.seek(code, first.request.name, first.player.key, at, first.request.program, first.player.address)
    room = replace(room, language=first.player.peer.language.tag)
    return _join(others[0], room) if others else replace(room, waits_behind=first.is_idler)


def _join(seeker: _Seeker, room: Room) -> Room:
    return seats.join(room, seeker.request.name, seeker.player.key, seeker.request.program, seeker.player.address)
