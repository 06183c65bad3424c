"""Holds every background task of a node. If one dies, all are ended: a node that limps on would look healthy."""

import asyncio
from collections.abc import Coroutine


class Supervisor:
    def __init__(self) -> None:
        self._group = asyncio.TaskGroup()

    async def start(self) -> None:
        opened = asyncio.Event()
        self._task = asyncio.create_task(self._supervise(opened))
        await opened.wait()

    async def _supervise(self, opened: asyncio.Event) -> ExceptionGroup[Exception] | None:
        try:
            async with self._group:
                opened.set()
                await asyncio.Event().wait()
        except ExceptionGroup as errors:
            return errors
        return None

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        try:
            self._group.create_task(work)
        except RuntimeError:
            # The node is ending, and a socket that closes meanwhile has nobody left to tell.
            work.close()

    async def failure(self) -> Exception:
        """Waits until a task has died, and gives its exception."""
        errors = await asyncio.shield(self._task)
        assert errors
        return errors.exceptions[0]

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
