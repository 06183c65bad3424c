"""Copies a whole site from any store into a file, and from that file into any empty store.

A backup is gzipped JSON lines: a `Header`, and then each `SavedRecord`. gzip's checksum shows any damage or cut.
"""

import gzip
import os
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import SystemRandom

import msgspec

from noughts.batcher import together
from noughts.node.core.copy import stamps
from noughts.node.live import rooms, tournaments
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import is_code
from noughts.rooms import arranged, record
from noughts.rooms.room import Room
from noughts.store.base import RESULT, Index, ServiceTime, Store, Stored, Write, pages, result_pages
from noughts.tournaments import record as tournament_record
from noughts.tournaments.tournament import Tournament

FORMAT = 1
# While this record is there, the store holds part of a backup, and no node may start on it.
RESTORING = "site:restoring"
_AT_A_TIME, _LONGEST_HEADER, _YEAR_MS = 250, 1_000_000, 365 * 86_400_000

# Told how many records have been copied so far.
Progress = Callable[[int], None]


class CannotCopy(Exception):
    """The reason that a backup or a restore cannot be made, in one line that says what to do."""


class Header(msgspec.Struct, tag="noughts backup", tag_field="kind"):
    format: int
    date: int
    time: ServiceTime


class SavedRecord(msgspec.Struct, omit_defaults=True):
    code: str
    expires: int
    """The date at which the record expires, in ms."""
    record: msgspec.Raw
    index: Index | None = None


class Copied(msgspec.Struct):
    date: int
    """The date at which the backup was taken, in ms."""
    path: Path
    counts: Counter[str] = msgspec.field(default_factory=Counter)
    """The number of records of each kind: "room", "tournament" and "other"."""
    unreadable: list[str] = []
    expired: int = 0


def kind_of(code: str, data: bytes) -> str:
    """A record's kind is "room", "tournament" or "other", or empty if it is damaged."""
    kind = record.kind_of(data)
    return kind if not kind or (is_code(code) and kind in ("room", "tournament")) else "other"


def _now() -> int:
    return time.time_ns() // 1_000_000


async def back_up(store: Store, path: Path, progress: Progress) -> Copied:
    """Writes a backup. Raises CannotCopy, StoreDown or OSError, and then leaves whatever had that name as it was."""
    if path.exists() and (not path.is_file() or (path.stat().st_size and not _is_a_backup(path))):
        raise CannotCopy(f"{path} is already there, and is not a backup. Choose another name.")
    if await store.read(RESTORING):
        raise CannotCopy("A restore into that store has not finished, so it holds only part of a site.")
    # The time is read first, so that no player is charged for as long as the backup takes.
    header = Header(FORMAT, _now(), await store.service_time())
    copied = Copied(header.date, path)
    descriptor, name = tempfile.mkstemp(".unfinished", f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", 1, file) as packed:
                packed.write(msgspec.json.encode(header) + b"\n")
                async for page in _records(store):
                    packed.write(b"".join(_encoded(*each, copied) for each in page))
                    progress(copied.counts.total())
            file.flush()
            os.fsync(descriptor)
        if not (copied.counts or copied.unreadable) and (path.exists() or not header.time.now):
            raise CannotCopy("That store is empty, so nothing was written. Check --data or --redis.")
        if copied.unreadable and path.exists():
            # The earlier backup may have what is missing.
            copied.path = path.with_name(f"{path.name}.partial")
        Path(name).replace(copied.path)
    finally:
        Path(name).unlink(missing_ok=True)
    # Windows cannot open a folder to sync it.
    with suppress(OSError):
        os.fsync(folder := os.open(path.parent, os.O_RDONLY))
        os.close(folder)
    return copied


async def _records(store: Store) -> AsyncIterator[list[tuple[str, Stored, Index | None]]]:
    """Every record with its index, a page at a time, in an order that keeps them true to each other.

    Redis changes as it is scanned. So a tournament's rooms are read just after it, and never as the scan meets them:
    none can then be older than the tournament, or belong to a round that it does not have. Results come last, so none
    is missing for a game that the backup has as finished.
    """
    is_readable: dict[str, bool] = {}
    async for page in pages(store, _AT_A_TIME):
        found: list[tuple[str, Stored, Index | None]] = []
        for code, stored in page.items():
            value = _decoded(code, stored)
            if code.startswith(RESULT):
                continue
            if isinstance(value, Tournament):
                codes = [pairing.room for each in value.rounds for pairing in each.pairings + each.late]
                its_rooms = zip(codes, await together(map(store.read, codes)), strict=True)
                yield [(code, stored, tournaments.index_of(value)), *((each, it, None) for each, it in its_rooms if it)]
            elif value and value.match:
                if (owner := value.match.tournament) not in is_readable:
                    is_readable[owner] = isinstance(_decoded(owner, await store.read(owner)), Tournament)
                found += [] if is_readable[owner] else [(code, stored, None)]
            else:
                found.append((code, stored, rooms.index_of(value) if value else None))
        yield found
    async for page in result_pages(store, _AT_A_TIME):
        yield [(code, stored, None) for code, stored in page.items()]


def _decoded(code: str, stored: Stored | None) -> Room | Tournament | None:
    with suppress(Refused):
        if stored and (kind := kind_of(code, stored.data)) in ("room", "tournament"):
            return (record if kind == "room" else tournament_record).decode(stored.data)  # type: ignore[no-any-return]
    return None


def _encoded(code: str, stored: Stored, index: Index | None, copied: Copied) -> bytes:
    if not (kind := kind_of(code, stored.data)):
        copied.unreadable.append(code)
        return b""
    copied.counts[kind] += 1
    # Someone may have taken the expiry off the record.
    expires = _now() + (stored.ttl if stored.ttl >= 0 else _YEAR_MS)
    return msgspec.json.encode(SavedRecord(code, expires, msgspec.Raw(stored.data.replace(b"\n", b" ")), index)) + b"\n"


def _is_a_backup(path: Path) -> bool:
    with suppress(CannotCopy):
        return bool(next(_read(path)))
    return False


def _read(path: Path) -> Iterator[Header | SavedRecord]:
    header, decode = None, msgspec.json.Decoder(SavedRecord).decode
    with path.open("rb") as file, gzip.open(file) as lines:
        try:
            yield (header := msgspec.json.decode(lines.readline(_LONGEST_HEADER), type=Header))
            if header.format > FORMAT:
                raise CannotCopy(f"A newer noughts wrote {path}. Upgrade this one to restore it.")
            yield from map(decode, lines)
        except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, UnicodeError) as error:
            is_damaged = header or isinstance(error, EOFError | zlib.error)
            what = "is damaged or cut off" if is_damaged else "is not a backup from `noughts backup`"
            raise CannotCopy(f"{path} {what}. Nothing was restored.") from None


