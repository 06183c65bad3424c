"""A node's copy of one stored value, of any kind. It is only a guess until a read or a write has proved it."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Generic, TypeVar

from noughts.node.live.clock import ServiceClock
from noughts.protocol.errors import Refused
from noughts.rooms.room import Moment
from noughts.store.base import STAMP_LENGTH, Index, Lapsed, Store, Stored, StoreDown, Write

Value = TypeVar("Value")

_NEVER = float("-inf")


@dataclass(frozen=True, slots=True)
class Kind(Generic[Value]):
    """The pure functions that make a type of value storable."""

    encode: Callable[[Value], bytes]
    decode: Callable[[bytes], Value]
    """Raises Refused for a record that cannot be read."""
    missing: Callable[[], Refused]
    ttl: Callable[[Value], int]
    """The ms that a value lasts after its last write."""
    writes: Callable[[Value], int]
    """Goes up with every write."""
    nodes: Callable[[Value], tuple[str, ...]]
    """Those that must hear of a write."""
    index: Callable[[Value], Index | None]
    next_due: Callable[[Value, str], int | None]
    """When the named node must catch up, even if nobody asks."""
    catch_up: Callable[[Value, Moment, Callable[[Value], Value]], Value | None]
    seal: Callable[[Value | None, Value, Moment], Value]


def stamps(rng: Random) -> Iterator[str]:
    """Counting on from a random start is as unique as a random stamp each time, and cheaper."""
    return map(f"{{:0{STAMP_LENGTH}x}}".format, count(rng.getrandbits(STAMP_LENGTH * 4 - 1)))


class StoredCopy(Generic[Value]):
    def __init__(self, code: str, kind: Kind[Value], store: Store, clock: ServiceClock, stamps: Iterator[str]) -> None:
        self.code = code
        self.value: Value | None = None
        self.nodes: tuple[str, ...] = ()
        self.due: int | None = None
        """The service time at which this node must catch up."""
        self.in_doubt = False
        """The store failed us, so it may yet take a write that we never saw, or lack one that we owe it."""
        self.proved_at = _NEVER
        """When the last read or write that was answered was sent, by the event loop's time."""
        self.expires_at = _NEVER
        self._kind, self._store, self._clock, self._stamps = kind, store, clock, stamps
        self._loop = asyncio.get_running_loop()
        self._stamp: str | None = None

    async def read(self) -> None:
        sent_at = self._loop.time()
        self._load(await self._store.read(self.code))
        self.proved_at = sent_at

    async def commit(self, after: Value | None, node: str) -> bool:
        """Stores `after` over this copy, or deletes it. If False, nothing was stored, and the copy is up to date."""
        if self._store.fault:
            raise StoreDown(self._store.fault)
        kind, before, sent_at = self._kind, self.value, self._loop.time()
        record = None if after is None else Stored(next(self._stamps), kind.encode(after), kind.ttl(after))
        index, old_index = None if after is None else kind.index(after), None if before is None else kind.index(before)
        # A node adds only itself to a value, so the copy names every other node that must hear of this.
        others = () if self.nodes == (node,) else [other for other in self.nodes if other != node]
        doubt, self.in_doubt = self.in_doubt, True
        refusal = await self._store.write(Write(node, self.code, self._stamp, record, index, old_index, others))
        self.in_doubt = doubt and refusal is not None
        if isinstance(refusal, Lapsed):
            await self._clock.refresh()
            await self.read()
            return False
        if refusal:
            self._load(refusal.current)
        else:
            self._hold(after, record)
        self.proved_at = sent_at
        return not refusal

    def hear(self, stored: Stored) -> bool:
        """Takes another node's news, unless it is older than the copy. Raises Refused if it cannot be read."""
        kind, news = self._kind, self._kind.decode(stored.data)
        if newer := self.value is not None and kind.writes(news) > kind.writes(self.value):
            self._hold(news, stored)
        return newer

    def has_expired(self) -> bool:
        return self._loop.time() >= self.expires_at - 1

    def doubt(self) -> None:
        self.in_doubt = True

    def _load(self, stored: Stored | None) -> None:
        """Takes the store's word, even for an older value: it may have failed over."""
        if stored and stored.stamp == self._stamp:
            self._hold(self.value, stored)
        else:
            doubt = self.in_doubt and stored is not None
            # Forgotten first, in case the record cannot be read.
            self._hold(None, None)
            self.in_doubt, self.proved_at = False, _NEVER
            self._hold(self._kind.decode(stored.data) if stored else None, stored)
            self.in_doubt = doubt

    def _hold(self, value: Value | None, stored: Stored | None) -> None:
        self.value, self._stamp = value, stored.stamp if stored else None
        if value is None:
            self.nodes, self.due = (), None
        else:
            self.nodes, self.due = self._kind.nodes(value), self._kind.next_due(value, self._clock.node)
        if stored and value is not None:
            # Someone may have taken the expiry off the record.
            self.expires_at = self._loop.time() + (stored.ttl if stored.ttl >= 0 else self._kind.ttl(value)) / 1000
