"""Lets jobs that come together share one piece of work, such as a round trip or a transaction."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Generic, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# Starts a background task that somebody supervises.
Spawn = Callable[[Coroutine[None, None, None]], object]

# Bounds how long one batch can hold up the event loop, or Redis.
MAX_BATCH = 256


class Batcher(Generic[Job, Answer]):
    """A batch holds the jobs of one turn of the event loop, or all that came while `at_once` batches were running.

    An exception from `run` reaches every job of its batch. One that is not `expected` is a bug, and ends the task too.
    """

    def __init__(
        self,
        run: Callable[[list[Job]], Awaitable[list[Answer]]],
        spawn: Spawn,
        expected: type[Exception] = Exception,
        at_once: int = 1,
    ) -> None:
        self._run, self._spawn, self._expected = run, spawn, expected
        self._loop = asyncio.get_running_loop()
        self._jobs: list[Job] = []
        self._futures: list[asyncio.Future[Answer]] = []
        self._spare = at_once
        self._starting = self._had_company = self._turn_is_taken = False

    async def do(self, job: Job) -> Answer:
        """As `submit`, but while jobs come one by one, each runs at once, in the caller's own task."""
        if self._had_company or self._turn_is_taken or self._jobs or not self._spare:
            return await self.submit(job)
        self._turn_is_taken = True
        self._loop.call_soon(self._end_turn)
        self._spare -= 1
        try:
            return (await self._run([job]))[0]
        except Exception as error:
            if not isinstance(error, self._expected):
                self._spawn(_fail(error))
            raise
        finally:
            self._spare += 1
            self._start()

    def _end_turn(self) -> None:
        self._turn_is_taken = False

    def submit(self, job: Job) -> asyncio.Future[Answer]:
        future: asyncio.Future[Answer] = self._loop.create_future()
        self._jobs.append(job)
        self._futures.append(future)
        if not self._starting:
            self._start()
        return future

    def _start(self) -> None:
        if self._jobs and self._spare and not self._starting:
            self._spare -= 1
            self._starting = True
            self._spawn(self._run_batch())

    async def _run_batch(self) -> None:
        jobs, futures = self._jobs[:MAX_BATCH], self._futures[:MAX_BATCH]
        del self._jobs[:MAX_BATCH], self._futures[:MAX_BATCH]
        self._starting, self._had_company = False, len(jobs) > 1
        self._start()
        try:
            answers = await self._run(jobs)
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


async def _fail(error: Exception) -> None:
    raise error
