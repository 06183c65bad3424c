"""The embedded store: one SQLite file in WAL mode, for one node.

Commits run on the event loop, as they only append to the log. A checkpoint waits for the disk, and so does starting
the log again after one, so both run in a thread. Service time stops whenever the one node does, so that node's lease
never expires.
"""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from noughts.batcher import Batcher, Spawn
from noughts.store.base import MAX_TICK_MS, NODE_MEMORY_MS, Beat, Conflict, Hear, Index, Stored, StoreDown, Write

Answer = TypeVar("Answer")

SCHEMA_VERSION = 1
# `review_at` is a lower bound of `expires_at`. Indexing it instead spares every move an index update.
_SCHEMA = f"""
BEGIN;
CREATE TABLE rooms (
    code TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, data BLOB NOT NULL,
    expires_at INTEGER NOT NULL, review_at INTEGER NOT NULL
);
CREATE INDEX rooms_by_review ON rooms (review_at);
CREATE TABLE shelves (code TEXT PRIMARY KEY, shelf TEXT NOT NULL, rank INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX shelves_in_order ON shelves (shelf, rank);
CREATE TABLE service_time (now INTEGER NOT NULL, wall INTEGER NOT NULL);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
# When each node stopped; null for the one that runs. A reader of schema 1 needs none of it, so the version stays.
_NODES = "CREATE TABLE IF NOT EXISTS nodes (name TEXT PRIMARY KEY, last_beat INTEGER) WITHOUT ROWID"
_CHECKPOINT_AFTER_WRITES = 12_000
_CHECKPOINT_AFTER_BEATS = 300
_SWEEP_PER_BEAT = 400
_DATE_JUMP_MS = 5000


def _date_at_boot() -> int:
    """In ms. It changes only when the machine's date is set, or the machine wakes from sleep."""
    return (time.time_ns() - time.monotonic_ns()) // 1_000_000


