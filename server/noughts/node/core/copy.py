"""A node's copy of one stored value. It changes only on the store's word, and is a guess until the next commit."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Generic, TypeVar

from noughts.node.core.clock import ServiceClock
from noughts.protocol.errors import Refused
from noughts.rooms.room import Moment
from noughts.store.base import STAMP_LENGTH, Check, Conflict, Index, Stored, Verified, Write

Value = TypeVar("Value")


@dataclass(frozen=True)
class Kind(Generic[Value]):
    """All that differs between storing one kind of value and another. The defaults suit a plain record."""

    name: str
    encode: Callable[[Value], bytes]
    decode: Callable[[bytes], Value]
    """Raises Refused for a record that cannot be read."""
    ttl: Callable[[Value], int]
    """The ms that a value lasts after the last job that renews it."""
    missing: Callable[[], Refused] | None = None
    """The refusal for a code that has no value. Without one, a rule is given None."""
    writes: Callable[[Value], int] = lambda value: 0
    """A count that goes up with every write, and so orders other nodes' updates."""
    nodes: Callable[[Value], tuple[str, ...]] = lambda value: ()
    """The nodes that have subscribers in it."""
    index: Callable[[Value], Index | None] = lambda value: None
    next_due: Callable[[Value, str], int | None] = lambda value, node: None
    """The service time at which the named node must catch up, even if nobody asks."""
    catch_up: Callable[[Value, Moment, Callable[[Value], Value]], Value | None] = lambda value, at, present: value
    """What time has done to it. The last argument declares this node's presence."""
    finalize: Callable[[Value | None, Value, Moment], Value] = lambda before, after, at: after
    """Gives a changed value its version and its deadlines."""
    results: Callable[[Value | None, Value], Sequence[str]] = lambda before, after: ()
    """The records that the store is to add in the same commit as a change."""


def stamps(rng: Random) -> Iterator[str]:
    """Unique stamps. Counting on from a random start is as safe as a random stamp each time, and cheaper."""
    lowest = 10 ** (STAMP_LENGTH - 1)
    return map(str, count(rng.randrange(lowest, 9 * lowest)))


def _all_but(node: str, nodes: tuple[str, ...]) -> list[str]:
    return [other for other in nodes if other != node]


class Copy(Generic[Value]):
    def __init__(self, code: str, kind: Kind[Value], clock: ServiceClock) -> None:
        self._code, self._kind, self._clock, self._loop = code, kind, clock, asyncio.get_running_loop()
        self.value: Value | None = None
        self.nodes: tuple[str, ...] = ()
        self.due: int | None = None
        self.in_doubt = False
        """Whether a write went unanswered or unsent, so that the store may differ from this copy."""
        self.was_deleted = False
        """Whether some node has deleted the value, so that if it is gone, it neither expired nor was lost."""
        self.expires_at = -math.inf
        """The time at which the value expires, by the event loop's clock."""
        self.beats_sent = 0
        """How many heartbeats had been sent when the value came from the store."""
        self._stamp: str | None = None
        self._index: Index | None = None
        self._date_offset = 0.0

    def change_to(self, after: Value | None, stamps: Iterator[str], renews: bool) -> Write | Check:
        """The change for the store. A copy in doubt is written even unchanged, so a lost write cannot land late."""
        if after is self.value and not (self.in_doubt and after is not None):
            return Check(self._code, self._stamp)
        # A node adds only itself to a value, so the copy names every other node that must receive this.
        kind, node = self._kind, self._clock.node
        others = () if self.nodes in ((node,), ()) else _all_but(node, self.nodes)
        if after is None:
            return Write(self._code, self._stamp, None, None, self._index, others)
        record = Stored(next(stamps), kind.encode(after), kind.ttl(after))
        return Write(
            self._code,
            self._stamp,
            record,
            kind.index(after),
            self._index,
            others,
            not renews,
            kind.results(self.value, after),
        )

    def written(self, after: Value | None, write: Write) -> None:
        expires_at = self.expires_at
        self._set(after, write.record, write.index)
        if write.keeps_expiry and write.expected and expires_at < self.expires_at:
            self.expires_at = expires_at
        self.in_doubt, self.was_deleted = False, after is None

    def verified(self, answer: Verified) -> None:
        if self._stamp is None:
            self.in_doubt = False
        else:
            self._set(self.value, Stored(self._stamp, b"", answer.ttl), self._index)

    def take(self, conflict: Conflict) -> None:
        """Takes the store's word, even for an older value: it may have failed over. Raises Refused if unreadable."""
        stored, was_in_doubt = conflict.current, self.in_doubt
        if stored is None and self._has_expired_early(conflict.date):
            self._stamp, self._index, self.in_doubt = None, None, True
            return
        # The value is forgotten first, in case the record cannot be read.
        self._set(None, None, None)
        self.in_doubt = False
        if stored:
            self._take(self._kind.decode(stored.data), stored)
            self.in_doubt = was_in_doubt

    def receive(self, stored: Stored) -> bool:
        """Takes another node's update, unless the copy is newer. Raises Refused if it cannot be read."""
        kind, update = self._kind, self._kind.decode(stored.data)
        if is_newer := self.value is not None and kind.writes(update) > kind.writes(self.value):
            self._take(update, stored)
        return is_newer

    def has_expired(self) -> bool:
        return not self.was_deleted and self._loop.time() >= self.expires_at - 1

    def _has_expired_early(self, date: int) -> bool:
        """Redis expires records by its machine's date, which can jump. The copy is then written back."""
        is_wanted = self._stamp is not None and not (self.was_deleted or self.has_expired())
        return is_wanted and date / 1000 >= self.expires_at + self._date_offset

    def _take(self, value: Value, stored: Stored) -> None:
        self.beats_sent = self._clock.beats_sent
        self._set(value, stored, self._kind.index(value))

    def _set(self, value: Value | None, stored: Stored | None, index: Index | None) -> None:
        self.value, self._index = value, index
        if value is None or stored is None:
            self._stamp, self.nodes, self.due = None, (), None
            return
        kind, clock = self._kind, self._clock
        self._stamp, self.nodes, self.due = stored.stamp, kind.nodes(value), kind.next_due(value, clock.node)
        # Someone may have taken the expiry off the record.
        self.expires_at = self._loop.time() + (stored.ttl if stored.ttl >= 0 else kind.ttl(value)) / 1000
        self.was_deleted, self._date_offset = False, clock.date_offset
