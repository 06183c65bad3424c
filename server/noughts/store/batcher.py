"""Lets the reads and writes of one turn of the event loop share a round trip or a transaction."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from noughts.store.base import StoreDown

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# Bounds how long one batch can hold up the event loop, or Redis.
MAX_BATCH = 256


class Batcher(Generic[Job, Answer]):
    def __init__(self, run: Callable[[list[Job]], Awaitable[list[Answer]]]) -> None:
        self._run = run
        self._jobs: list[Job] = []
        self._futures: list[asyncio.Future[Answer]] = []
        self._task: asyncio.Task[None] | None = None

    def submit(self, job: Job) -> asyncio.Future[Answer]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Answer] = loop.create_future()
        self._jobs.append(job)
        self._futures.append(future)
        if self._task is None:
            self._task = loop.create_task(self._work())
        return future

    async def _work(self) -> None:
        while self._jobs:
            jobs, futures = self._jobs[:MAX_BATCH], self._futures[:MAX_BATCH]
            del self._jobs[:MAX_BATCH], self._futures[:MAX_BATCH]
            try:
                answers = await self._run(jobs)
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(StoreDown(str(error)))
            else:
                for future, answer in zip(futures, answers, strict=True):
                    if not future.done():
                        future.set_result(answer)
        self._task = None
