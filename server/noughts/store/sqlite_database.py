"""The embedded store's file: its schema and its SQL. Every call blocks, so `SqliteStore` makes them in its threads."""

import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

from noughts.store.base import (
    MAX_TICK_MS,
    NODE_MEMORY_MS,
    Beat,
    Check,
    Committed,
    Conflict,
    Index,
    Outcome,
    Renewal,
    Stored,
    Verified,
    Write,
)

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
# When each node stopped; null for the one that runs. Files of schema 1 may lack this table.
_NODES = "CREATE TABLE IF NOT EXISTS nodes (name TEXT PRIMARY KEY, last_beat INTEGER) WITHOUT ROWID"
# Each commit writes whole pages, and a room is far smaller than the usual one. Older files keep their size.
# macOS syncs only as far as the drive's cache without `fullfsync`.
_SETTINGS = """
PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 4000;
PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA busy_timeout = 500;
"""
_REPLACE = "UPDATE rooms SET stamp = ?, data = ?, expires_at = ? WHERE code = ? AND stamp = ? AND expires_at > ?"
_INSERT = """
INSERT INTO rooms VALUES (?1, ?2, ?3, ?4, ?4)
ON CONFLICT (code) DO UPDATE SET stamp = ?2, data = ?3, expires_at = ?4, review_at = ?4 WHERE expires_at <= ?5
"""
_SWEEP_PER_BEAT = 400
_DATE_JUMP_MS = 5000


def _date_at_boot() -> int:
    """In ms. It changes only when the machine's date is set, or the machine wakes from sleep."""
    return (time.time_ns() - time.monotonic_ns()) // 1_000_000


