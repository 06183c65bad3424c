"""The embedded store's file: its schema, and opening, syncing, wiping and repairing it. Every call blocks."""

import os
import sqlite3
import struct
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

from noughts.store.sqlite_salvage import first_page, is_damage, rooms_in, salvage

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
PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA busy_timeout = 500; PRAGMA secure_delete = ON;
"""
# A file with no application id is from before deleted rows were wiped, and its `review_at` may be too late.
_APPLICATION_ID = int.from_bytes(b"XOXO")
_TIDY = f"""
UPDATE rooms SET review_at = expires_at WHERE review_at > expires_at; VACUUM; PRAGMA application_id = {_APPLICATION_ID};
"""
_WIPE_EVERY_MS, _PAGES_AT_A_TIME = 30_000, 256
_DAMAGED, _DAMAGED_KEPT_FOR = "damaged.db", 86_400
# By the byte that begins a page: the length of its header, for a table's leaves and for the pages above them.
_HEADER_OF_A_PAGE = {13: 8, 5: 12}


class DatabaseFile:
    """The SQLite database in a data folder or, with no folder, in memory."""

    db: sqlite3.Connection
    reading: sqlite3.Connection

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._opened, self._is_open, self._is_syncing = folder, ExitStack(), False, True
        self._inodes: dict[Path, int] = {}
        self.repairs, self._wipe_at = 0, 0
        self.has_traces = True
        """The files may still hold something that has been replaced or deleted, even by the last process."""

    def open(self, as_copy: bool = False) -> None:
        """`as_copy` takes a private copy of all that can be read, and works while a node has the folder."""
        if self._is_open:
            self.check()
            # A full disk may have stopped the log from growing. Once checkpointed, it can be reused.
            self.db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            return
        try:
            if self._folder is None:
                self.db = self.reading = self._connect(":memory:")
                self._set_up()
            elif as_copy:
                self._open_copy(self._folder / "rooms.db")
            else:
                self._open_folder(self._folder)
        except (OSError, sqlite3.Error) as error:
            self.close()
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise OSError("another noughts server is using it") from None
            raise
        self._is_open = True

    def _open_copy(self, path: Path) -> None:
        if not path.exists():
            raise OSError("it holds no rooms.db")
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)) as source:
            if not _has_a_schema(source):
                raise OSError("the start of rooms.db is damaged. Start a server on it, which repairs it")
            _version_of(source)
            self.db = self.reading = self._opened.enter_context(closing(_salvaged(source)))

    def _open_folder(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock, path = folder / "lock", folder / "rooms.db"
        # SQLite gives its other files the mode of the first.
        for each in (lock, path):
            if not each.exists():
                each.touch(0o600)
                # A restore by root must leave files that the server can open.
                if sys.platform != "win32" and os.geteuid() == 0:
                    os.chown(each, folder.stat().st_uid, folder.stat().st_gid)
        # The system drops this lock when the process ends, however it ends.
        self._connect(lock).executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        for each in (lock, *folder.glob("rooms.db*")):
            each.chmod(0o600)
        # Closing it drops SQLite's locks too, so it is opened first and closed last.
        self._bytes = self._opened.enter_context(path.open("r+b", buffering=0))
        self.db = self._connect(path)
        if not (has_a_schema := _has_a_schema(self.db)):
            self.db.close()
            _renew_first_page(self._bytes)
            self.db = self._connect(path)
        self._set_up()
        if not has_a_schema:
            self.repair(self.repairs)
        self.reading = self._connect(path)
        self.reading.execute("PRAGMA busy_timeout = 500")
        self._inodes = {each: each.stat().st_ino for each in (path, folder / "rooms.db-wal")}

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        return self._opened.enter_context(closing(db))

    def _set_up(self) -> None:
        self.db.executescript(_SETTINGS + ("" if _version_of(self.db) else _SCHEMA) + _NODES)
        self._is_syncing = True
        if not self.db.execute("PRAGMA application_id").fetchone()[0]:
            try:
                self.db.executescript(_TIDY)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self.repair(self.repairs)

    def close(self) -> None:
        self._is_open = False
        self._opened.close()

    def set_syncing(self, is_wanted: bool) -> None:
        """Sets whether commits are synced. One that is not is synced with the next that is."""
        if is_wanted != self._is_syncing:
            self.db.execute(f"PRAGMA synchronous = {'FULL' if is_wanted else 'NORMAL'}")
            self._is_syncing = is_wanted

    def check(self) -> None:
        """Raises OSError if a file has gone. SQLite would go on writing to it, and a restart would lose it all."""
        for path, inode in self._inodes.items():
            try:
                if path.stat().st_ino == inode:
                    continue
            except FileNotFoundError:
                pass
            raise OSError(f"{path.name} has been deleted or replaced; move it back, or restart the server")

    def wipe_if_due(self, date: int) -> None:
        """Leaves no trace in any file of what has been replaced or deleted. While anyone reads, it is put off."""
        if not (self._folder and self._inodes and self.has_traces and date >= self._wipe_at):
            return
        self.set_syncing(True)
        self.db.execute("PRAGMA busy_timeout = 0")
        is_busy = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        self.db.execute("PRAGMA busy_timeout = 500")
        if is_busy:
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            _wipe_gaps(self._bytes, self.db.execute("PRAGMA page_size").fetchone()[0])
        # Or a page in the cache would be written back as it was.
        self.db.execute("PRAGMA shrink_memory")
        damaged = self._folder / _DAMAGED
        if damaged.exists() and damaged.stat().st_mtime < time.time() - _DAMAGED_KEPT_FOR:
            damaged.unlink()
        self.has_traces, self._wipe_at = damaged.exists(), date + _WIPE_EVERY_MS

    def repair(self, repairs_seen: int) -> None:
        """Rebuilds a damaged file in one transaction, unless that has been done since `repairs_seen`."""
        if self._folder and repairs_seen == self.repairs:
            (self._folder / _DAMAGED).touch(0o600)
            with closing(sqlite3.connect(self._folder / _DAMAGED)) as kept, closing(_salvaged(self.db)) as new:
                self.db.backup(kept)
                self.set_syncing(True)
                new.backup(self.db)
            self.repairs, self.has_traces = self.repairs + 1, True


def _version_of(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise sqlite3.DatabaseError("a newer noughts wrote it")
    return version


def _has_a_schema(db: sqlite3.Connection) -> bool:
    try:
        db.execute("SELECT 1 FROM sqlite_master").fetchall()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return False
    return True


def _renew_first_page(file: BinaryIO) -> None:
    """Every file of ours has the same schema. Its page size is whichever of our two shows it to hold rooms."""
    file.seek(0)
    data = file.read()
    if not (page_size := next((size for size in (1024, 4096) if any(rooms_in(data, size))), 0)):
        raise OSError("rooms.db is damaged, and no room in it can be read. Restore a backup into an empty folder")
    with closing(_empty(page_size)) as empty:
        file.seek(0)
        file.write(first_page(empty))


def _empty(page_size: int) -> sqlite3.Connection:
    """A new database, in a temporary file that has no name."""
    new = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    new.executescript(f"PRAGMA page_size = {page_size}; PRAGMA secure_delete = ON; {_SCHEMA} {_NODES}; {_TIDY}")
    return new


def _salvaged(source: sqlite3.Connection) -> sqlite3.Connection:
    salvage(source, new := _empty(source.execute("PRAGMA page_size").fetchone()[0]))
    return new


def _wipe_gaps(file: BinaryIO, page_size: int) -> None:
    """Zeroes the unused middle of each page of a table. Nothing may be writing, and the log must be empty.

    `secure_delete` zeroes a row that is deleted. But when SQLite moves rows between pages it can leave copies there,
    and up to one in 150 outlives its row. VACUUM would clear them too, but stops all writing for far longer.
    """
    # Not with mmap, which would close a copy of the descriptor, and so drop SQLite's locks.
    offset = file.seek(page_size)
    while pages := file.read(_PAGES_AT_A_TIME * page_size):
        for page in range(0, len(pages), page_size):
            kind, cells, content = struct.unpack_from(">BxxHH", pages, page)
            if kind in _HEADER_OF_A_PAGE and content <= page_size:
                start, end = page + _HEADER_OF_A_PAGE[kind] + 2 * cells, page + content
                if pages.count(0, start, end) < end - start:
                    file.seek(offset + start)
                    file.write(bytes(end - start))
        offset = file.seek(offset + len(pages))
