"""One commit a tick: every inbox is folded, the store takes all the changes together, and then the frames go out.

An idle node commits at once. A busy one waits for the next tick, so that many moves share one sync of the disk.
"""

import asyncio
from collections import deque
from time import perf_counter
from typing import Any

from noughts.batcher import Spawn
from noughts.node.core.clock import ServiceClock
from noughts.node.core.live import Live
from noughts.node.telemetry.metrics import Metrics
from noughts.store.base import Beat, Check, Renewal, Store, StoreDown, Write

TICK = 0.008
# Bounds how long one commit can hold up the event loop, or Redis.
MOST_JOBS = 256


class Committer:
    def __init__(self, store: Store, clock: ServiceClock, spawn: Spawn, metrics: Metrics) -> None:
        self.store, self.clock, self._spawn, self._metrics = store, clock, spawn, metrics
        self._loop = asyncio.get_running_loop()
        self._ready: deque[Live[Any, Any]] = deque()
        self._is_planned, self._under_way = False, 0
        # Of the last commit: when it began, and its value's code if it had only one.
        self._ticked_at, self._lone_code = -TICK, ""

    def schedule(self, live: Live[Any, Any]) -> None:
        """Puts a value that has jobs into the next commit."""
        self._ready.append(live)
        if not self._is_planned:
            self._plan()

    def _plan(self) -> None:
        if self._ready and not self._is_planned and self._under_way < self.store.commits_at_once:
            self._is_planned = True
            wait = self._ticked_at + TICK - self._loop.time()
            # While only one value is in use, waiting would gather nothing.
            if wait <= 0 or (len(self._ready) == 1 and self._ready[0].code == self._lone_code):
                self._spawn(self._tick())
            else:
                self._loop.call_later(wait, lambda: self._spawn(self._tick()))

    async def _tick(self) -> None:
        self._is_planned = False
        await self.commit()

    async def commit(self, renewal: Renewal | None = None) -> Beat | None:
        """Makes one commit. A heartbeat calls it without waiting for a tick, and only then is StoreDown raised."""
        lives, changes = self._fold() if self._under_way < self.store.commits_at_once else ([], [])
        self._under_way += bool(lives)
        self._plan()
        if not (lives or renewal):
            return None
        started = perf_counter()
        try:
            committed = await self.store.commit(self.clock.node, changes, renewal)
        except StoreDown as fault:
            for live in lives:
                live.run(live.give_up, str(fault))
            if renewal:
                raise
            return None
        else:
            if committed.outcomes is None:
                # This node's lease has expired, so the times in its changes are out of date.
                self.clock.expire()
                for live in lives:
                    live.run(Live.unfold, live)
            else:
                self._metrics.commits.observe(perf_counter() - started, committed.outcomes)
                for live, outcome in zip(lives, committed.outcomes, strict=True):
                    live.run(live.settle, outcome)
            return committed.beat
        finally:
            self._under_way -= bool(lives)
            self._plan()

    def _fold(self) -> tuple[list[Live[Any, Any]], list[Write | Check]]:
        lives, changes, held, jobs, start = [], [], [], 0, self.clock.moment()
        can_decide = not self.store.fault and self.clock.is_fresh()
        while self._ready and jobs < MOST_JOBS:
            live = self._ready.popleft()
            # The rules need the time, and which nodes work. If either is unsure, a heartbeat comes first.
            if not (can_decide and self.clock.knows(live.copy.nodes, live.copy.beats_sent)):
                held.append(live)
            elif change := live.run(live.fold, start):
                jobs += len(live.inbox)
                lives.append(live)
                changes.append(change)
        if held:
            self._spawn(self._wait_for_a_heartbeat(held))
        if lives:
            self._ticked_at, self._lone_code = self._loop.time(), lives[0].code if len(lives) == 1 else ""
        return lives, changes

    async def _wait_for_a_heartbeat(self, lives: list[Live[Any, Any]]) -> None:
        try:
            await self.clock.await_beat()
        except StoreDown as fault:
            for live in lives:
                live.run(live.give_up, str(fault))
        else:
            for live in lives:
                self.schedule(live)
