"""Where all work waits that no game is waiting for: handshakes, pages, lists, newcomers, the coach.

Only a few items go through in each turn of the event loop, and between turns the loop reads its sockets. So however
long this queue is, a move waits for one turn's worth of it.
"""

import asyncio
from collections import deque
from collections.abc import Callable

from structlog.typing import FilteringBoundLogger

from noughts.protocol.errors import Code, Refused
from noughts.words import t

# From the arrival of any request, in this queue or in another.
DEADLINE = 5.0

# What one turn lets through. An item of cost 1 takes about a tenth of a millisecond.
_PER_TURN = 8
# For work of a millisecond or more. The next few turns stay empty, which is enough for a whole move.
HEAVY = 6 * _PER_TURN
_MAX_LENGTH = 10_000
# A queue whose front has waited longer than this is a standing one.
_STANDING = 0.25
# Behind a standing queue, a request that would wait longer than this in all is refused at once. A burst may take
# the first limit to clear. Once that has failed, the second keeps the queue short until the load has gone.
_BURST_WAIT, _OVERLOADED_WAIT = 3.0, 0.5
_CALM_AFTER = 1.0


def too_busy() -> Refused:
    return Refused(Code.UNAVAILABLE, t("The server is too busy just now. Try again shortly."))


def check_deadline(arrived: float, now: float) -> None:
    """Raises Refused for a request that has waited so long that its sender has stopped hoping."""
    if now - arrived > DEADLINE:
        raise too_busy()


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


class WorkQueue:
    def __init__(self, overload: Overload) -> None:
        self._overload = overload
        self._loop = asyncio.get_running_loop()
        self._credit = 0
        self._waiting: deque[tuple[float, int, Callable[[], object]]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, work: Callable[[], object], cost: int) -> None:
        """For work that is never refused, and that has some other bound."""
        if not self._waiting:
            self._loop.call_soon(self._release)
        self._waiting.append((self._loop.time(), cost, work))

    async def turn(self, arrived: float, cost: int = 1) -> None:
        """Waits for the turn of a request that reached the node at `arrived`. Raises Refused, at once if it can."""
        now = self._loop.time()
        if self._waiting and self._is_too_long(now - self._waiting[0][0], now - arrived):
            self._overload.note("more requests come than the node can answer")
            raise too_busy()
        its_turn = asyncio.Event()
        self.put(its_turn.set, cost)
        await its_turn.wait()
        check_deadline(arrived, self._loop.time())

    async def give_way(self) -> None:
        """Between the parts of a long piece of work that has had its turn."""
        its_turn = asyncio.Event()
        self.put(its_turn.set, HEAVY)
        await its_turn.wait()

    def _is_too_long(self, front_waited: float, own_wait: float) -> bool:
        limit = _OVERLOADED_WAIT if self._overload.is_on else _BURST_WAIT
        return len(self._waiting) >= _MAX_LENGTH or (front_waited > _STANDING and front_waited + own_wait > limit)

    def _release(self) -> None:
        self._credit = min(self._credit + _PER_TURN, _PER_TURN)
        while self._waiting and self._credit > 0:
            _, cost, work = self._waiting.popleft()
            self._credit -= cost
            self._loop.call_soon(work)
        if self._waiting:
            self._loop.call_soon(self._release)
