"""A node's live values, by code: the way to give one a job, and what happens to one that meets a bug."""

import asyncio
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from random import Random
from typing import Any, Generic, cast

from structlog.typing import FilteringBoundLogger

from noughts.node.core import jobs
from noughts.node.core.committer import Committer
from noughts.node.core.copy import Copy, Kind, Value, stamps
from noughts.node.core.live import Live, Peers
from noughts.node.core.peer import Peer
from noughts.node.core.subscribers import Later, Subscribers, Subscription
from noughts.node.settings import Limits
from noughts.node.telemetry.metrics import Metrics
from noughts.node.timers import Timeouts
from noughts.protocol.errors import Code, Missing, OtherKind, Refused
from noughts.rooms.record import kind_of
from noughts.rooms.room import Moment
from noughts.store.base import Stored, StoreDown
from noughts.words import t

_OUTSIDE = {
    "room": t("You are not in a room. Create one, or join one."),
    "tournament": t("You are not in a tournament. Create one, or join one."),
}
# After its first bug a value can be used again at once. Each further one doubles the wait, until a minute has none.
_LONGEST_BACKOFF, _FORGIVEN_AFTER = 32, 60
# Peers who are back this soon after a bug never show as offline.
_BACK_WITHIN = 5


class Failed(Refused):
    """The node met a bug of its own in this value, and has dropped it."""

    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, t("Something went wrong. Try again in a moment."))


def unchanged(value: Value, at: Moment) -> Value:
    """The rule of a job that only reads the value, as the store has it."""
    return value


class Registries:
    """The live values of every kind, as the heartbeat and the sockets see them."""

    def __init__(
        self, committer: Committer, limits: Limits, log: FilteringBoundLogger, metrics: Metrics, rng: Random
    ) -> None:
        self.committer, self.limits, self.log, self.metrics, self.stamps = committer, limits, log, metrics, stamps(rng)
        self.by_kind: dict[str, Registry[Any, Any]] = {}

    def __bool__(self) -> bool:
        return any(self.by_kind.values())

    def __iter__(self) -> Iterator[Live[Any, Any]]:
        return (live for registry in self.by_kind.values() for live in registry)

    def receive(self, code: str, stored: Stored | None) -> None:
        holders = [registry for registry in self.by_kind.values() if registry.find(code)]
        # A value can name this node when it has no socket there, as after a write that landed late.
        if stored and not holders and (kind := kind_of(stored.data)) in _OUTSIDE:
            holders = [self.by_kind[kind]]
        for registry in holders:
            with suppress(Failed):
                live = registry.get(code)
                live.run(live.receive, stored)

    def resync(self) -> None:
        """Verifies every value after a gap in the updates, and publishes it whether it has changed or not."""
        for live in self:
            live.subscribers.forget_sent()
            live.refresh()

    def nodes_stopped(self, nodes: frozenset[str]) -> None:
        for live in self:
            if not nodes.isdisjoint(live.copy.nodes):
                live.refresh()

    def disconnect(self, peer: Peer) -> None:
        for kind in tuple(peer.subscribed_to):
            self.by_kind[kind].of(peer).disconnect(peer)


