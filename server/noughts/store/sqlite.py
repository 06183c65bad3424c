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
    ServiceTime,
    Stored,
    StoreDown,
    StoreSlow,
    Write,
)
from noughts.store.sqlite_database import Database
from noughts.store.sqlite_salvage import is_damage
from noughts.store.worker import Worker

Answer = TypeVar("Answer")

_ANSWER_WITHIN = 5.0


class SqliteStore:
    """The store of a single node. With no folder, the rooms are kept in memory and go with the process."""

    commits_at_once = 1

    def __init__(self, folder: Path | None, spawn: Spawn, as_copy: bool = False) -> None:
        """`as_copy` is for a backup: it reads a private copy of the folder as it is at `connect`."""
        self.fault: str | None = "not connected"
        self.on_broadcast: Callable[[bytes], None] = lambda message: None
        self.on_result: Callable[[], None] = lambda: None
        self._results_seen = 0
        self._database, self._loop, self._as_copy = Database(folder), asyncio.get_running_loop(), as_copy
        self._reads, self._has_one_connection = Batcher(self._read, spawn, StoreDown), folder is None or as_copy
        self._threads: list[Worker] = []

    async def connect(self, on_update: OnUpdate) -> None:
        if not self._threads:
            self._threads = [Worker()] if self._has_one_connection else [Worker(), Worker()]
            self._writer, self._reader = self._threads[0], self._threads[-1]
        await self._call(self._writer, self._database.file.open, self._as_copy, is_connecting=True)
        self.fault = None

    async def warnings(self) -> dict[str, str]:
        repairs = self._database.file.repairs
        advice = (
            f"rooms.db was damaged, and has been rebuilt from all that could be read (repair {repairs}). "
            "Check the disk. The file as it was is kept for a day as damaged.db."
        )
        return {"store_repaired": advice} if repairs else {}

    async def commit(self, node: str, changes: Sequence[Write | Check], renewal: Renewal | None = None) -> Committed:
        # Heartbeats come often enough to watch over every other call.
        watchdog = renewal and self._loop.call_later(_ANSWER_WITHIN, self._writer.give_up, TimeoutError)
        try:
            return await self._call(self._writer, self._database.commit, changes, renewal)
        finally:
            if watchdog:
                watchdog.cancel()
            if self._results_seen != self._database.results_added:
                self._results_seen = self._database.results_added
                self.on_result()

    def read(self, code: str) -> Awaitable[Stored | None]:
        return self._reads.submit(code)

    async def _read(self, codes: list[str]) -> list[Stored | None]:
        return await self._call(self._reader, self._database.read, codes)

    async def listed(self, index: Index, limit: int) -> list[str]:
        return await self._call(self._reader, self._database.listed, index, limit)

    async def scan(self, cursor: int, count: int) -> tuple[int, dict[str, Stored]]:
        return await self._call(self._reader, self._database.scan, cursor, count)

    async def results(self, after: int, count: int) -> tuple[int, dict[int, Stored]]:
        return await self._call(self._reader, self._database.results, after, count)

    async def service_time(self) -> ServiceTime:
        return await self._call(self._reader, self._database.service_time)

    async def set_service_time(self, time: ServiceTime) -> None:
        await self._call(self._writer, self._database.set_service_time, time)

    async def unlist(self, index: Index, code: str) -> None:
        await self._call(self._writer, self._database.unlist, index, code)

    async def retire(self, node: str) -> None:
        await self._call(self._writer, self._database.retire, node)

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
                    await self._writer.call(self._database.file.close)
        for thread in threads:
            thread.stop()

    async def _call(
        self, thread: Worker, function: Callable[..., Answer], *args: object, is_connecting: bool = False
    ) -> Answer:
        """A call that meets damage is made again once the file has been repaired, so other rooms only wait."""
        if self.fault and not is_connecting:
            raise StoreDown(self.fault)
        repairs = self._database.file.repairs
        try:
            try:
                return await thread.call(function, *args)
            except sqlite3.DatabaseError as error:
                if is_connecting or not is_damage(error):
                    raise
            await self._writer.call(self._database.file.repair, repairs)
            return await thread.call(function, *args)
        except TimeoutError:
            self.fault = "the disk does not answer"
            raise StoreSlow(self.fault) from None
        except (OSError, sqlite3.Error) as error:
            self.fault = getattr(error, "strerror", None) or str(error)
            raise StoreDown(self.fault) from None
