"""Where all work waits that no game is waiting for: lists, newcomers, the coach, pages.

Only a few items go through in each turn of the event loop, and between turns the loop reads its sockets. So however
long this queue is, a move waits for one turn's worth of it.
"""

import asyncio
from collections import deque

from structlog.typing import FilteringBoundLogger

from noughts.protocol.errors import Code, Refused

# From the arrival of any request, in this queue or in another.
DEADLINE = 5.0

_PER_TURN = 8
_MAX_LENGTH = 10_000
# Once the front of the queue has waited this long, newcomers are refused at once.
_MAX_WAIT = 3.0
_CALM_AFTER = 1.0


def too_busy() -> Refused:
    return Refused(Code.UNAVAILABLE, "The server is too busy just now. Try again shortly.")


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
        self._waiting: deque[tuple[float, asyncio.Future[None]]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    async def turn(self) -> None:
        """Waits for the caller's turn, or raises Refused at once."""
        now, waiting = self._loop.time(), self._waiting
        if not waiting:
            self._loop.call_soon(self._release)
        elif len(waiting) >= _MAX_LENGTH or now - waiting[0][0] > _MAX_WAIT:
            self._overload.note("more requests come than the node can answer")
            raise too_busy()
        future = self._loop.create_future()
        waiting.append((now, future))
        await future

    def check_deadline(self, arrived: float) -> None:
        """Raises Refused for a request that has waited so long that its sender has stopped hoping."""
        if self._loop.time() - arrived > DEADLINE:
            self._overload.note("requests wait for longer than their deadline")
            raise too_busy()

    def _release(self) -> None:
        for _ in range(min(_PER_TURN, len(self._waiting))):
            _, future = self._waiting.popleft()
            if not future.done():
                future.set_result(None)
        if self._waiting:
            self._loop.call_soon(self._release)
