"""The embedded store's SQL. Every call blocks, so `SqliteStore` makes them in its threads."""

import sqlite3
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from noughts.store.base import (
    MAX_TICK_MS,
    NODE_MEMORY_MS,
    OLDEST_FIRST,
    RESULT,
    RESULTS_KEPT_FOR_MS,
    Beat,
    Check,
    Committed,
    Conflict,
    Index,
    Outcome,
    Renewal,
    ServiceTime,
    Stored,
    Verified,
    Write,
)
from noughts.store.sqlite_file import DatabaseFile

# By `keeps_expiry`. The first pair is for the usual write, which needs no earlier review.
_SET = [f"UPDATE rooms SET stamp = ?1, data = ?2, expires_at = {expiry}" for expiry in ("?3", "min(expires_at, ?3)")]
_WHERE_HELD = "WHERE code = ?4 AND stamp = ?5 AND expires_at > ?6"
_REPLACE_ALONE = [f"{each} {_WHERE_HELD} AND review_at <= ?3" for each in _SET]
_REPLACE = [f"{each}, review_at = min(review_at, ?3) {_WHERE_HELD}" for each in _SET]
_INSERT = """
INSERT INTO rooms VALUES (?1, ?2, ?3, ?4, ?4)
ON CONFLICT (code) DO UPDATE SET stamp = ?2, data = ?3, expires_at = ?4, review_at = ?4 WHERE expires_at <= ?5
"""
_IS_A_RESULT = f"code <= '{RESULT}{'9' * 16}'"
_LAST_ROWID = 2**63 - 1
_SWEEP_PER_BEAT = 400
_DATE_JUMP_MS = 5000