class SqliteStore:
    """With no folder, the rooms are kept in memory and go with the process."""

    def __init__(self, folder: Path | None, spawn: Spawn) -> None:
        self._folder, self._spawn = folder, spawn
        self.fault: str | None = "not connected"
        self.on_broadcast: Callable[[bytes], None] = lambda message: None
        self._connections: list[sqlite3.Connection] = []
        self._reading: sqlite3.Cursor | None = None
        self._stopped_nodes: dict[str, int] = {}
        self._batcher = Batcher[Write, Conflict | None](partial(self._change, self._write_batch), spawn, StoreDown)
        self._writes = self._beats = 0
        self._date_at_boot = _date_at_boot()
        self._checkpointed, self._writable = asyncio.Event(), asyncio.Event()
        self._checkpointed.set()
        self._writable.set()

    async def connect(self, hear: Hear) -> None:
        if self._connections:
            # A full disk may have stopped the log from growing. Once checkpointed, it can be reused.
            self._start_checkpoint()
        else:
            try:
                self._open()
            except (OSError, sqlite3.Error) as error:
                await self.close()
                if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                    raise StoreDown("another noughts server is using it") from None
                raise StoreDown(getattr(error, "strerror", None) or str(error)) from None
        self.fault = None

    def _open(self) -> None:
        path = ":memory:"
        if self._folder:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The system drops this lock when the process ends, however it ends.
            self._connect(str(self._folder / "lock")).executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            path = str(self._folder / "rooms.db")
        self._db = self._connect(path)
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > SCHEMA_VERSION:
            raise sqlite3.DatabaseError("a newer noughts wrote it")
        # Each commit writes whole pages, and a room is far smaller than the usual one. Older files keep their size.
        self._db.executescript(
            "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA wal_autocheckpoint = 0; PRAGMA busy_timeout = 500"
        )
        if version == 0:
            self._db.executescript(_SCHEMA)
        self._db.execute(_NODES)
        self._checkpointer = self._connect(path)
        self._checkpointer.executescript("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0")

    def _connect(self, path: str) -> sqlite3.Connection:
        self._connections.append(sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False))
        return self._connections[-1]

    async def warnings(self) -> list[str]:
        return []

    def _transaction(self, work: Callable[..., Answer], *args: object, begin: str = "BEGIN") -> Answer:
        if self.fault:
            raise StoreDown(self.fault)
        try:
            with self._db:
                self._db.execute(begin)
                answer = work(*args)
                # The `with` would commit too, but it prepares its statement anew each time.
                self._db.execute("COMMIT")
                return answer
        except sqlite3.Error as error:
            if self._reading and getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                # Another program is writing, or has written. SQLite waits for that only when we are not reading.
                self._stop_reading()
                return self._transaction(work, *args, begin=begin)
            self.fault = str(error)
            raise StoreDown(self.fault) from None

    async def _change(self, work: Callable[..., Answer], *args: object) -> Answer:
        """Before 3.51.3, SQLite may not survive a write that restarts the log just as a checkpoint starts."""
        if not self._writable.is_set():
            await self._writable.wait()
        return self._transaction(work, *args, begin="BEGIN IMMEDIATE")

    def _date(self) -> int:
        """The date in ms, which jumps only in `_follow_date`."""
        return self._date_at_boot + time.monotonic_ns() // 1_000_000

    async def _follow_date(self) -> None:
        """If the machine's date has jumped, each record keeps the time that it had left."""
        jump = _date_at_boot() - self._date_at_boot
        if abs(jump) > _DATE_JUMP_MS:
            query = "UPDATE rooms SET expires_at = expires_at + ?1, review_at = review_at + ?1"
            await self._change(self._db.execute, query, (jump,))
            self._date_at_boot += jump

    async def read(self, code: str) -> Stored | None:
        self._stop_reading()
        return self._transaction(self._read, code, self._date())

    def _read(self, code: str, date: int) -> Stored | None:
        query = "SELECT stamp, CAST(data AS BLOB), expires_at - ?1 FROM rooms WHERE code = ?2 AND expires_at > ?1"
        row = self._db.execute(query, (date, code)).fetchone()
        return row and Stored(*row)

    def write(self, write: Write) -> Awaitable[Conflict | None]:
        return self._batcher.do(write)

    def _write_batch(self, writes: list[Write]) -> list[Conflict | None]:
        # An unfinished query keeps the read lock between commits, which spares each four of its six calls to fcntl.
        self._reading = self._reading or self._db.execute("SELECT 1 FROM sqlite_master")
        date = self._date()
        answers = [None if self._write(each, date) else Conflict(self._read(each.code, date)) for each in writes]
        self._writes += len(writes)
        if self._writes >= _CHECKPOINT_AFTER_WRITES:
            self._start_checkpoint()
        return answers

    def _stop_reading(self) -> None:
        """Until then, this connection sees no other program's writes, and a checkpoint cannot finish."""
        if self._reading:
            self._reading.close()
            self._reading = None

    def _write(self, write: Write, date: int) -> bool:
        execute, record = self._db.execute, write.record
        if record is None:
            done = execute("DELETE FROM rooms WHERE code = ? AND stamp = ?", (write.code, write.expected))
        elif write.expected:
            done = execute(
                "UPDATE rooms SET stamp = ?, data = ?, expires_at = ? WHERE code = ? AND stamp = ? AND expires_at > ?",
                (record.stamp, record.data, date + record.ttl, write.code, write.expected, date),
            )
        elif write.index == "seek" and execute("SELECT 1 FROM shelves WHERE shelf = 'seek'").fetchone():
            return False
        else:
            done = execute(
                "INSERT INTO rooms VALUES (?1, ?2, ?3, ?4, ?4) ON CONFLICT (code) DO UPDATE"
                " SET stamp = ?2, data = ?3, expires_at = ?4, review_at = ?4 WHERE expires_at <= ?5",
                (write.code, record.stamp, record.data, date + record.ttl, date),
            )
        if not done.rowcount:
            return False
        if write.index is None:
            if write.old_index:
                execute("DELETE FROM shelves WHERE code = ?", (write.code,))
        elif write.index != "seek" or write.old_index != "seek":
            rank = time.time_ns() * (1 if write.index == "seek" else -1)
            execute("INSERT OR REPLACE INTO shelves VALUES (?, ?, ?)", (write.code, write.index, rank))
        return True

    async def listed(self, index: Index, limit: int) -> list[str]:
        query = "SELECT code FROM shelves WHERE shelf = ? ORDER BY rank LIMIT ?"
        return self._transaction(lambda: [code for (code,) in self._db.execute(query, (index, limit))])

    async def unlist(self, index: Index, code: str) -> None:
        await self._change(self._db.execute, "DELETE FROM shelves WHERE code = ? AND shelf = ?", (code, index))

    async def scan(self, cursor: int, count: int) -> tuple[int, list[str]]:
        query = "SELECT rowid, code FROM rooms WHERE rowid > ? ORDER BY rowid LIMIT ?"
        rows = self._transaction(lambda: self._db.execute(query, (cursor, count)).fetchall())
        return rows[-1][0] if len(rows) == count else 0, [code for _, code in rows]

    async def broadcast(self, message: bytes) -> int:
        await self.ping()
        self.on_broadcast(message)
        return 1

    async def beat(self, node: str | None, *, new: bool = False, at_least: int = 0) -> Beat:
        self._stop_reading()
        await self._follow_date()
        return await self._change(self._beat, node, new, at_least)

    def _beat(self, node: str | None, new: bool, at_least: int) -> Beat:
        db, date = self._db, self._date()
        last, last_date = db.execute("SELECT now, wall FROM service_time").fetchone() or (date, date)
        now = last + max(0, min(date - last_date, max(MAX_TICK_MS, at_least - last)))
        db.execute("INSERT OR REPLACE INTO service_time (rowid, now, wall) VALUES (1, ?, ?)", (now, date))
        if new:
            db.execute("UPDATE nodes SET last_beat = ? WHERE last_beat IS NULL", (last,))
            db.execute("DELETE FROM nodes WHERE last_beat <= ? OR name = ?", (now - NODE_MEMORY_MS, node))
            self._stopped_nodes = dict(db.execute("SELECT name, last_beat FROM nodes"))
            db.execute("INSERT INTO nodes VALUES (?, NULL)", (node,))
        self._sweep(date)
        self._beats += 1
        if self._beats >= _CHECKPOINT_AFTER_BEATS:
            self._start_checkpoint()
        living = {node: now} if node else {}
        return Beat(now, date, frozenset(living), self._stopped_nodes | living)

    async def ping(self) -> None:
        if self.fault:
            raise StoreDown(self.fault)

    async def retire(self, node: str) -> None:
        await self._change(self._db.execute, "DELETE FROM nodes WHERE name = ?", (node,))

    def _sweep(self, date: int) -> None:
        query = "SELECT code, expires_at FROM rooms WHERE review_at <= ? LIMIT ?"
        rows = self._db.execute(query, (date, _SWEEP_PER_BEAT)).fetchall()
        expired = [(code,) for code, expires_at in rows if expires_at <= date]
        self._db.executemany("DELETE FROM rooms WHERE code = ?", expired)
        self._db.executemany("DELETE FROM shelves WHERE code = ?", expired)
        self._db.executemany("UPDATE rooms SET review_at = ?2 WHERE code = ?1", [row for row in rows if row[1] > date])
        self._writes += len(rows)

    def _start_checkpoint(self) -> None:
        self._writes = self._beats = 0
        if self._folder and self._checkpointed.is_set():
            self._checkpointed.clear()
            self._spawn(self._run_checkpoint())

    async def _run_checkpoint(self) -> None:
        # The log starts again only after a checkpoint that no commit has overtaken. So the first pass
        # copies the bulk while play goes on, and writes wait only for the short second one.
        try:
            await asyncio.to_thread(self._copy_log)
            self._writable.clear()
            self._stop_reading()
            await asyncio.to_thread(self._copy_log, restart=True)
        finally:
            self._writable.set()
            self._checkpointed.set()

    def _copy_log(self, restart: bool = False) -> None:
        # A failure loses nothing: the log stays, and if the disk is full the next commit reports it.
        with suppress(sqlite3.Error):
            self._checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            if restart:
                # The first write after a checkpoint syncs the log's new header. This one changes nothing.
                self._checkpointer.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    async def close(self) -> None:
        self.fault = "closed"
        await self._checkpointed.wait()
        self._stop_reading()
        while self._connections:
            self._connections.pop().close()
