"""Saves what a damaged SQLite file still holds."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any

_ROOMS = "SELECT code, stamp, CAST(data AS BLOB), expires_at, review_at FROM rooms"
_LEAF_OF_A_TABLE = 13
_MOVE_THE_ROOT = """
PRAGMA writable_schema = ON; UPDATE sqlite_master SET rootpage = {page}; PRAGMA writable_schema = RESET
"""
# A room that could not be read says so for this long, in place of being unknown.
_DAY_MS = 86_400_000


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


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
    try:
        yield from db.execute(_ROOMS)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        yield from rooms_in(db.serialize(), db.execute("PRAGMA page_size").fetchone()[0])


def rooms_in(file: bytes, page_size: int) -> Iterator[tuple[Any, ...]]:
    """The rooms on each page of a file, whatever has become of the pages that lead to it.

    SQLite does the reading: in a copy, one leaf page after another is made the root of the only table.
    """
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(
            f"PRAGMA page_size = {page_size}; CREATE TABLE rooms (code, stamp, data, expires_at, review_at)"
        )
        db.deserialize(first_page(db) + file[page_size:])
        for page, kind in enumerate(file[page_size::page_size], 2):
            if kind == _LEAF_OF_A_TABLE:
                db.executescript(_MOVE_THE_ROOT.format(page=page))
                for (rowid,) in _until_damage(db, "SELECT rowid FROM rooms"):
                    yield from _until_damage(db, f"{_ROOMS} WHERE rowid = ? AND typeof(review_at) = 'integer'", rowid)


def first_page(db: sqlite3.Connection) -> bytes:
    """The page with the schema, less its count of pages, so that it suits a file of any length."""
    page = db.serialize()[: db.execute("PRAGMA page_size").fetchone()[0]]
    return page[:28] + bytes(4) + page[32:]


def _until_damage(db: sqlite3.Connection, query: str, *values: object) -> Iterator[tuple[Any, ...]]:
    try:
        yield from db.execute(query, values)
    except sqlite3.DatabaseError as error:
        if not is_damage(error) and "no such table" not in str(error):
            raise
