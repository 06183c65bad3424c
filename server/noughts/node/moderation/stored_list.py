"""A short list that all of a site's nodes share. It is one record, and each of its entries expires by itself."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Generic, TypeVar

import msgspec

from noughts.batcher import Batcher
from noughts.node.live.kind import Services
from noughts.node.work_queue import too_busy
from noughts.protocol.errors import Code, Refused
from noughts.store.base import Stored, Write
from noughts.words import t

FORMAT = 1
DAY_MS = 86_400_000
_ATTEMPTS = 20


class Expiring(msgspec.Struct, frozen=True):
    until: int
    """The date in ms."""


Entry = TypeVar("Entry", bound=Expiring)


class _Record(msgspec.Struct):
    format: int
    entries: msgspec.Raw


def in_words(date: int) -> str:
    return datetime.fromtimestamp(date // 1000, UTC).isoformat()


class StoredList(Generic[Entry]):
    """Its record has a name that no room can have. Every method may raise Refused or StoreDown."""

    def __init__(self, name: str, kind: type[Entry], services: Services) -> None:
        self._code, self._services, self._store, self._clock = f"site:{name}", services, services.store, services.clock
        self._decode: Callable[[msgspec.Raw], list[Entry]] = msgspec.json.Decoder(list[kind]).decode  # type: ignore[valid-type]
        self._readers = Batcher(self._read_for, services.spawn, at_once=4)
        self._changers = Batcher(self._change_for, services.spawn)
        self._stamp: str | None = None
        self._entries: list[Entry] = []

    async def read(self) -> list[Entry]:
        """As it is now, so a change holds on every node at once. Those who ask together share one read."""
        return await self._readers.submit(None)

    async def change(self, rule: Callable[[list[Entry]], list[Entry]]) -> list[Entry]:
        """Stores what `rule` makes of the entries that have not expired. It may raise Refused."""
        outcome = await self._changers.submit(rule)
        if isinstance(outcome, Refused):
            raise outcome
        return outcome

    async def _read_for(self, askers: list[None]) -> list[list[Entry]]:
        await self._load()
        return [self._current()] * len(askers)

    async def _change_for(self, rules: list[Callable[[list[Entry]], list[Entry]]]) -> list[list[Entry] | Refused]:
        for _ in range(_ATTEMPTS):
            if not self._clock.knows():
                await self._clock.refresh()
            await self._load()
            entries, outcomes = self._current(), list[list[Entry] | Refused]()
            for rule in rules:
                try:
                    outcomes.append(entries := rule(entries))
                except Refused as refusal:
                    outcomes.append(refusal)
            if entries == self._entries or await self._compare_and_set(entries):
                return outcomes
        raise too_busy()

    async def _load(self) -> None:
        """A damaged record counts as empty, so the next change replaces it."""
        stored, entries = await self._store.read(self._code), []
        if stored and stored.stamp == self._stamp:
            return
        with suppress(msgspec.DecodeError, UnicodeError):
            if stored:
                record = msgspec.json.decode(stored.data, type=_Record)
                if record.format > FORMAT:
                    raise Refused(Code.UNAVAILABLE, t("This server is being upgraded. Try again shortly."))
                entries = self._decode(record.entries)
        self._stamp, self._entries = stored.stamp if stored else None, entries

    def _current(self) -> list[Entry]:
        date = self._clock.date()
        return [each for each in self._entries if each.until > date]

    async def _compare_and_set(self, entries: list[Entry]) -> bool:
        record = None
        if entries:
            data = msgspec.json.encode(_Record(FORMAT, msgspec.Raw(msgspec.json.encode(entries))))
            ttl = max(1, max(each.until for each in entries) - self._clock.date())
            record = Stored(next(self._services.stamps), data, ttl)
        return await self._store.write(Write(self._clock.node, self._code, self._stamp, record)) is None
