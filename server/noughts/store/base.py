"""What a node needs from a store. One contract suite holds every store to it."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Literal, Protocol

from msgspec import Struct

# Lists of codes: public rooms with a free seat, other public rooms, those who wait for a quick match, and those who
# wait behind them.
Index = Literal["open", "busy", "seek", "behind"]
STAMP_LENGTH = 16

# Service time is wall time less the outages: one heartbeat moves it on by this much at most.
MAX_TICK_MS = 400
# A heartbeat renews a node's lease for this long, in service time. Once the lease has expired the node's name is
# fenced: it can never beat or write again.
# A stall of the store itself puts at most a beat and a tick between two beats, and so stays under it.
LEASE_MS = 700
# After this long it is dead.
NODE_LIFE_MS = 6000
# And after this long, its last beat is forgotten.
NODE_MEMORY_MS = 12_000


class StoreDown(Exception):
    """The store did not answer. A write that ends this way may or may not have been made."""


class StoreSlow(StoreDown):
    """The store is neither absent nor refusing us, so it may only need more time."""


class StoreMisconfigured(StoreDown):
    """The store is there, but will not serve us as things are set up. The message says what to change."""


class Stored(Struct, frozen=True, gc=False):
    stamp: str
    """Differs for every write ever made, so it names a record even if the store has lost writes."""
    data: bytes
    ttl: int
    """The ms until the record expires."""


class Write(Struct, frozen=True, gc=False):
    """A compare-and-set. `expected` is the stamp of the record to replace, or None for none. No `record` deletes."""

    by: str
    """The node's name when it decided on this."""
    code: str
    expected: str | None
    record: Stored | None
    index: Index | None = None
    old_index: Index | None = None
    tell: Collection[str] = ()
    """The other nodes that must hear of it."""


class Conflict(Struct, frozen=True, gc=False):
    """A write was not made, and this is what the store holds."""

    current: Stored | None


class Fenced(Struct, frozen=True, gc=False):
    """A write was not made, as its node's lease has expired. The times in it are out of date."""


class Beat(Struct, frozen=True):
    now: int
    """Service time in ms."""
    date: int
    """The time of day in ms, by which records expire."""
    living: frozenset[str]
    last_beats: Mapping[str, int]
    """Of the living, and of those who died lately."""


# Called with a code and its new record, or None if it was deleted.
Hear = Callable[[str, Stored | None], None]


class Store(Protocol):
    """After any call raises StoreDown, every call does so at once until `connect` succeeds.

    No answer, and no news, shows a record that a failover could still lose, if the store was asked for replicas.
    """

    on_broadcast: Callable[[bytes], None]

    @property
    def fault(self) -> str | None:
        """Why the store is down, or None while it is up."""

    async def connect(self, hear: Hear) -> None: ...

    async def warnings(self) -> list[str]:
        """The ways in which this store is set up to lose rooms."""

    async def read(self, code: str) -> Stored | None: ...

    def write(self, write: Write) -> Awaitable[Conflict | Fenced | None]:
        """Stores, indexes and tells in one atomic step.

        A new record enters the seek index only if that is empty, so two who arrive together still meet.
        """

    async def listed(self, index: Index, limit: int) -> list[str]:
        """Codes, the latest changed first; in the seek index, the longest waiting first."""

    async def unlist(self, index: Index, code: str) -> None: ...

    async def scan(self, cursor: int, count: int) -> tuple[int, list[str]]:
        """The next cursor, and about `count` codes. From 0 until it gives 0, it misses no record that stays."""

    async def broadcast(self, message: bytes) -> int:
        """Sends it to every node's `on_broadcast`, this one's too, and stores nothing. Gives how many are listening."""

    async def beat(self, node: str | None, *, new: bool = False, at_least: int = 0) -> Beat:
        """Moves service time on, clears away what has expired, and renews `node`'s lease if that still holds.

        A name's first beat is `new`. From then on, news for that name is heard. A node that saw the store stay up
        since its last beat says how far time has `at_least` come; it still never outruns the wall clock.
        """

    async def ping(self) -> None:
        """Shows that the store answers, and writes nothing."""

    async def retire(self, node: str) -> None:
        """Forgets a name that no record holds."""

    async def close(self) -> None: ...