def verify(path: Path) -> int:
    """Reads the whole file, and gives the number of its records. Raises CannotCopy or OSError."""
    return sum(1 for _ in _read(path)) - 1


async def restore(store: Store, path: Path, progress: Progress) -> Copied:
    """Restores a verified backup. Raises CannotCopy or StoreDown. A restore that was cut short can be run again."""
    if await store.broadcast(b"") > 1:
        raise CannotCopy("A noughts server is using that store. Stop every node first.")
    new_stamps, marker = stamps(SystemRandom()), await store.read(RESTORING)
    async for page in pages(store, _AT_A_TIME):
        if page and not marker:
            raise CannotCopy(
                "That store already holds a site. Restore into an empty folder, or an empty Redis database."
            )
        await store.commit("", [Write(code, each.stamp, None) for code, each in page.items() if code != RESTORING])
    if not marker:
        await store.commit("", [Write(RESTORING, None, marker := Stored(next(new_stamps), b"", _YEAR_MS))])
    lines = _read(path)
    header = next(lines)
    assert isinstance(header, Header)
    copied = Copied(header.date, path)
    if header.time.now:
        await store.set_service_time(header.time)
    while some := [each for each in islice(lines, 4 * _AT_A_TIME) if isinstance(each, SavedRecord)]:
        now = _now()
        copied.expired += sum(each.expires <= now for each in some)
        # A scan of Redis may have given a record twice.
        current = {each.code: each for each in some if each.expires > now}
        writes = [
            Write(code, None, Stored(next(new_stamps), bytes(each.record), each.expires - now), each.index)
            for code, each in current.items()
        ]
        results = [each for each in writes if each.code.startswith(RESULT)]
        await _store(store, [each for each in writes if not each.code.startswith(RESULT)], copied)
        await _store(store, await _not_ahead(store, results), copied)
        progress(copied.counts.total())
    await store.commit("", [Write(RESTORING, marker.stamp, None)])
    return copied


async def _not_ahead(store: Store, writes: list[Write]) -> list[Write]:
    """The results, less those of games that ended after their room was backed up. Those games will end again."""

    async def is_ahead(write: Write) -> bool:
        result = arranged.read_result(write.record.data) if write.record else None
        room = _decoded(result.room, await store.read(result.room)) if result else None
        if result and isinstance(room, Room) and room.created == result.created:
            return arranged.games_finished(room) < result.game
        return False

    return [each for each, ahead in zip(writes, await together(map(is_ahead, writes)), strict=True) if not ahead]


async def _store(store: Store, writes: list[Write], copied: Copied) -> None:
    outcomes = (await store.commit("", writes)).outcomes
    for write, outcome in zip(writes, outcomes or (), strict=True):
        if outcome is None and write.record:
            copied.counts[kind_of(write.code, write.record.data)] += 1
        elif write.index:
            # The store lists only one new seek.
            await _store(store, [msgspec.structs.replace(write, index=None)], copied)
