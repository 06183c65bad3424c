"""Lets callers who come together share one piece of work, such as a round trip to the store."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Starts a background task that somebody supervises.
Spawn = Callable[[Coroutine[None, None, None]], object]

# Bounds how long one batch can hold up the event loop, or Redis.
MAX_BATCH = 256


class Batcher(Generic[Item, Answer]):
    """A batch holds the items of one pass of the event loop, or all that came while `at_once` batches were running.

    An exception from `run` reaches every item of its batch. One that is not `expected` is a bug, and ends the task too.
    """

    def __init__(
        self,
        run: Callable[[list[Item]], Awaitable[list[Answer]]],
        spawn: Spawn,
        expected: type[Exception] = Exception,
        at_once: int = 1,
    ) -> None:
        self._run, self._spawn, self._expected = run, spawn, expected
        self._loop = asyncio.get_running_loop()
        self._items: list[Item] = []
        self._futures: list[asyncio.Future[Answer]] = []
        self._spare = at_once
        self._starting = False

    def submit(self, item: Item) -> asyncio.Future[Answer]:
        future: asyncio.Future[Answer] = self._loop.create_future()
        self._items.append(item)
        self._futures.append(future)
        self._start()
        return future

    def _start(self) -> None:
        if self._items and self._spare and not self._starting:
            self._spare -= 1
            self._starting = True
            self._spawn(self._run_batch())

    async def _run_batch(self) -> None:
        items, futures = self._items[:MAX_BATCH], self._futures[:MAX_BATCH]
        del self._items[:MAX_BATCH], self._futures[:MAX_BATCH]
        self._starting = False
        self._start()
        try:
            answers = await self._run(items)
        except Exception as error:
            for future in futures:
                if not future.done():
                    future.set_exception(error)
            if not isinstance(error, self._expected):
                raise
        else:
            for future, answer in zip(futures, answers, strict=True):
                if not future.done():
                    future.set_result(answer)
        self._spare += 1
        self._start()


async def together(work: Iterable[Awaitable[Answer]]) -> list[Answer]:
    """Awaits work that is started together, and so shares a round trip. None is left running when one fails."""
    results: list[Answer] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
