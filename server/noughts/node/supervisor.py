"""Holds every background task of a node, and knows which of them the node cannot do without."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial

from structlog.typing import FilteringBoundLogger

from noughts.node.telemetry.metrics import Metrics
from noughts.protocol.errors import Refused
from noughts.store.base import StoreDown

Chore = Callable[[], Awaitable[object]]


class Supervisor:
    def __init__(self, log: FilteringBoundLogger, metrics: Metrics) -> None:
        self._log, self._metrics, self._loop = log, metrics, asyncio.get_running_loop()
        self._tasks: dict[asyncio.Task[None], None] = {}
        self._is_stopping = False
        self.failure: asyncio.Future[BaseException] = self._loop.create_future()
        """The exception of a vital task. The node must then be stopped: one that limped on would look healthy."""

    def spawn(self, work: Coroutine[None, None, None], *, vital: bool = False) -> None:
        if self._is_stopping:
            # A socket that closes meanwhile has nobody left to tell.
            work.close()
            return
        task = self._loop.create_task(work)
        self._tasks[task] = None
        task.add_done_callback(partial(self._ended, vital))

    async def repeat(self, chore: Chore, seconds: float) -> None:
        """Does a chore every so many seconds, whatever became of it the last time."""
        while True:
            await asyncio.sleep(seconds)
            try:
                await chore()
            except (Refused, StoreDown):
                pass
            except Exception as bug:
                self._report(bug)

    def _ended(self, vital: bool, task: asyncio.Task[None]) -> None:
        del self._tasks[task]
        bug = None if task.cancelled() else task.exception()
        if bug and vital and not self.failure.done():
            self.failure.set_result(bug)
        elif bug:
            self._report(bug)

    def _report(self, bug: BaseException) -> None:
        self._log.error("internal_error", exc_info=bug)
        self._metrics.bugs.labels("task").inc()

    async def stop(self) -> None:
        self._is_stopping = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