class Registry(Generic[Value, Peers]):
    """The live values of one kind. One lives only while it has subscribers or an inbox, so coroutines go by its code.

    Every method that waits may raise Refused or StoreDown.
    """

    def __init__(self, kind: Kind[Value], registries: Registries) -> None:
        self.kind, self.stamps, self.clock = kind, registries.stamps, registries.committer.clock
        self.schedule: Callable[[Any], None] = registries.committer.schedule
        self._store = registries.committer.store
        self._log, self._metrics, self._limits = registries.log, registries.metrics, registries.limits
        self._loop, self.conflicts = asyncio.get_running_loop(), registries.metrics.conflicts
        self._live: dict[str, Live[Value, Peers]] = {}
        # For each code that has lately met a bug: the seconds of its backoff, and when that ends.
        self._backoffs: dict[str, tuple[int, float]] = {}
        self._forgiving = Timeouts[str](_FORGIVEN_AFTER, self._backoffs.__delitem__)
        registries.by_kind[kind.name] = self

    def __len__(self) -> int:
        return len(self._live)

    def __iter__(self) -> Iterator[Live[Value, Peers]]:
        return iter(list(self._live.values()))

    def find(self, code: str) -> Live[Value, Peers] | None:
        return self._live.get(code)

    def get(self, code: str) -> Live[Value, Peers]:
        """The live value for a code, which the caller must give a job at once. Raises Failed."""
        live = self._live.get(code)
        if live is None:
            if code in self._backoffs and self._loop.time() < self._backoffs[code][1]:
                raise Failed()
            copy = Copy(code, self.kind, self.clock)
            live = self._live[code] = Live(code, copy, self._subscribers(code, copy, partial(self._later, code)), self)
        return live

    def of(self, peer: Peer) -> Live[Value, Peers]:
        """The value to which a peer is subscribed. Raises Refused."""
        code = peer.subscribed_to.get(self.kind.name)
        if code is None:
            raise Refused(Code.NOT_IN_ROOM, _OUTSIDE[self.kind.name])
        return self._live[code]

    async def read(self, code: str) -> Value | None:
        """The stored value, with no job and no write. None if there is none of this kind that can be read."""
        stored = await self._store.read(code)
        with self.isolating_bugs(code), suppress(Refused):
            return self.kind.decode(stored.data) if stored else None
        return None

    def _subscribers(self, code: str, copy: Copy[Value], later: Later) -> Peers:
        return cast(Peers, Subscribers(self.kind.name, code, later))

    def _later(self, code: str, seconds: float, action: Callable[[], None]) -> None:
        def ring() -> None:
            if live := self._live.get(code):
                live.run(operator.call, action)

        self._loop.call_later(seconds, ring)

    # Jobs to await.

    def change(
        self,
        code: str,
        event: str,
        rule: jobs.Rule[Value],
        sender: Peer | None = None,
        price: Callable[[Value, Value], int] | None = None,
        then: Callable[[], None] | None = None,
    ) -> asyncio.Future[Value | None]:
        """Applies a rule to a value, and gives the result once that is stored."""
        # A record that has no players, such as a list, is renewed by every change.
        arrived, renews = sender.arrived if sender else math.inf, sender is not None or self.kind.missing is None
        return self._add(code, jobs.RuleJob(event, arrived, sender, renews, rule=rule, price=price, then=then))

    async def change_if_there(self, code: str, event: str, rule: jobs.Rule[Value]) -> Value | None:
        with suppress(Missing):
            return await self.change(code, event, rule)
        return None

    def enter(
        self, code: str, event: str, newcomer: Subscription, rule: jobs.Rule[Value] = unchanged
    ) -> asyncio.Future[Value]:
        """Subscribes a peer and replies to it, unless the rule refuses. A rule that changes the value costs a place."""
        peer, renews = newcomer.peer, bool(newcomer.key)
        job = jobs.Enter(event, peer.arrived, peer, renews, rule=rule, newcomer=newcomer, limits=self._limits)
        return self._add(code, job)

    def create(
        self, code: str, make: Callable[[str, Moment], Value], subscriptions: Sequence[Subscription] = ()
    ) -> asyncio.Future[Value | None]:
        """Stores a new value with these subscribers, and replies to them. Gives None if the store would not take it."""
        return self._add(code, jobs.Create("create", math.inf, None, True, rule=make, subscriptions=subscriptions))

    def _add(self, code: str, job: jobs.RuleJob) -> asyncio.Future[Any]:
        self.get(code).add(job)
        return job.future

    async def create_or_resume(
        self,
        codes: Iterable[str],
        make: Callable[[str, Moment], Value],
        creator: Subscription,
        resume: jobs.Rule[Value],
    ) -> None:
        """Makes a value under the first code that is free, and lets its creator in. A repeat finds what it made."""
        for code in codes:
            while not await self.create(code, make, [creator]):
                try:
                    await self.enter(code, "resume", creator, resume)
                    return
                except Refused as refusal:
                    if isinstance(refusal, OtherKind) or refusal.code in (Code.BAD_TOKEN, Code.UNREADABLE_ROOM):
                        break
                    # If it has gone meanwhile, the code is free after all.
                    if not isinstance(refusal, Missing):
                        raise
            else:
                return

    # What a live value calls.

    def on_stored(self, event: str, code: str, before: Value | None, after: Value | None) -> None:
        """Called for each step that this node has stored."""

    def on_unreadable(self, code: str, refusal: Refused) -> None:
        if refusal.code == Code.UNREADABLE_ROOM:
            self._log.error("unreadable_room", room=code)

    def release(self, live: Live[Value, Peers]) -> None:
        live.alarm.cancel()
        del self._live[live.code]

    # Bugs.

    @contextmanager
    def isolating_bugs(self, code: str) -> Iterator[None]:
        """Guards work on a value from outside its inbox. A bug in the block is that value's, and raises Failed."""
        try:
            yield
        except (Refused, StoreDown):
            raise
        except Exception as bug:
            if self._loop.time() >= self._backoffs.get(code, (0, -math.inf))[1]:
                self.fail(code, bug)
            raise Failed() from None

    def fail(self, code: str, bug: Exception) -> None:
        """Drops the copy and closes its sockets. The store has all that matters, and the clients come back to that."""
        place = self.kind.name if self.kind.name in _OUTSIDE else "record"
        self._log.error(f"{place}_failed", exc_info=bug, **{place: code})
        self._metrics.bugs.labels(place).inc()
        wait = min(self._backoffs[code][0] * 2 or 1, _LONGEST_BACKOFF) if code in self._backoffs else 0
        self._backoffs[code] = wait, self._loop.time() + wait
        self._forgiving.start(code)
        # The store still says that they are here. If putting that right fails too, it comes back to this line.
        self._loop.call_later(wait + _BACK_WITHIN, self._refresh_after_a_bug, code)
        if live := self._live.get(code):
            live.has_failed = True
            self.release(live)
            for job in live.inbox:
                job.fail(Failed())
            for peer in [*live.subscribers.players, *live.subscribers.watchers]:
                live.subscribers.remove(peer)
                # A request that met the bug is answered first.
                self._loop.call_later(0.001, peer.socket.close, "bug")

    def _refresh_after_a_bug(self, code: str) -> None:
        with suppress(Failed):
            self.get(code).refresh()
