"""Saves what a damaged SQLite file still holds."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

_ROWS_AT_A_TIME = 500
# A room that could not be read says so for this long, in place of being unknown.
_DAY_MS = 86_400_000


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT


def salvage(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Copies every row that can be read into an empty database. A room that cannot be read gets an empty record."""
    # A transaction that has met damage cannot be committed, even if it only read.
    with ExitStack() as ending, target:
        ending.callback(source.rollback)
        source.execute("BEGIN")
        target.execute("BEGIN")
        target.executemany("INSERT OR IGNORE INTO rooms VALUES (?, ?, ?, ?, ?)", _readable_rooms(source))
        codes = _until_damage(source, "SELECT code FROM rooms INDEXED BY sqlite_autoindex_rooms_1")
        expires_at = time.time_ns() // 1_000_000 + _DAY_MS
        target.executemany(f"INSERT OR IGNORE INTO rooms VALUES (?, 'lost', '', {expires_at}, 0)", codes)
        for table, values in {"shelves": "?, ?, ?", "service_time": "?, ?", "nodes": "?, ?"}.items():
            rows = _until_damage(source, f"SELECT * FROM {table}")
            target.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({values})", rows)


def _readable_rooms(db: sqlite3.Connection) -> Iterator[tuple[Any, ...]]:
    """Near damage, the rows are asked for one by one."""
    query = "SELECT rowid, code, stamp, CAST(data AS BLOB), expires_at, review_at FROM rooms WHERE rowid"
    after, last = 0, None
    while last is None or after < last:
        try:
            rows = db.execute(f"{query} > ? LIMIT {_ROWS_AT_A_TIME}", (after,)).fetchall()
            if not rows:
                return
            after = rows[-1][0]
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            last = _last_rowid(db) if last is None else last
            near = range(after + 1, after + 1 + _ROWS_AT_A_TIME)
            rows, after = [row for rowid in near for row in _until_damage(db, f"{query} = ?", rowid)], near[-1]
        yield from (row[1:] for row in rows)


def _last_rowid(db: sqlite3.Connection) -> int:
    """The table and each of its indexes know it, and any may be damaged."""
    ways = ("NOT INDEXED", "INDEXED BY rooms_by_review", "INDEXED BY sqlite_autoindex_rooms_1")
    return max((rowid for way in ways for (rowid,) in _until_damage(db, f"SELECT rowid FROM rooms {way}")), default=0)


def _until_damage(db: sqlite3.Connection, query: str, *values: object) -> Iterator[tuple[Any, ...]]:
    try:
        yield from db.execute(query, values)
    except sqlite3.DatabaseError as error:
        if not is_damage(error) and "no such table" not in str(error):
            raise