class Database:
    """`read`, `listed` and `scan` have a connection of their own."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._connections: list[sqlite3.Connection] = []
        self._stopped_nodes: dict[str, int] = {}
        self._date_at_boot = _date_at_boot()

    def open(self) -> None:
        if self._connections:
            # A full disk may have stopped the log from growing. Once checkpointed, it can be reused.
            self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            return
        try:
            self._open()
        except (OSError, sqlite3.Error) as error:
            self.close()
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise OSError("another noughts server is using it") from None
            raise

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
        self._db.executescript(_SETTINGS + (_SCHEMA if version == 0 else "") + _NODES)
        self._is_syncing = True
        self._reading = self._connect(path) if self._folder else self._db
        self._reading.execute("PRAGMA busy_timeout = 500")

    def _connect(self, path: str) -> sqlite3.Connection:
        self._connections.append(sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False))
        return self._connections[-1]

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    def _date(self) -> int:
        """The date in ms, which jumps only in `_follow_date`."""
        return self._date_at_boot + time.monotonic_ns() // 1_000_000

    def _follow_date(self) -> None:
        """If the machine's date has jumped, each record keeps the time that it had left."""
        jump = _date_at_boot() - self._date_at_boot
        if abs(jump) > _DATE_JUMP_MS:
            self._db.execute("UPDATE rooms SET expires_at = expires_at + ?1, review_at = review_at + ?1", (jump,))
            self._date_at_boot += jump

    def _sync(self, is_wanted: bool) -> None:
        """A commit that is not synced now is synced with the next one that is."""
        if is_wanted != self._is_syncing:
            self._db.execute(f"PRAGMA synchronous = {'FULL' if is_wanted else 'NORMAL'}")
            self._is_syncing = is_wanted

    def commit(self, changes: Sequence[Write | Check], renewal: Renewal | None) -> Committed:
        # A heartbeat alone is not synced, or a lone move would often wait for that. To lose one only gives time back.
        # The first is, as the last process may have died between a write and its sync.
        self._sync(bool(changes or (renewal and renewal.is_new)))
        if renewal:
            self._follow_date()
        db, date = self._db, self._date()
        with db:
            db.execute("BEGIN IMMEDIATE")
            outcomes = self._apply(changes, date)
            beat = self._beat(renewal, date) if renewal else None
            # The `with` would commit too, but it prepares its statement anew each time.
            db.execute("COMMIT")
        return Committed(outcomes, beat)

    def _apply(self, changes: Sequence[Write | Check], date: int) -> list[Outcome]:
        """Most changes only replace a record, and those share one statement."""
        replacements, others = [], {}
        for number, each in enumerate(changes):
            if (
                isinstance(each, Write)
                and (new := each.record)
                and each.expected
                and not (each.index or each.old_index)
            ):
                # A bytearray is bound as it is, where bytes are first offered to every adapter.
                replacements.append((new.stamp, bytearray(new.data), date + new.ttl, each.code, each.expected, date))
            else:
                others[number] = each
        if self._db.executemany(_REPLACE, replacements).rowcount != len(replacements):
            others = dict(enumerate(changes))
        outcomes: list[Outcome] = [None] * len(changes)
        for number, each in others.items():
            outcomes[number] = self._apply_one(each, date)
        return outcomes

    def _apply_one(self, change: Write | Check, date: int) -> Outcome:
        if isinstance(change, Write) and self._write(change, date):
            return None
        held = _read(self._db, change.code, date)
        if isinstance(change, Check):
            return (
                Verified(held.ttl if held else 0) if change.expected == (held and held.stamp) else Conflict(held, date)
            )
        # The shared statement may have made this one before it met another's conflict.
        return None if held and change.record and held.stamp == change.record.stamp else Conflict(held, date)

    def _write(self, write: Write, date: int) -> bool:
        execute, record = self._db.execute, write.record
        if record is None:
            done = execute("DELETE FROM rooms WHERE code = ? AND stamp = ?", (write.code, write.expected))
        elif write.expected:
            done = execute(_REPLACE, (record.stamp, record.data, date + record.ttl, write.code, write.expected, date))
        elif write.index == "seek" and execute("SELECT 1 FROM shelves WHERE shelf = 'seek'").fetchone():
            return False
        else:
            done = execute(_INSERT, (write.code, record.stamp, record.data, date + record.ttl, date))
        if not done.rowcount:
            return False
        if write.index is None:
            if write.old_index:
                execute("DELETE FROM shelves WHERE code = ?", (write.code,))
        elif write.index != "seek" or write.old_index != "seek":
            rank = time.time_ns() * (1 if write.index == "seek" else -1)
            execute("INSERT OR REPLACE INTO shelves VALUES (?, ?, ?)", (write.code, write.index, rank))
        return True

    def _beat(self, renewal: Renewal, date: int) -> Beat:
        db, node = self._db, renewal.node
        last, last_date = db.execute("SELECT now, wall FROM service_time").fetchone() or (date, date)
        now = last + max(0, min(date - last_date, max(MAX_TICK_MS, renewal.at_least - last)))
        db.execute("INSERT OR REPLACE INTO service_time (rowid, now, wall) VALUES (1, ?, ?)", (now, date))
        if renewal.is_new:
            db.execute("UPDATE nodes SET last_beat = ? WHERE last_beat IS NULL", (last,))
            db.execute("DELETE FROM nodes WHERE last_beat <= ? OR name = ?", (now - NODE_MEMORY_MS, node))
            self._stopped_nodes = dict(db.execute("SELECT name, last_beat FROM nodes"))
            db.execute("INSERT INTO nodes VALUES (?, NULL)", (node,))
        self._sweep(date)
        living = {node: now} if node else {}
        return Beat(now, date, frozenset(living), self._stopped_nodes | living)

    def _sweep(self, date: int) -> None:
        query = "SELECT code, expires_at FROM rooms WHERE review_at <= ? LIMIT ?"
        if rows := self._db.execute(query, (date, _SWEEP_PER_BEAT)).fetchall():
            expired = [(code,) for code, expires_at in rows if expires_at <= date]
            self._db.executemany("DELETE FROM rooms WHERE code = ?", expired)
            self._db.executemany("DELETE FROM shelves WHERE code = ?", expired)
            renewed = [row for row in rows if row[1] > date]
            self._db.executemany("UPDATE rooms SET review_at = ?2 WHERE code = ?1", renewed)

    def unlist(self, index: Index, code: str) -> None:
        self._sync(False)
        self._db.execute("DELETE FROM shelves WHERE code = ? AND shelf = ?", (code, index))

    def retire(self, node: str) -> None:
        self._sync(False)
        self._db.execute("DELETE FROM nodes WHERE name = ?", (node,))

    def read(self, codes: list[str]) -> list[Stored | None]:
        date = self._date()
        with self._reading:
            self._reading.execute("BEGIN")
            return [_read(self._reading, code, date) for code in codes]

    def listed(self, index: Index, limit: int) -> list[str]:
        query = "SELECT code FROM shelves WHERE shelf = ? ORDER BY rank LIMIT ?"
        return [code for (code,) in self._reading.execute(query, (index, limit))]

    def scan(self, cursor: int, count: int) -> tuple[int, list[str]]:
        query = "SELECT rowid, code FROM rooms WHERE rowid > ? ORDER BY rowid LIMIT ?"
        rows = self._reading.execute(query, (cursor, count)).fetchall()
        return rows[-1][0] if len(rows) == count else 0, [code for _, code in rows]


def _read(db: sqlite3.Connection, code: str, date: int) -> Stored | None:
    query = "SELECT stamp, CAST(data AS BLOB), expires_at - ?1 FROM rooms WHERE code = ?2 AND expires_at > ?1"
    row = db.execute(query, (date, code)).fetchone()
    return row and Stored(*row)