def _since_boot() -> int:
    """The ns since boot, with the time spent asleep, which Linux and macOS leave out of `time.monotonic`."""
    if sys.platform == "win32":
        return time.monotonic_ns()
    return time.clock_gettime_ns(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


def _date_at_boot() -> int:
    """The date at which the machine booted, in ms. It changes only when the machine's date is set."""
    return (time.time_ns() - _since_boot()) // 1_000_000


class Database:
    """The records in the file. `read`, `listed`, `scan`, `results` and `service_time` use its second connection."""

    def __init__(self, folder: Path | None) -> None:
        self.file = DatabaseFile(folder)
        self._stopped_nodes: dict[str, int] = {}
        self._date_at_boot = _date_at_boot()
        self.results_added = self._results_written = 0
        """The number of results that have been committed."""

    def _date(self) -> int:
        """The date in ms, which jumps only in `_follow_date`."""
        return self._date_at_boot + _since_boot() // 1_000_000

    def _follow_date(self) -> None:
        """Follows a jump in the machine's date, so that each record keeps the time that it had left."""
        jump = _date_at_boot() - self._date_at_boot
        if abs(jump) > _DATE_JUMP_MS:
            self.file.db.execute("UPDATE rooms SET expires_at = expires_at + ?1, review_at = review_at + ?1", (jump,))
            self._date_at_boot += jump

    def commit(self, changes: Sequence[Write | Check], renewal: Renewal | None) -> Committed:
        # A heartbeat alone is not synced, or a lone move would often wait for that. To lose one only gives time back.
        # The first is, as the last process may have died between a write and its sync.
        self.file.set_syncing(bool(changes or (renewal and renewal.is_new)))
        if renewal:
            self._follow_date()
        db, date = self.file.db, self._date()
        with db:
            db.execute("BEGIN IMMEDIATE")
            outcomes = self._apply(changes, date)
            beat = self._beat(renewal, date) if renewal else None
            # The `with` would commit too, but it prepares its statement anew each time.
            db.execute("COMMIT")
        self.results_added = self._results_written
        self.file.check()
        self.file.has_traces |= bool(changes)
        if renewal:
            self.file.wipe_if_due(date)
        return Committed(outcomes, beat)

    def _apply(self, changes: Sequence[Write | Check], date: int) -> list[Outcome]:
        """Most changes only replace a record, and those share one statement."""
        replacements: tuple[list[Any], list[Any]] = [], []
        others = {}
        for number, each in enumerate(changes):
            if (
                isinstance(each, Write)
                and (new := each.record)
                and each.expected
                and not (each.index or each.old_index or each.results)
            ):
                # A bytearray is bound as it is, where bytes are first offered to every adapter.
                row = new.stamp, bytearray(new.data), date + new.ttl, each.code, each.expected, date
                replacements[each.keeps_expiry].append(row)
            else:
                others[number] = each
        for statement, rows in zip(_REPLACE_ALONE, replacements, strict=True):
            if rows and self.file.db.executemany(statement, rows).rowcount != len(rows):
                others = dict(enumerate(changes))
        outcomes: list[Outcome] = [None] * len(changes)
        for number, each in others.items():
            outcomes[number] = self._apply_one(each, date)
        return outcomes

    def _apply_one(self, change: Write | Check, date: int) -> Outcome:
        if isinstance(change, Write) and self._write(change, date):
            return None
        held = _read(self.file.db, change.code, date)
        if isinstance(change, Check):
            return Verified(held.ttl if held else 0) if change.expected == (held and held.stamp) else Conflict(held)
        # The shared statement may have made this one before it met another's conflict.
        return None if held and change.record and held.stamp == change.record.stamp else Conflict(held)

    def _write(self, write: Write, date: int) -> bool:
        execute, record = self.file.db.execute, write.record
        if record is None:
            done = execute("DELETE FROM rooms WHERE code = ? AND stamp = ?", (write.code, write.expected))
        elif write.expected:
            row = record.stamp, record.data, date + record.ttl, write.code, write.expected, date
            done = execute(_REPLACE[write.keeps_expiry], row)
        elif write.index == "seek" and execute("SELECT 1 FROM shelves WHERE shelf = 'seek'").fetchone():
            return False
        else:
            done = execute(_INSERT, (write.code, record.stamp, record.data, date + record.ttl, date))
        if not done.rowcount:
            return False
        for result in write.results:
            assert record
            self._results_written += 1
            last = execute(f"SELECT max(code) FROM rooms WHERE code > '{RESULT}' AND {_IS_A_RESULT}").fetchone()[0]
            expires_at = date + RESULTS_KEPT_FOR_MS
            number = max(int(last.removeprefix(RESULT)) + 1 if last else 0, expires_at * 1000)
            execute(_INSERT, (f"{RESULT}{number:016}", record.stamp, result.encode(), expires_at, date))
        if write.index is None:
            if write.old_index:
                execute("DELETE FROM shelves WHERE code = ?", (write.code,))
        elif write.index != "seek" or write.old_index != "seek":
            rank = time.time_ns() * (1 if write.index in OLDEST_FIRST else -1)
            execute("INSERT OR REPLACE INTO shelves VALUES (?, ?, ?)", (write.code, write.index, rank))
        return True

    def _beat(self, renewal: Renewal, date: int) -> Beat:
        db, node = self.file.db, renewal.node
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
        if rows := self.file.db.execute(query, (date, _SWEEP_PER_BEAT)).fetchall():
            expired = [(code,) for code, expires_at in rows if expires_at <= date]
            self.file.db.executemany("DELETE FROM rooms WHERE code = ?", expired)
            self.file.db.executemany("DELETE FROM shelves WHERE code = ?", expired)
            self.file.has_traces = True
            renewed = [row for row in rows if row[1] > date]
            self.file.db.executemany("UPDATE rooms SET review_at = ?2 WHERE code = ?1", renewed)

    def unlist(self, index: Index, code: str) -> None:
        self.file.set_syncing(False)
        self.file.db.execute("DELETE FROM shelves WHERE code = ? AND shelf = ?", (code, index))

    def retire(self, node: str) -> None:
        self.file.set_syncing(False)
        self.file.db.execute("DELETE FROM nodes WHERE name = ?", (node,))

    def read(self, codes: list[str]) -> list[Stored | None]:
        date = self._date()
        with self.file.reading:
            self.file.reading.execute("BEGIN")
            return [_read(self.file.reading, code, date) for code in codes]

    def listed(self, index: Index, limit: int) -> list[str]:
        query = "SELECT code FROM shelves WHERE shelf = ? ORDER BY rank LIMIT ?"
        return [code for (code,) in self.file.reading.execute(query, (index, limit))]

    def scan(self, cursor: int, count: int) -> tuple[int, dict[str, Stored]]:
        query = "SELECT rowid, code, stamp, CAST(data AS BLOB), expires_at - ? FROM rooms WHERE rowid > ? LIMIT ?"
        rows = self.file.reading.execute(query, (self._date(), min(cursor, _LAST_ROWID), count)).fetchall()
        return rows[-1][0] if len(rows) == count else 0, {row[1]: Stored(*row[2:]) for row in rows if row[4] > 0}

    def results(self, after: int, count: int) -> tuple[int, dict[int, Stored]]:
        fields = f"CAST(substr(code, {len(RESULT) + 1}) AS INTEGER), stamp, CAST(data AS BLOB), expires_at - ?"
        query = f"SELECT {fields} FROM rooms WHERE code > ? AND {_IS_A_RESULT} ORDER BY code LIMIT ?"
        rows = self.file.reading.execute(query, (self._date(), f"{RESULT}{after:016}", count)).fetchall()
        return rows[-1][0] if rows else after, {row[0]: Stored(*row[1:]) for row in rows if row[3] > 0}

    def service_time(self) -> ServiceTime:
        [now] = self.file.reading.execute("SELECT now FROM service_time").fetchone() or [0]
        last_beats = self.file.reading.execute("SELECT name, coalesce(last_beat, ?) FROM nodes", (now,))
        return ServiceTime(now, dict(last_beats))

    def set_service_time(self, given: ServiceTime) -> None:
        self.file.set_syncing(True)
        with self.file.db as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute("REPLACE INTO service_time (rowid, now, wall) VALUES (1, ?, ?)", (given.now, self._date()))
            db.execute("DELETE FROM nodes")
            db.executemany("INSERT INTO nodes VALUES (?, ?)", given.last_beats.items())


def _read(db: sqlite3.Connection, code: str, date: int) -> Stored | None:
    query = "SELECT stamp, CAST(data AS BLOB), expires_at - ?1 FROM rooms WHERE code = ?2 AND expires_at > ?1"
    row = db.execute(query, (date, code)).fetchone()
    return row and Stored(*row)
