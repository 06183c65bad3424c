"""A live value: a room or a tournament as one node holds it. It is a copy, its subscribers and an inbox.

A request, a timer or a disconnect only adds a job to the inbox. At the next tick, `fold` runs the inbox over the copy
and gives the store one change. Nothing is sent until `settle` has the store's answer, so nobody sees what a crash could
undo, and nobody is refused on the word of an old copy. A value is in one commit at a time.
"""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from prometheus_client import Counter

from noughts.node.core.clock import ServiceClock
from noughts.node.core.copy import Copy, Kind, Value
from noughts.node.core.peer import Peer
from noughts.node.core.subscribers import Subscribers
from noughts.node.fair_queue import GIVE_UP_AFTER, too_busy
from noughts.node.quotas import Quota
from noughts.node.timers import Alarm
from noughts.protocol.errors import Refused
from noughts.rooms.room import Moment
from noughts.store.base import Check, Conflict, Outcome, Stored, StoreDown, Verified, Write

Argument = TypeVar("Argument")
Answer = TypeVar("Answer")
Peers = TypeVar("Peers", bound=Subscribers[Any])


class Job(Struct, eq=False):
    """One thing to do to a value. It ends in exactly one call of `succeed` or `fail`."""

    event: str
    """What the log calls the change."""
    arrived: float
    """The time at which the job's request arrived. The node's own jobs have infinity, and arrive as they are folded."""
    sender: Peer | None
    renews: bool
    """Whether the job starts the value's life again. Only a player's does, so that watching keeps nothing alive."""
    is_folded_again: ClassVar[bool] = True
    """False if a conflict ends the job, with `succeed` and no value."""

    def decide(self, live: Any, value: Any, at: Moment) -> Any:
        """The value after the job: the same one if nothing changes, or None to delete it. May raise Refused."""
        return value

    def succeed(self, live: Any, value: Any, frame: bytes | None) -> None:
        """`frame` is what the subscribers other than the sender were sent, if anything."""

    def fail(self, error: Refused | StoreDown) -> None:
        pass


class _CatchUp(Job):
    """Stores what time alone has changed, such as a clock that has run out, whatever becomes of the next job."""

    def decide(self, live: Any, value: Any, at: Moment) -> Any:
        return live.kind.catch_up(value, at, lambda it: live.subscribers.with_presence(it, at.node))


class _Refresh(Job):
    """Stores who is here. Like any job, it catches up first."""

    def decide(self, live: Any, value: Any, at: Moment) -> Any:
        return None if value is None else live.subscribers.with_presence(value, at.node)


_CATCH_UP, _REFRESH = _CatchUp("catch_up", math.inf, None, False), _Refresh("presence", math.inf, None, False)


class _Step(Struct, gc=False):
    """What one job made of the value."""

    job: Job
    before: Any
    after: Any
    refusal: Refused | None = None


class LiveRegistry(Protocol):
    """The `Registry`, as a live value sees it. `schedule` is the `Committer`'s."""

    kind: Kind[Any]
    clock: ServiceClock
    stamps: Iterator[str]
    conflicts: Counter
    schedule: Callable[[Any], None]

    def on_stored(self, event: str, code: str, before: Any, after: Any) -> None: ...

    def on_unreadable(self, code: str, refusal: Refused) -> None: ...

    def release(self, live: Any) -> None: ...

    def fail(self, code: str, bug: Exception) -> None: ...


