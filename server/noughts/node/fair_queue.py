"""The one queue for work that no game is waiting for: handshakes, pages, lists, newcomers, the coach.

Work is done in the order in which its address's quota makes it due, so an address that asks for too much delays only
itself. The event loop reads its sockets after each millisecond of it, so a move waits here only if its own address
is over its quota.
"""

import asyncio
import heapq
from collections.abc import Callable
from itertools import count

from structlog.typing import FilteringBoundLogger

from noughts.node.quotas import Quota
from noughts.node.timers import Alarm
from noughts.protocol.errors import Code, Refused
from noughts.words import t

# A request that has waited this long, in this queue or in an inbox, is refused: its sender has stopped hoping.
GIVE_UP_AFTER = 5.0

_COST_BETWEEN_READS = 10
# A queue whose front is later than this is a standing one.
_STANDING = 0.25
# Behind a standing queue, a request that would wait longer than this in all is refused at once. A burst may take
# the first limit to clear. Once that has failed, the second keeps the queue short until the load has gone.
_BURST_WAIT, _OVERLOADED_WAIT = 3.0, 0.5
_CALM_AFTER = 1.0


def too_busy() -> Refused:
    return Refused(Code.UNAVAILABLE, t("The server is too busy just now. Try again shortly."))


class Overload:
    """A spell in which the node turns work away. It is logged once, and is over a second after the last refusal."""

    def __init__(self, log: FilteringBoundLogger) -> None:
        self.is_on = False
        self._log = log
        self._loop = asyncio.get_running_loop()
        self._refused = self._counted = 0

    def note(self, cause: str) -> None:
        self._refused += 1
        if not self.is_on:
            self.is_on = True
            self._log.warning("overloaded", cause=cause)
            self._check()

    def _check(self) -> None:
        if self._refused > self._counted:
            self._counted = self._refused
            self._loop.call_later(_CALM_AFTER, self._check)
        else:
            self._log.warning("overload_over", refused=self._refused)
            self.is_on, self._refused, self._counted = False, 0, 0


class FairQueue:
    def __init__(self, overload: Overload) -> None:
        self._overload, self._loop = overload, asyncio.get_running_loop()
        self._heap: list[tuple[float, int, int, Callable[[], object]]] = []
        self._arrivals, self._alarm = count(), Alarm(margin=0.001)
        self._credit, self._is_running = 0, False

    def __len__(self) -> int:
        return len(self._heap)

    def admit(self, quota: Quota, cost: int, arrived: float) -> None:
        """Raises Refused if a request that reached the node at `arrived` would wait too long."""
        quota.check_wait(cost)
        now = self._loop.time()
        lateness = now - self._heap[0][0] if self._heap else 0
        limit = _OVERLOADED_WAIT if self._overload.is_on else _BURST_WAIT
        if lateness > _STANDING and lateness + now - arrived > limit:
            self._overload.note("more requests come than the node can answer")
            raise too_busy()

    def put(self, due: float, cost: int, work: Callable[[], object]) -> None:
        """Queues work for the time `due`, which is from `Quota.book`."""
        heapq.heappush(self._heap, (due, next(self._arrivals), cost, work))
        if not self._is_running:
            self._plan()

    async def wait(self, quota: Quota, cost: int) -> None:
        """Waits in the queue until the caller may do its work. Raises Refused if that took too long."""
        is_due, asked_at = asyncio.Event(), self._loop.time()
        self.put(quota.book(cost, asked_at), cost, is_due.set)
        await is_due.wait()
        if self._loop.time() - asked_at > GIVE_UP_AFTER:
            raise too_busy()

    def _plan(self) -> None:
        self._is_running = bool(self._heap) and self._heap[0][0] <= self._loop.time()
        if self._is_running:
            self._alarm.cancel()
            self._loop.call_soon(self._run)
        elif self._heap:
            self._alarm.ring_by(self._heap[0][0], self._plan)

    def _run(self) -> None:
        # Costly work leaves a debt, so the passes that follow it stay empty, and a whole move can go through.
        heap, now = self._heap, self._loop.time()
        self._credit = min(self._credit, 0) + _COST_BETWEEN_READS
        try:
            while self._credit > 0 and heap and heap[0][0] <= now:
                _, _, cost, work = heapq.heappop(heap)
                self._credit -= cost
                work()
        finally:
            self._plan()
