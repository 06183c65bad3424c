"""What a node needs from a store. One contract suite holds both stores to it."""

from collections.abc import Callable, Collection
from typing import Literal, Protocol

from msgspec import Struct

# The indexes: public rooms with a free seat, other public rooms, and those who wait for a quick match.
Shelf = Literal["open", "busy", "seek"]
STAMP_LENGTH = 16

# Service time is wall time less the outages: one heartbeat moves it on by this much at most.
MAX_TICK_MS = 400
# A node that has not beaten for this long, in service time, is dead.
NODE_LIFE_MS = 6000


class StoreDown(Exception):
    """The store did not answer. A write that ends this way may or may not have been made."""


class Stored(Struct, frozen=True, gc=False):
    stamp: str
    """Differs for every write ever made, so it names a record even if the store has lost writes."""
    data: bytes
    ttl: int
    """The ms until the record expires."""


class Write(Struct, frozen=True, gc=False):
    """Replaces the record stamped `over`, or makes a new one if that is None. No `record` deletes."""

    code: str
    over: str | None
    record: Stored | None
    shelf: Shelf | None = None
    old_shelf: Shelf | None = None
    tell: Collection[str] = ()
    """The other nodes that must hear of it."""


class Conflict(Struct, frozen=True, gc=False):
    """A write was not made, and this is what the store holds."""

    current: Stored | None


class Beat(Struct, frozen=True):
    now: int
    """Service time in ms."""
    nodes: frozenset[str]
    returned: bool
    """This node was not among the living until this beat."""


# Called with a room's code and its new record, or None if it was deleted.
Hear = Callable[[str, Stored | None], None]


class Store(Protocol):
    """After any call raises StoreDown, every call does so at once until `connect` succeeds."""

    @property
    def up(self) -> bool: ...

    async def connect(self, node: str, hear: Hear) -> None: ...

    async def warnings(self) -> list[str]:
        """The ways in which this store is set up to lose rooms."""

    async def read(self, code: str) -> Stored | None: ...

    async def write(self, write: Write) -> Conflict | None:
        """Stores, shelves and tells in one atomic step.

        A new record goes on the seek shelf only if that is empty, so two who arrive together still meet.
        """

    async def shelved(self, shelf: Shelf, limit: int) -> list[str]:
        """Codes, the latest changed first; on the seek shelf, the longest waiting first."""

    async def unshelve(self, shelf: Shelf, code: str) -> None: ...

    async def beat(self) -> Beat:
        """Shows that this node lives, moves service time on and clears away what has expired."""

    async def close(self) -> None: ...
