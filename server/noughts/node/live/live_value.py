"""One stored value for as long as a node has a use for it: its lock, its timer, and keeping it up to date."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol

from structlog.typing import FilteringBoundLogger

from noughts.batcher import Spawn
from noughts.node.live import commit_loop
from noughts.node.live.clock import ServiceClock
from noughts.node.live.commit_loop import CommitLoop, Notes
from noughts.node.live.stored_copy import Kind, StoredCopy, Value
from noughts.node.timers import Alarm
from noughts.node.work_queue import DEADLINE
from noughts.protocol.errors import Code, Refused
from noughts.store.base import Store, Stored, StoreDown


class Audience(commit_loop.Audience[Value], Protocol[Value]):
    def __len__(self) -> int: ...

    def retell(self, value: Value | None) -> None:
        """Sends the value to all, even if they have been shown it."""

    def expect_deletion(self) -> None:
        """If the value turns out to be gone, another node deleted it; it did not expire."""

    def waiting_since(self, now: float) -> float:
        """When the oldest request came that could still change the value, or else `now`."""


@dataclass(frozen=True, slots=True)
class Services(Generic[Value]):
    """What all the values of one kind share."""

    kind: Kind[Value]
    store: Store
    clock: ServiceClock
    stamps: Iterator[str]
    notes: Notes[Value]
    spawn: Spawn
    log: FilteringBoundLogger


class LiveValue(Generic[Value]):
    """`async with` takes the lock, and gives the commit loop. Enter it as soon as it is made."""

    def __init__(
        self,
        copy: StoredCopy[Value],
        audience: Audience[Value],
        services: Services[Value],
        on_unused: Callable[[str], None],
    ) -> None:
        self._copy, self._audience, self._on_unused = copy, audience, on_unused
        self._clock, self._spawn, self._log = services.clock, services.spawn, services.log
        self._commits = CommitLoop(copy, services.kind, services.clock, audience, services.notes)
        self._loop = asyncio.get_running_loop()
        self._lock, self._users = asyncio.Lock(), 0
        self._alarm = Alarm()
        self._news: Stored | None = None
        self._sync_due = self._resync_due = False

    async def __aenter__(self) -> CommitLoop[Value]:
        self._users += 1
        await self._lock.acquire()
        return self._commits

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Refused):
            self._note(error)
        if self._news:
            self._take_news()
        self._users -= 1
        self._lock.release()
        if self._users or self._audience or self._copy.in_doubt or self._sync_due:
            self._set_alarm()
        else:
            self._alarm.cancel()
            self._on_unused(self._copy.code)

    def _note(self, refusal: Refused) -> None:
        if refusal.code == Code.UNREADABLE_ROOM:
            self._log.error("unreadable_room", room=self._copy.code)

    @property
    def has_timer(self) -> bool:
        return self._alarm.is_set

    def _set_alarm(self) -> None:
        copy = self._copy
        # While the store is down, its return does this instead.
        if copy.value is not None and not copy.in_doubt:
            at = copy.expires_at
            if copy.due is not None:
                at = min(at, self._loop.time() + (copy.due - self._clock.now()) / 1000 + self._audience.lag(None))
            self._alarm.ring_by(at, self.sync)

    def hear(self, stored: Stored | None) -> None:
        """News of another node's write. It waits while the lock is held."""
        if stored is None:
            self._audience.expect_deletion()
            self.sync()
            return
        self._news = stored
        if not self._users:
            self._take_news()
            self._set_alarm()

    def _take_news(self) -> None:
        stored, self._news = self._news, None
        try:
            if not (stored and self._copy.hear(stored)):
                return
        except Refused:
            self.sync()
            return
        value = self._copy.value
        assert value is not None
        self._audience.tell(value)
        # Another node may have taken this one for dead, or its last socket here may have lost its seat.
        if not self._audience or self._audience.attend(value, self._clock.node) is not value:
            self.sync()

    def nodes_stopped(self, nodes: frozenset[str]) -> None:
        if not nodes.isdisjoint(self._copy.nodes):
            self.sync()

    def resync(self) -> None:
        """After a gap in the news: reads the value again and tells everyone, changed or not."""
        self._resync_due = True
        self.sync()

    def sync(self) -> None:
        """Brings the copy and the stored presence up to date, soon. Calls that come together share the work."""
        if not self._sync_due:
            self._sync_due = True
            self._spawn(self._sync())

    async def _sync(self) -> None:
        async with self as commits:
            resync, self._sync_due, self._resync_due = self._resync_due, False, False
            try:
                await self._bring_up_to_date(commits, resync)
            except StoreDown:
                self._copy.doubt()
            except Refused as refusal:
                self._note(refusal)
                if refusal.code == Code.UNAVAILABLE:
                    self.sync()

    async def _bring_up_to_date(self, commits: CommitLoop[Value], resync: bool) -> None:
        audience = self._audience
        if resync:
            self._news = None
            await self._copy.read()
            audience.retell(self._copy.value)
        # No flag falls on a move that is here already, and only waiting for its turn.
        now = self._loop.time()
        arrived = max(audience.waiting_since(now), now - DEADLINE + 1)
        await commits.change("presence", lambda value, at: audience.attend(value, at.node), arrived)