class Live(Generic[Value, Peers]):
    def __init__(self, code: str, copy: Copy[Value], subscribers: Peers, registry: LiveRegistry) -> None:
        self.code, self.copy, self.subscribers, self._registry = code, copy, subscribers, registry
        self.kind: Kind[Value] = registry.kind
        self.inbox: list[Job] = []
        """A job stays here until it ends."""
        self.alarm, self.has_failed, self._is_scheduled = Alarm(), False, False
        self._clock, self._loop = registry.clock, asyncio.get_running_loop()
        # Of the commit under way: its change, how many jobs it holds, each step, and what was charged for them.
        self._change: Write | Check | None = None
        self._folded, self._renews = 0, False
        self._steps: list[_Step] = []
        self._charges: tuple[tuple[Quota, int], ...] = ()
        self._held_updates: tuple[Stored | None, ...] = ()

    def add(self, job: Job) -> None:
        self.inbox.append(job)
        if not self._is_scheduled:
            self._is_scheduled = True
            self._registry.schedule(self)

    def refresh(self) -> None:
        """Stores, soon, what time has changed and who is here. Calls that come together share one job."""
        if _REFRESH not in self.inbox[self._folded :]:
            self.add(_REFRESH)

    def disconnect(self, peer: Peer) -> None:
        self.subscribers.remove(peer)
        self.refresh()

    # One commit.

    def fold(self, start: Moment) -> Write | Check:
        """Runs the inbox over the copy, and gives the change for the store. The copy stays as it is until `settle`."""
        copy, now = self.copy, self._loop.time()
        value, self._renews = copy.value, False
        needs_no_catch_up = copy.due is None and self._clock.working.issuperset(copy.nodes)
        for job in self.inbox[:]:
            arrived = job.arrived if job.arrived < now else now
            if now - arrived > GIVE_UP_AFTER:
                self.inbox.remove(job)
                job.fail(too_busy())
            elif value is None or (value is copy.value and needs_no_catch_up):
                value = self._step(job, value, replace(start, arrived=start.now - int((now - arrived) * 1000)))
            else:
                value = self._catch_up_and_step(job, value, start, arrived, now)
        if copy.in_doubt and value is copy.value and value is not None:
            # It is written even unchanged, and every write is finalized.
            value = self.kind.finalize(value, value, start)
            self._steps.append(_Step(_REFRESH, copy.value, value))
        self._folded, self._change = len(self.inbox), copy.change_to(value, self._registry.stamps, self._renews)
        return self._change

    def _catch_up_and_step(self, job: Job, value: Value, start: Moment, arrived: float, now: float) -> Value | None:
        """A deadline that passed before the job arrived takes effect first, and so does a node that has stopped."""
        due = self.kind.next_due(value, start.node)
        if due is not None:
            arrived = self.subscribers.fair_time(value, arrived, job.sender)
        at = replace(start, arrived=start.now - int((now - arrived) * 1000))
        has_a_stopped_node = not self._clock.working.issuperset(self.kind.nodes(value))
        is_behind = has_a_stopped_node or (due is not None and at.arrived >= due)
        return self._step(job, self._step(_CATCH_UP, value, at) if is_behind else value, at)

    def _step(self, job: Job, before: Value | None, at: Moment) -> Value | None:
        """Decides one job, and notes the result for `settle`."""
        try:
            after: Value | None = job.decide(self, before, at)
        except Refused as refusal:
            self._steps.append(_Step(job, before, before, refusal.with_traceback(None)))
            return before
        if after is not before and after is not None:
            after, self._renews = self.kind.finalize(before, after, at), self._renews or job.renews
        self._steps.append(_Step(job, before, after))
        return after

    def charge(self, quota: Quota, size: int) -> None:
        """Charges a quota for the bytes that a job keeps, and refunds a fold that is thrown away. Raises Refused."""
        quota.charge_bytes(size)
        self._charges += ((quota, size),)

    def settle(self, outcome: Outcome) -> None:
        """Takes the store's answer to this value's change, and sends the frames and the replies."""
        if isinstance(outcome, Conflict):
            self._take_conflict(outcome)
            return
        if isinstance(self._change, Write):
            self.copy.written(self._steps[-1].after, self._change)
        elif isinstance(outcome, Verified):
            self.copy.verified(outcome)
            self.subscribers.publish(self.copy.value)
        for step in self._steps:
            job, after = step.job, step.after
            if step.refusal:
                job.fail(step.refusal)
            elif after is step.before:
                job.succeed(self, after, None)
            else:
                self._registry.on_stored(job.event, self.code, step.before, after)
                frame = self.subscribers.publish(after, job.sender)
                job.succeed(self, after, frame)
        self._end_commit(self._folded)

    def _take_conflict(self, conflict: Conflict) -> None:
        """The copy was out of date, or else empty: a node's first commit for a value is also how it reads it."""
        for job in [job for job in self.inbox[: self._folded] if not job.is_folded_again]:
            self.inbox.remove(job)
            self._folded -= 1
            job.succeed(self, None, None)
        if isinstance(self._change, Write):
            self._registry.conflicts.inc()
        try:
            self.copy.take(conflict)
        except Refused as refusal:
            self._registry.on_unreadable(self.code, refusal)
            self._refund()
            self._fail_jobs(self._folded, refusal.with_traceback(None))
            return
        self.subscribers.publish(self.copy.value)
        self.unfold()

    def unfold(self) -> None:
        """Throws the fold away. Its jobs stay in the inbox, so `run` schedules them to be folded again."""
        self._refund()
        self._end_commit(0)
        if self.copy.in_doubt:
            self.refresh()

    def _refund(self) -> None:
        for quota, size in self._charges:
            quota.charge_bytes(-size)

    def give_up(self, cause: str) -> None:
        """The store has not answered, or cannot be asked. The jobs are not folded again."""
        count = self._folded if self._change else len(self.inbox)
        # A copy in doubt keeps the value alive, so the store's return refreshes it.
        self.copy.in_doubt |= isinstance(self._change, Write) or _REFRESH in self.inbox[:count]
        self._fail_jobs(count, StoreDown(cause))

    def _fail_jobs(self, count: int, error: Refused | StoreDown) -> None:
        for job in self.inbox[:count]:
            job.fail(error)
        self._end_commit(count)

    def _end_commit(self, ended_jobs: int) -> None:
        del self.inbox[:ended_jobs]
        self._steps.clear()
        self._change, self._folded, self._is_scheduled = None, 0, False
        self._charges = self.subscribers.arriving = ()
        if self._held_updates:
            updates, self._held_updates = self._held_updates, ()
            for stored in updates:
                self.receive(stored)

    # Between commits.

    def receive(self, stored: Stored | None) -> None:
        """Takes another node's update. It waits for the commit under way, or it could get ahead of a reply."""
        copy = self.copy
        # Only a commit can show that a deletion is not an old one, as the code may have been used again.
        copy.was_deleted |= stored is None
        if self._change:
            self._held_updates += (stored,)
            return
        with suppress(Refused):
            if stored and copy.receive(stored):
                self.subscribers.publish(copy.value)
            if stored and copy.value and self.subscribers.with_presence(copy.value, self._clock.node) is copy.value:
                return
        # It is gone, unreadable, or wrong about who is here, as when another node has taken this one for dead.
        self.refresh()

    def run(self, action: Callable[[Argument], Answer], argument: Argument) -> Answer | None:
        """Does anything to this value, so that a bug costs nothing else, and then schedules what it needs next."""
        if self.has_failed:
            return None
        try:
            answer = action(argument)
            if not self._is_scheduled:
                self._schedule_or_release()
        except Exception as bug:
            self._registry.fail(self.code, bug)
            return None
        return answer

    def _schedule_or_release(self) -> None:
        """Jobs wait for the next tick, a copy in doubt for the store's return, and subscribers for a deadline."""
        copy = self.copy
        if self.inbox:
            self._is_scheduled = True
            self._registry.schedule(self)
        elif copy.in_doubt:
            pass
        elif not (self.subscribers.players or self.subscribers.watchers):
            self._registry.release(self)
        elif copy.value is not None:
            at = copy.expires_at
            if copy.due is not None:
                now = self._loop.time()
                refunded = now - self.subscribers.fair_time(copy.value, now, None)
                at = min(at, now + (copy.due - self._clock.now()) / 1000 + refunded)
            self.alarm.ring_by(at, self.refresh)
