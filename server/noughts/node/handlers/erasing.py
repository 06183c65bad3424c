"""Takes a name out of all that is stored. The store is searched a page at a time, and moves go first."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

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
from noughts.protocol.admin import AdminErase, Erased, Erasure
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code
from noughts.protocol.names import ANONYMOUS
from noughts.rooms import arranged, record, seats
from noughts.store.base import RESULTS_KEPT_FOR_MS, result_pages
from noughts.tournaments import names, revisions
from noughts.tournaments import record as tournament_record
from noughts.words import t

_PAGE, _PAGES_FOR_A_REQUEST = 100, 10
# About a millisecond's work.
_BYTES_AT_A_TIME, _COST = 15_000, 10

Named = TypeVar("Named", Block, Report)
IsTheName = Callable[[str], bool]


def unknown_code() -> Refused:
    return Refused(Code.UNKNOWN_ROOM, t("No room or tournament has that code."))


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
        self.raw = Registry[bytes, Subscribers[bytes]](kind, registries)
        """Any record, as its bytes."""
        self._blocks, self._reports, self._give_way = blocks, reports, give_way

    async def erase(self, request: AdminErase) -> Erased:
        """Safe to repeat, from any page."""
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
        try:
            if hit.kind == "tournament":
                await self._tournaments.overrule(hit.code, "erase", lambda it, at: revisions.erase(it, is_the_name))
            elif room := await self._rooms.read(hit.code):
                await self._rooms.apply("erase", room, lambda it, at: seats.erase(it, is_the_name))
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_TOURNAMENT:
                raise

    async def _in_results(self, is_the_name: IsTheName, request: AdminErase) -> list[Erasure]:
        hits = []
        async for page in result_pages(self._store, _PAGE):
            await self._give_way(_COST)
            results = {code: arranged.read_result(stored.data) for code, stored in page.items()}
            found = {
                code: it.room
                for code, it in results.items()
                if it
                and request.code in (None, it.room)
                and arranged.erased(page[code].data, is_the_name) != page[code].data
            }
            hits += [Erasure("result", room) for room in found.values()]
            if not request.dry_run:
                await together(
                    self.raw.change(code, "erase", lambda it, at: arranged.erased(it, is_the_name)) for code in found
                )
        return hits

    async def _in_list(
        self, kind: str, stored: StoredList[Named], is_the_name: IsTheName, request: AdminErase
    ) -> list[Erasure]:
        def has_it(entry: Named) -> bool:
            return is_the_name(entry.name) and request.code in (None, entry.room)

        hits = [Erasure(kind, each.room) for each in await stored.read() if has_it(each)]
        if hits and not request.dry_run:
            await stored.change(lambda every: [replace(it, name=ANONYMOUS) if has_it(it) else it for it in every])
        return hits
