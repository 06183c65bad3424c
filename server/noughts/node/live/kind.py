"""What a node needs in order to hold a value: its `Kind`, and the `Services` that all values share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from structlog.typing import FilteringBoundLogger

from noughts.batcher import Spawn
from noughts.node.live.clock import ServiceClock
from noughts.node.settings import Settings
from noughts.node.telemetry.metrics import Metrics
from noughts.protocol.errors import Refused
from noughts.rooms.room import Moment
from noughts.store.base import Index, Store

Value = TypeVar("Value")

# Gives the value after a request, the same one if nothing changes, or None to delete it. May raise Refused.
Rule = Callable[[Value, Moment], Value | None]


@dataclass(frozen=True, slots=True)
class Kind(Generic[Value]):
    """All that differs between storing a room and storing a tournament."""

    name: str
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
    """What time has done to it. The last argument declares this node's presence."""
    finalize: Callable[[Value | None, Value, Moment], Value]
    """Gives a changed value its version and its deadlines."""
    committed: Callable[[str, str, Value | None, Value | None], None]
    """Hears of each change that this node has stored: the event, the code, and the value before and after."""


@dataclass(slots=True)
class Services:
    settings: Settings
    store: Store
    clock: ServiceClock
    stamps: Iterator[str]
    spawn: Spawn
    log: FilteringBoundLogger
    metrics: Metrics
    listing_changes: int = 0
    """How often this node has opened, filled or closed a public room."""
