"""An admin's dealings with strangers: the public rooms, the reports, and blocking a player."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from noughts.node.handlers.lobby import Lobby
from noughts.node.live.rooms import Rooms
from noughts.node.moderation.blocks import Block, Blocks
from noughts.node.moderation.reports import KEPT_FOR_MS, Report, Reports, id_of
from noughts.node.moderation.stored_list import in_words
from noughts.protocol import admin, replies
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import folded
from noughts.rooms.room import Room, Seat
from noughts.words import listed, t

_MOST_ROOMS = 500

# Someone who has or had a seat, with that seat's number.
_Holder = tuple[int, Seat | Report]


class Moderator:
    def __init__(self, rooms: Rooms, lobby: Lobby, blocks: Blocks, reports: Reports, has_strangers: bool) -> None:
        self._rooms, self._lobby, self._has_strangers = rooms, lobby, has_strangers
        self._blocks, self._reports = blocks, reports.stored

    async def rooms(self) -> replies.Rooms:
        rooms = await self._lobby.public_rooms(_MOST_ROOMS, hides_blocked=False)
        ids = {it.code: [id_of(it.code, n, seat) if seat else None for n, seat in enumerate(it.seats)] for it in rooms}
        return replies.Rooms(self._rooms.views(rooms), self._has_strangers, ids)

    async def reports(self) -> admin.Reports:
        return admin.Reports([_shown_report(each) for each in reversed(await self._reports.read())])

    async def blocks(self) -> admin.Blocks:
        return _shown_blocks(await self._blocks.stored.read())

    async def unblock(self, request: admin.AdminUnblock) -> admin.Blocks:
        return _shown_blocks(await self._blocks.lift(request.block))

    async def block(self, request: admin.AdminBlock) -> admin.Blocks:
        """Blocks a player. It closes the rooms in which they were reported and still sit, or wait for a stranger.

        The reports go last, so that it can be sent again.
        """
        reports, room = await self._reports.read(), await self._rooms.read(request.code)
        seat, player = _whom_to_block(request, room, [it for it in reports if it.room == request.code])
        if not player.address:
            message = t("An older server gave that seat, and kept no address. Close the room instead.")
            raise Refused(Code.NOT_HERE, message)
        block, closed = await self._blocks.add(player.address, request.code, seat, player.name, request.days), []
        seats = {it.room: it.seat for it in reports if it.address == block.address} | {request.code: seat}
        for listed_room in await self._lobby.public_rooms(_MOST_ROOMS, hides_blocked=False):
            if listed_room.status == "waiting" and listed_room.first_address == block.address:
                seats[listed_room.code] = 0 if listed_room.seats[0] else 1
        for code, index in seats.items():
            room = await self._rooms.read(code)
            if room and (held := room.seats[index]) and held.key and held.address == block.address:
                with suppress(Refused):
                    await self._rooms.close(code, (block.address, block.until))
                    closed.append(code)
        await self._reports.change(lambda every: [each for each in every if each.address != block.address])
        return replace(_shown_blocks([block]), closed=closed)


def _shown_report(report: Report) -> admin.ReportedSeat:
    at = in_words(report.until - KEPT_FOR_MS)
    return admin.ReportedSeat(report.id, report.room, report.seat, report.name, len(report.reporters), at)


def _shown_blocks(blocks: list[Block]) -> admin.Blocks:
    return admin.Blocks([admin.Block(it.id, it.room, it.seat, it.name, in_words(it.until)) for it in blocks])


def _whom_to_block(request: admin.AdminBlock, room: Room | None, reports: Sequence[Report]) -> _Holder:
    """Picks among a room's players and those reported there, as a seat may have changed hands.

    A `report` or a seated player's `name` picks one. Otherwise the reported come first, and it never guesses.
    """
    if not reports and room is None:
        raise Refused(Code.UNKNOWN_ROOM, t("No room has that code, and no report names it."))
    if not (reports or (room and room.has_strangers)):
        raise Refused(Code.NOT_HERE, t("That room is private, so no address is kept for it. Close it instead."))
    reported: list[_Holder] = [(each.seat, each) for each in reports if request.seat in (None, each.seat)]
    seats = enumerate(room.seats if room else ())
    seated: list[_Holder] = [(index, it) for index, it in seats if it and not it.bot and request.seat in (None, index)]
    found: list[_Holder]
    if request.report is not None:
        found = [(seat, it) for seat, it in reported + seated if id_of(request.code, seat, it) == request.report][:1]
    elif request.name:
        found = [(seat, it) for seat, it in seated if folded(it.name) == folded(request.name)]
    else:
        found = reported or seated
    if len(found) == 1:
        return found[0]
    if found:
        raise Refused(Code.BAD_REQUEST, t("Say which seat or report: {people}.", people=listed(map(_who, found), "or")))
    if request.report is not None:
        raise Refused(Code.STALE, t("Nobody who is in that room, or was reported there, has that id."))
    if request.name:
        raise Refused(Code.STALE, t("Nobody in that room has that name now. They may have left, or changed it."))
    raise Refused(Code.BAD_REQUEST, t("There is no person in seat {number}.", number=request.seat))


def _who(holder: _Holder) -> str:
    seat, person = holder
    if isinstance(person, Report):
        return t("{name} in seat {number} (report {id})", name=person.name, number=seat, id=person.id)
    return t("{name} in seat {number}", name=person.name, number=seat)
