"""One room or tournament, for as long as this node has a use for it: its lock, its timer, and the news of it.

Everything that touches it does so inside `with registry.hold(code)`. It lives while it is held or has an audience, and
an exception that nobody expected ends at the `with`, where it costs this one value and nothing else.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar

from noughts.node.live.audience import Audience, Entry, Later
from noughts.node.live.commit_loop import CommitLoop
from noughts.node.live.crowd import Crowd
from noughts.node.live.kind import Kind, Rule, Services, Value
from noughts.node.live.peer import Peer
from noughts.node.live.stored_copy import NEVER, Failed, StoredCopy
from noughts.node.timers import Alarm
from noughts.protocol.errors import Code, Refused
from noughts.rooms.room import Moment
from noughts.store.base import Stored, StoreDown

Peers = TypeVar("Peers", bound=Audience[Any])


class Owner(Protocol):
    """The registry, as a value sees it."""

    kind: Kind[Any]
    services: Services

    def release(self, live: Any) -> None: ...

    def fail(self, live: Any, bug: Exception) -> None: ...

    def later(self, code: str, seconds: float, action: Callable[[], None]) -> None: ...


class LiveValue(ABC, Generic[Value, Peers]):
    """Every method that waits may raise Refused or StoreDown."""

    def __init__(self, code: str, owner: Owner, audience: Callable[[StoredCopy[Value], Services, Later], Peers]):
        self.code, self._owner, self._services = code, owner, owner.services
        self.copy: StoredCopy[Value] = StoredCopy(code, owner.kind, owner.services)
        self.audience = audience(self.copy, owner.services, partial(owner.later, code))
        self.alarm = Alarm()
        self._commit_loop = CommitLoop(self.copy, self.audience, owner.services)
        self._loop, self._lock = asyncio.get_running_loop(), asyncio.Lock()
        self._holds, self._is_sync_due = 0, False
        self._crowd: Crowd[Value] | None = None

    def __enter__(self) -> Self:
        self._holds += 1
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """Each use ends here: with a bug contained, with the timer set, or with the value let go."""
        self._holds -= 1
        if error is not None:
            self._contain(error)
        if self.audience:
            self._set_alarm()
        elif not (self._holds or self.copy.in_doubt):
            self.alarm.cancel()
            self._owner.release(self)

    def _contain(self, error: BaseException) -> None:
        if isinstance(error, Refused):
            if error.code == Code.UNREADABLE_ROOM:
                self._services.log.error("unreadable_room", room=self.code)
        elif isinstance(error, Exception) and not isinstance(error, StoreDown):
            self._owner.fail(self, error)
            raise Failed() from None

    def spawn(self, work: Callable[[], Awaitable[object]]) -> None:
        """Starts a task that holds this value, from now until it ends. Nobody waits for it, so it may be refused."""

        async def run() -> None:
            with suppress(Refused, StoreDown), self:
                # The `with` takes over from the hold that kept the value until the task began.
                self._holds -= 1
                await work()

        self._holds += 1
        self._services.spawn(run())

    # What requests do.

    async def change(self, event: str, rule: Rule[Value], arrived: float, sender: Peer | None = None) -> bytes | None:
        async with self._lock:
            return await self._commit_loop.change(event, rule, arrived, sender)

    async def create(self, make: Callable[[str, Moment], Value], entries: Sequence[Entry] = ()) -> bool:
        """Stores a new value with these peers in it, and replies to them. False if the store would not take it."""
        async with self._lock:
            present = self.audience.with_presence
            made = await self._commit_loop.create(lambda at: present(make(self.code, at), at.node, entries))
            if made and entries:
                self.audience.welcome(entries)
            return made

    async def admit(self, event: str, entry: Entry, rule: Callable[[Value], Value] = lambda value: value) -> None:
        """Lets a peer in and replies. The first to ask waits for the lock, and acts for all who come meanwhile."""
        crowd = self._crowd or Crowd(self.audience, self._services.settings.limits)
        crowd.rules[entry] = rule
        if crowd is self._crowd:
            await crowd.answered.wait()
        else:
            self._crowd = crowd
            await self._admit_crowd(event, crowd, entry.peer.arrived)
        if entry in crowd.refusals:
            raise crowd.refusals.pop(entry).with_traceback(None)

    async def _admit_crowd(self, event: str, crowd: Crowd[Value], arrived: float) -> None:
        try:
            async with self._lock:
                # A read that the first could share may be older than the last one's request.
                self._crowd, self.copy.verified_at = None, NEVER
                await self._commit_loop.change(event, crowd.let_in, arrived)
                self.audience.welcome(crowd.admitted)
        except Exception as error:
            crowd.refusals = dict.fromkeys(crowd.rules, error if isinstance(error, Refused | StoreDown) else Failed())
            raise
        finally:
            crowd.answered.set()

    @abstractmethod
    async def resume(self, entry: Entry) -> None:
        """Lets in one whose token has a place here already."""

    def disconnect(self, peer: Peer) -> None:
        self.audience.remove(peer)
        self.sync()

    # What keeps the copy, and this node's presence in the store, up to date with nobody asking.

    def hear(self, stored: Stored | None) -> None:
        """News of another node's write. It waits for the lock, or it could get ahead of a reply."""
        if self._lock.locked():
            self.spawn(partial(self._take_news_in_turn, stored))
        else:
            self._take_news(stored)

    async def _take_news_in_turn(self, stored: Stored | None) -> None:
        async with self._lock:
            self._take_news(stored)

    def _take_news(self, stored: Stored | None) -> None:
        copy = self.copy
        with suppress(Refused):
            if copy.hear(stored):
                self.audience.tell(copy.value)
            value = copy.value
            if stored and value is not None and self.audience.with_presence(value, self._services.clock.node) is value:
                return
        # It is gone, unreadable, or wrong about who is here, as when another node has taken this one for dead.
        copy.verified_at = NEVER
        self.sync()

    def nodes_stopped(self, nodes: frozenset[str]) -> None:
        if not nodes.isdisjoint(self.copy.nodes):
            self.sync()

    def resync(self) -> None:
        """After a gap in the news: reads the value again and tells everyone, changed or not."""
        self.spawn(partial(self._sync, after_a_gap=True))

    def sync(self) -> None:
        """Stores, soon, what time has changed and who is here. Calls that come together share the work."""
        if not self._is_sync_due:
            self._is_sync_due = True
            self.spawn(self._sync)

    async def _sync(self, after_a_gap: bool = False) -> None:
        async with self._lock:
            self._is_sync_due = False
            try:
                if after_a_gap:
                    await self.copy.read()
                    self.audience.retell(self.copy.value)
                present = self.audience.with_presence
                await self._commit_loop.change("presence", lambda it, at: present(it, at.node), self._loop.time())
            except StoreDown:
                # That keeps the value here, so that the store's return does this again.
                self.copy.in_doubt = True
            except Refused as refusal:
                if refusal.code != Code.UNAVAILABLE or self.copy.has_failed:
                    raise
                self.sync()

    def _set_alarm(self) -> None:
        """For its expiry or its next deadline, whichever is first. While the store is down, its return does this."""
        copy = self.copy
        if copy.value is not None and not (copy.in_doubt or self._is_sync_due):
            at = copy.expires_at
            if copy.due is not None:
                now = self._loop.time()
                due_in = (copy.due - self._services.clock.now()) / 1000 + now - self.audience.fair_time(now, None)
                at = min(at, now + due_in)
            self.alarm.ring_by(at, self.sync)
