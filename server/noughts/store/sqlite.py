"""The embedded store: one SQLite file in WAL mode, for one node.

One thread writes and another reads, so the event loop never waits for the disk, and a read never waits for a sync.
SQLite shows a commit to readers only once it is synced. Service time stops whenever the one node does, so that node's
lease never expires.
"""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from noughts.batcher import Batcher, Spawn
from noughts.store.base import (
    Check,
    Committed,
    Index,
    OnUpdate,
    Renewal,
    Stored,
    StoreDown,
    StoreSlow,
    Write,
)
from noughts.store.sqlite_database import Database
from noughts.store.worker import Worker

Answer = TypeVar("Answer")

_ANSWER_WITHIN = 5.0


class SqliteStore:
    """With no folder, the rooms are kept in memory and go with the process."""

    commits_at_once = 1

    def __init__(self, folder: Path | None, spawn: Spawn) -> None:
        self.fault: str | None = "not connected"
        self.on_broadcast: Callable[[bytes], None] = lambda message: None
        self._database, self._loop = Database(folder), asyncio.get_running_loop()
        self._reads, self._is_in_memory = Batcher(self._read, spawn, StoreDown), folder is None
        self._threads: list[Worker] = []

    async def connect(self, on_update: OnUpdate) -> None:
        if not self._threads:
            self._threads = [Worker()] if self._is_in_memory else [Worker(), Worker()]
            self._writer, self._reader = self._threads[0], self._threads[-1]
        await self._answer(self._writer.call(self._database.open))
        self.fault = None

    async def warnings(self) -> list[str]:
        return []

    async def commit(self, node: str, changes: Sequence[Write | Check], renewal: Renewal | None = None) -> Committed:
        committing = self._answer(self._call(self._writer, self._database.commit, changes, renewal))
        if renewal is None:
            return await committing
        # Heartbeats come often enough to watch over every other call.
        watchdog = self._loop.call_later(_ANSWER_WITHIN, self._writer.give_up, TimeoutError)
        try:
            return await committing
        finally:
            watchdog.cancel()

    def read(self, code: str) -> Awaitable[Stored | None]:
        return self._reads.submit(code)

    async def _read(self, codes: list[str]) -> list[Stored | None]:
        return await self._answer(self._call(self._reader, self._database.read, codes))

    async def listed(self, index: Index, limit: int) -> list[str]:
        return await self._answer(self._call(self._reader, self._database.listed, index, limit))

    async def scan(self, cursor: int, count: int) -> tuple[int, list[str]]:
        return await self._answer(self._call(self._reader, self._database.scan, cursor, count))

    async def unlist(self, index: Index, code: str) -> None:
        await self._answer(self._call(self._writer, self._database.unlist, index, code))

    async def retire(self, node: str) -> None:
        await self._answer(self._call(self._writer, self._database.retire, node))

    async def broadcast(self, message: bytes) -> int:
        await self.ping()
        self.on_broadcast(message)
        return 1

    async def ping(self) -> None:
        if self.fault:
            raise StoreDown(self.fault)

    async def close(self) -> None:
        self.fault, threads, self._threads = "closed", self._threads, []
        if threads:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ANSWER_WITHIN):
                    await self._reader.call(lambda: None)
                    await self._writer.call(self._database.close)
        for thread in threads:
            thread.stop()

    def _call(self, thread: Worker, function: Callable[..., Answer], *args: object) -> Awaitable[Answer]:
        if self.fault:
            raise StoreDown(self.fault)
        return thread.call(function, *args)

    async def _answer(self, answering: Awaitable[Answer]) -> Answer:
        try:
            return await answering
        except TimeoutError:
            self.fault = "the disk does not answer"
            raise StoreSlow(self.fault) from None
        except (OSError, sqlite3.Error) as error:
            self.fault = getattr(error, "strerror", None) or str(error)
            raise StoreDown(self.fault) from None
