"""What an admin takes out of the store: one room or tournament, or a name wherever it is.

The store is searched a page at a time, and moves go first.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from noughts.batcher import together
from noughts.node.core.copy import Kind
from noughts.node.core.registry import Registries, Registry
from noughts.node.core.subscribers import Subscribers
from noughts.node.live.rooms import Rooms
from noughts.node.live.tournaments import Tournaments
from noughts.node.moderation.blocks import Block, Blocks
from noughts.node.moderation.reports import Report, Reports
from noughts.node.moderation.stored_list import StoredList
from noughts.protocol.admin import AdminErase, Closed, Erased, Erasure
from noughts.protocol.errors import Code, Missing, Refused
from noughts.protocol.invitations import is_code
from noughts.protocol.names import ANONYMOUS
from noughts.rooms import arranged, record, seats
from noughts.rooms.room import Moment
from noughts.store.base import RESULTS_KEPT_FOR_MS, result_pages
from noughts.tournaments import names, revisions
from noughts.tournaments import record as tournament_record
from noughts.words import t

_PAGE, _PAGES_FOR_A_REQUEST = 100, 10
# About a millisecond's work.
_BYTES_AT_A_TIME, _COST = 15_000, 10

Named = TypeVar("Named", Block, Report)
IsTheName = Callable[[str], bool]


def unknown_code() -> Missing:
    return Missing(Code.UNKNOWN_ROOM, t("No room or tournament has that code."))


class Eraser:
    def __init__(
        self,
        rooms: Rooms,
        tournaments: Tournaments,
        registries: Registries,
        blocks: Blocks,
        reports: Reports,
        give_way: Callable[[int], Awaitable[None]],
    ) -> None:
        self._rooms, self._tournaments, self._store = rooms, tournaments, registries.committer.store
        kind = Kind[bytes]("raw", bytes, bytes, lambda data: RESULTS_KEPT_FOR_MS, unknown_code)
        self._raw = Registry[bytes, Subscribers[bytes]](kind, registries)
        """Any record, as its bytes."""
        self._blocks, self._reports, self._give_way = blocks, reports, give_way

    async def close(self, code: str) -> Closed:
        stored = await self._store.read(code)
        if stored is None:
            raise unknown_code()
        kind = record.kind_of(stored.data) or "room"
        try:
            with suppress(Missing):
                if kind == "tournament":
                    await self._tournaments.overrule(code, "close", lambda it, at: replace(it, is_deleting=True))
                else:
                    await self._rooms.close(code)
        except Refused as refusal:
            if refusal.code != Code.UNREADABLE_ROOM:
                raise
            if await self._raw.change(code, "close", lambda it, at: None if it == stored.data else it):
                raise
        return Closed(code, kind)

    async def erase(self, request: AdminErase) -> Erased:
        """Erases a name from the next few pages of the store. It is safe to repeat, from any page."""
        is_the_name, found = names.matcher(request.name), list[Erasure]()
        cursor, searched = request.cursor, 0
        for _ in range(_PAGES_FOR_A_REQUEST):
            if request.code:
                cursor, page = 0, {request.code: one} if (one := await self._store.read(request.code)) else {}
            else:
                cursor, page = await self._store.scan(cursor, _PAGE)
            held = {code: stored.data for code, stored in page.items() if is_code(code)}
            hits = await self._search(held, is_the_name)
            if not request.dry_run:
                await together(self._erase(hit, is_the_name) for hit in hits)
            found, searched = found + hits, searched + len(held)
            if not cursor:
                break
        # These go last, as each copies its names from a room.
        if not cursor:
            found += await self._in_results(is_the_name, request)
            found += await self._in_list("report", self._reports.stored, is_the_name, request)
            found += await self._in_list("block", self._blocks.stored, is_the_name, request)
        if request.code and not (searched or found):
            raise unknown_code()
        return Erased(found, searched, cursor)

    async def _search(self, records: dict[str, bytes], is_the_name: IsTheName) -> list[Erasure]:
        hits, since_a_pause = [], _BYTES_AT_A_TIME
        for code, data in records.items():
            if since_a_pause >= _BYTES_AT_A_TIME:
                since_a_pause = 0
                await self._give_way(_COST)
            since_a_pause += len(data)
            kind = record.kind_of(data)
            # A record that cannot be read shows its names to nobody.
            with suppress(Refused):
                if kind == "tournament":
                    tournament = tournament_record.decode(data)
                    # An earlier try may have been cut short before it reached the rooms.
                    due = [each.name for each in tournament.entrants if each.number in tournament.unrevised]
                    is_half_done = any(map(names.matcher(ANONYMOUS), due))
                    has_it = is_half_done or revisions.erase(tournament, is_the_name) is not tournament
                else:
                    has_it = seats.erase(room := record.decode(data), is_the_name) is not room
                if has_it:
                    hits.append(Erasure(kind, code))
        return hits

    async def _erase(self, hit: Erasure, is_the_name: IsTheName) -> None:
        with suppress(Missing):
            if hit.kind == "tournament":
                await self._tournaments.overrule(hit.code, "erase", lambda it, at: revisions.erase(it, is_the_name))
            elif room := await self._rooms.read(hit.code):
                await self._rooms.apply("erase", room, lambda it, at: seats.erase(it, is_the_name))

    async def _in_results(self, is_the_name: IsTheName, request: AdminErase) -> list[Erasure]:
        def erased(data: bytes, at: Moment) -> bytes:
            result = arranged.read_result(data)
            return msgspec.json.encode(arranged.erase(result, is_the_name)) if result else data

        hits = []
        async for page in result_pages(self._store, _PAGE):
            await self._give_way(_COST)
            results = {code: it for code, stored in page.items() if (it := arranged.read_result(stored.data))}
            found = [
                code
                for code, it in results.items()
                if request.code in (None, it.room) and arranged.erase(it, is_the_name) != it
            ]
            hits += [Erasure("result", results[code].room) for code in found]
            if not request.dry_run:
                await together(self._raw.change(code, "erase", erased) for code in found)
        return hits

    async def _in_list(
        self, kind: str, stored: StoredList[Named], is_the_name: IsTheName, request: AdminErase
    ) -> list[Erasure]:
        def has_it(item: Named) -> bool:
            return is_the_name(item.name) and request.code in (None, item.room)

        hits = [Erasure(kind, each.room) for each in await stored.read() if has_it(each)]
        if hits and not request.dry_run:
            await stored.change(lambda every: [replace(it, name=ANONYMOUS) if has_it(it) else it for it in every])
        return hits
