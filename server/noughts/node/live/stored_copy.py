"""A node's copy of one stored value. It is only a guess until a read or a write has verified it."""

import asyncio
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Generic

from noughts.node.live.kind import Kind, Services, Value
from noughts.protocol.errors import Code, Refused
from noughts.store.base import STAMP_LENGTH, Fenced, Stored, StoreDown, Write
from noughts.words import t

NEVER = float("-inf")


class Failed(Refused):
    """The node met a bug of its own in this value, and has dropped it."""

    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, t("The server failed on that request. Try again shortly."))


def stamps(rng: Random) -> Iterator[str]:
    """Counting on from a random start is as unique as a random stamp each time, and cheaper."""
    return map(f"{{:0{STAMP_LENGTH}x}}".format, count(rng.getrandbits(STAMP_LENGTH * 4 - 1)))


class StoredCopy(Generic[Value]):
    def __init__(self, code: str, kind: Kind[Value], services: Services) -> None:
        self.code, self.kind = code, kind
        self.value: Value | None = None
        self.nodes: tuple[str, ...] = ()
        self.due: int | None = None
        """The service time at which this node must catch up."""
        self.in_doubt = False
        """The store failed us, so it may yet take a write that we never saw, or lack one that we owe it."""
        self.was_deleted = False
        """Some node has deleted it, so if it is gone, it neither expired nor was lost."""
        self.has_failed = False
        """After a bug, it neither writes nor takes another value."""
        # By the event loop's time: when the last read or write that was answered was sent, and when it expires.
        self.verified_at = self.expires_at = NEVER
        self._services, self._store, self._clock = services, services.store, services.clock
        self._loop = asyncio.get_running_loop()
        self._stamp: str | None = None
        self._date_offset = 0.0

    async def read(self) -> None:
        sent_at = self._loop.time()
        await self._take(await self._store.read(self.code))
        self.verified_at = sent_at

    async def compare_and_set(self, after: Value | None, node: str) -> bool:
        """Stores `after`, or deletes, if the store still holds this copy. If not, the copy becomes what it holds."""
        if self.has_failed or self._store.fault:
            raise Failed() if self.has_failed else StoreDown(self._store.fault)
        write, sent_at, was_in_doubt = self._write_of(after, node), self._loop.time(), self.in_doubt
        self.in_doubt = True
        outcome = await self._store.write(write)
        self.in_doubt = was_in_doubt and outcome is not None
        if outcome is None:
            self.was_deleted = after is None
            self._set(after, write.record)
            if write.index != write.old_index and {write.index, write.old_index} & {"open", "busy"}:
                self._services.listing_changes += 1
        elif isinstance(outcome, Fenced):
            await self._clock.refresh()
            await self.read()
            return False
        else:
            await self._take(outcome.current)
        self.verified_at = sent_at
        return outcome is None

    def hear(self, stored: Stored | None) -> bool:
        """Takes another node's news, unless it is older than the copy. Raises Refused if it cannot be read."""
        if stored is None:
            # Only a read can show that this is not old news, as the code may have been used again.
            self.was_deleted = True
            return False
        kind, news = self.kind, self.kind.decode(stored.data)
        if newer := self.value is not None and kind.writes(news) > kind.writes(self.value):
            self._set(news, stored)
        return newer

    def has_expired(self) -> bool:
        return not self.was_deleted and self._loop.time() >= self.expires_at - 1

    def _write_of(self, after: Value | None, node: str) -> Write:
        kind, before = self.kind, self.value
        record = None if after is None else Stored(next(self._services.stamps), kind.encode(after), kind.ttl(after))
        index, old_index = None if after is None else kind.index(after), None if before is None else kind.index(before)
        # A node adds only itself to a value, so the copy names every other node that must hear of this.
        others = () if self.nodes == (node,) else [other for other in self.nodes if other != node]
        return Write(node, self.code, self._stamp, record, index, old_index, others)

    async def _take(self, stored: Stored | None) -> None:
        """Takes the store's word, even for an older value: it may have failed over."""
        if stored is None and self.value is not None and not (self.was_deleted or self.has_expired()):
            stored = await self._put_back_if_expired_early()
        if stored and stored.stamp == self._stamp:
            self._set(self.value, stored)
        else:
            was_in_doubt = self.in_doubt and stored is not None
            # Forgotten first, in case the record cannot be read.
            self._set(None, None)
            self.in_doubt, self.verified_at = False, NEVER
            self._set(self.kind.decode(stored.data) if stored else None, stored)
            self.in_doubt = was_in_doubt

    async def _put_back_if_expired_early(self) -> Stored | None:
        """Redis expires records by its machine's date, which can jump. Gives what the store holds afterwards."""
        await self._clock.refresh()
        if self._loop.time() + self._clock.date_offset < self.expires_at + self._date_offset:
            return None
        write = self._write_of(self.value, self._clock.node)
        outcome = await self._store.write(Write(write.by, self.code, None, write.record, write.index))
        if isinstance(outcome, Fenced):
            raise StoreDown("the node's lease has expired")
        return outcome.current if outcome else write.record

    def _set(self, value: Value | None, stored: Stored | None) -> None:
        if self.has_failed:
            raise Failed()
        self.value = value
        if value is None or stored is None:
            self._stamp, self.nodes, self.due = None, (), None
            return
        kind, clock = self.kind, self._clock
        self._stamp, self.nodes, self.due = stored.stamp, kind.nodes(value), kind.next_due(value, clock.node)
        # Someone may have taken the expiry off the record.
        self.expires_at = self._loop.time() + (stored.ttl if stored.ttl >= 0 else kind.ttl(value)) / 1000
        self.was_deleted, self._date_offset = False, clock.date_offset
