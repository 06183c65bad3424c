"""What a node needs from a store. One contract suite holds every store to it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from typing import Literal, Protocol

from msgspec import Struct

# Lists of codes: public rooms with a free seat, other public rooms, those who wait for a quick match, those who wait
# behind them, tournaments whose rooms have yet to follow a change, and arranged matches that time alone can end.
Index = Literal["open", "busy", "seek", "behind", "unfinished", "timed"]
OLDEST_FIRST = ("seek", "timed")
# A result's code is this and its number, in 16 digits. That is the date of its expiry in microseconds, or else one more
# than the last. So even on a store that an old backup has filled, a new result comes after every one that was read.
RESULT, RESULTS_KEPT_FOR_MS = "result:", 30 * 86_400_000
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

# In seconds. It is long enough to give up on a replica.
START_WITHIN, _TRY_EVERY = 15.0, 0.2


class StoreDown(Exception):
    """The store did not answer. A write that ends this way may or may not have been made."""


class StoreSlow(StoreDown):
    """The store is neither absent nor refusing us, so it may only need more time."""


class StoreMisconfigured(StoreDown):
    """The store is there, but will not serve us as things are set up. The message says what to change."""


class Stored(Struct, frozen=True, gc=False):
    stamp: str
    """A name that differs for every write ever made, so it tells records apart even if the store has lost writes."""
    data: bytes
    ttl: int
    """The ms until the record expires."""


class Write(Struct, frozen=True, gc=False):
    """A compare-and-set. `expected` is the stamp of the record to replace, or None for none. No `record` deletes."""

    code: str
    expected: str | None
    record: Stored | None
    index: Index | None = None
    old_index: Index | None = None
    notify: Collection[str] = ()
    """The other nodes to which the store publishes the new record."""
    keeps_expiry: bool = False
    """The new record expires no later than the one that it replaces."""
    results: Sequence[str] = ()
    """Records that are numbered and added if the write is made."""


class Check(Struct, frozen=True, gc=False):
    """A compare that sets nothing."""

    code: str
    expected: str | None


class Verified(Struct, frozen=True, gc=False):
    """The store holds what a `Check` expected."""

    ttl: int = 0


class Conflict(Struct, frozen=True, gc=False):
    """The store does not hold what was expected, so nothing was written."""

    current: Stored | None
    date: int = 0
    """The store's date in ms, given if there is no record and the date can jump."""


# None is a `Write` that was made.
Outcome = Verified | Conflict | None


class Renewal(Struct, frozen=True):
    """A heartbeat moves service time on, clears away what has expired, and renews `node`'s lease if it holds."""

    node: str | None
    is_new: bool = False
    """This is the name's first heartbeat. From then on, updates for that name are received."""
    at_least: int = 0
    """How far time has come, if the node saw the store stay up. It still never outruns the wall clock."""


class Beat(Struct, frozen=True):
    """The store's answer to a heartbeat."""

    now: int
    """Service time in ms."""
    date: int
    """The time of day in ms, by which records expire."""
    living: frozenset[str]
    last_beats: Mapping[str, int]
    """The last heartbeat of each node that is living, or that died lately."""


class ServiceTime(Struct, frozen=True):
    now: int
    last_beats: dict[str, int]


class Committed(Struct, frozen=True):
    outcomes: Sequence[Outcome] | None
    """The outcome of each write, or None if the node was fenced: its lease has expired, and nothing was written."""
    beat: Beat | None


# Called with a code and the record that another node has stored there, or None if that node deleted it.
OnUpdate = Callable[[str, Stored | None], None]


async def connect_patiently(connect: Callable[[], Awaitable[None]], on_slow: Callable[[StoreSlow], None]) -> None:
    """Connects, or raises StoreDown: at once if the store is absent, and after `on_slow` and a wait if it is slow."""
    loop = asyncio.get_running_loop()
    give_up_at = loop.time() + START_WITHIN
    is_first = True
    while True:
        try:
            return await connect()
        except StoreSlow as fault:
            if loop.time() > give_up_at:
                raise
            if is_first:
                is_first = False
                on_slow(fault)
        await asyncio.sleep(_TRY_EVERY)


class Store(Protocol):
    """A store of records. After any call raises StoreDown, every call does so at once until `connect` succeeds.

    No answer and no update shows a record that is not yet on disk, and on every replica that is online.
    """

    on_broadcast: Callable[[bytes], None]
    on_result: Callable[[], None]
    """Called when any node may have added a result."""
    commits_at_once: int
    """How many commits it is worth having under way."""

    @property
    def fault(self) -> str | None:
        """Why the store is down, or None while it is up."""

    async def connect(self, on_update: OnUpdate) -> None: ...

    async def warnings(self) -> dict[str, str]:
        """What an operator should know of this store: each event for the log, with its advice."""

    async def commit(self, node: str, changes: Sequence[Write | Check], renewal: Renewal | None = None) -> Committed:
        """Stores, indexes and publishes in one atomic step. A conflict spoils no other change. No code may come twice.

        `node` is the name under which the changes were decided. A new record enters the seek index only if that is
        empty, so two who arrive together still meet.
        """

    def read(self, code: str) -> Awaitable[Stored | None]:
        """The record under a code. Reads that come together share a round trip."""

    async def listed(self, index: Index, limit: int) -> list[str]:
        """Codes, the latest changed first, or else `OLDEST_FIRST`. A seek keeps its place when it changes."""

    async def unlist(self, index: Index, code: str) -> None: ...

    async def scan(self, cursor: int, count: int) -> tuple[int, dict[str, Stored]]:
        """The next cursor, and about `count` records. From 0 until it gives 0, it misses no record that stays."""

    async def results(self, after: int, count: int) -> tuple[int, dict[int, Stored]]:
        """Looks at the next `count` results. Gives the last number, or `after`, and those that are still there."""

    async def service_time(self) -> ServiceTime:
        """The service time as the last heartbeat left it. Reading it writes nothing."""

    async def set_service_time(self, time: ServiceTime) -> None:
        """Sets the service time in a restore, while no node runs. Each node that it names counts as stopped."""

    async def broadcast(self, message: bytes) -> int:
        """Sends a message to each node's `on_broadcast`, this one's too, and stores nothing. Gives how many listen."""

    async def ping(self) -> None:
        """Shows that the store answers, and writes nothing."""

    async def retire(self, node: str) -> None:
        """Forgets a name that no record holds."""

    async def close(self) -> None: ...


async def pages(store: Store, size: int) -> AsyncIterator[dict[str, Stored]]:
    """Every record that stays in the store meanwhile. Redis may give one twice."""
    cursor = None
    while cursor != 0:
        cursor, page = await store.scan(cursor or 0, size)
        yield page


async def result_pages(store: Store, size: int) -> AsyncIterator[dict[str, Stored]]:
    """Every result by its code, oldest first."""
    after, (last, page) = 0, await store.results(0, size)
    while last != after:
        yield {f"{RESULT}{number:016}": stored for number, stored in page.items()}
        after, (last, page) = last, await store.results(last, size)
