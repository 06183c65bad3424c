"""A short list that all of a site's nodes share. It is one record, and each of its items expires by itself."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Generic, TypeVar

import msgspec

from noughts.batcher import Batcher, Spawn
from noughts.node.core.copy import Kind
from noughts.node.core.registry import Registries, Registry
from noughts.node.core.subscribers import Subscribers
from noughts.protocol.errors import Code, Refused
from noughts.rooms.room import Moment
from noughts.words import t

FORMAT = 1
DAY_MS = 86_400_000
SWEEP_EVERY = 3600.0


class Expiring(msgspec.Struct, frozen=True):
    until: int
    """The date at which the item expires, in ms."""


Item = TypeVar("Item", bound=Expiring)


class _Record(msgspec.Struct):
    format: int
    entries: msgspec.Raw


def in_words(date: int) -> str:
    return datetime.fromtimestamp(date // 1000, UTC).isoformat()


class StoredList(Generic[Item]):
    """A list in one record, under a name that no room can have. Every method may raise Refused or StoreDown."""

    def __init__(self, name: str, item: type[Item], registries: Registries, spawn: Spawn) -> None:
        self._code, self._store, self.clock = f"site:{name}", registries.committer.store, registries.committer.clock
        self._decoder: msgspec.json.Decoder[list[Item]] = msgspec.json.Decoder(list[item])  # type: ignore[valid-type]
        kind = Kind[list[Item]](name, self._encode, self._decode, self._ttl)
        self._records = Registry[list[Item], Subscribers[list[Item]]](kind, registries)
        self._readers = Batcher(self._read_for, spawn, at_once=4)
        self._last_read: tuple[str | None, list[Item]] = None, []

    async def read(self) -> list[Item]:
        """The list as it is now, so a change holds on every node at once. Callers who ask together share one read."""
        return await self._readers.submit(None)

    async def _read_for(self, askers: list[None]) -> list[list[Item]]:
        stored = await self._store.read(self._code)
        if stored and stored.stamp != self._last_read[0]:
            self._last_read = stored.stamp, self._decode(stored.data)
        return [self._current(self._last_read[1] if stored else [])] * len(askers)

    async def change(self, rule: Callable[[list[Item]], list[Item]]) -> list[Item]:
        """Stores what `rule` makes of the items that have not expired. It may raise Refused."""

        def changed(before: list[Item] | None, at: Moment) -> list[Item] | None:
            after = rule(self._current(before or []))
            return before if after and after == before else after or None

        return await self._records.change(self._code, "change", changed) or []

    async def sweep(self) -> None:
        """Clears away the expired items, which count for nothing but stay in the record until it is next written."""
        await self.change(list)

    def _current(self, items: list[Item]) -> list[Item]:
        date = self.clock.date()
        return [each for each in items if each.until > date]

    def _ttl(self, items: list[Item]) -> int:
        return max(1, max((each.until for each in items), default=0) - self.clock.date())

    def _encode(self, items: list[Item]) -> bytes:
        return msgspec.json.encode(_Record(FORMAT, msgspec.Raw(msgspec.json.encode(items))))

    def _decode(self, data: bytes) -> list[Item]:
        """A damaged record counts as empty, so the next change replaces it."""
        with suppress(msgspec.DecodeError, UnicodeError):
            record = msgspec.json.decode(data, type=_Record)
            if record.format > FORMAT:
                raise Refused(Code.UNAVAILABLE, t("This server is being upgraded. Try again shortly."))
            return self._decoder.decode(record.entries)
        return []
