"""Whom an admin's `block` means. A seat may have changed hands, and more than one of its holders may be reported."""

from collections.abc import Sequence

from noughts.node.moderation.reports import Report, id_of
from noughts.protocol.admin import AdminBlock
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import folded
from noughts.rooms.room import Room, Seat
from noughts.words import listed, t

Suspect = tuple[int, Seat | Report]


def culprit(request: AdminBlock, room: Room | None, reports: Sequence[Report]) -> Suspect:
    """A `report` or a seated player's `name` picks one. Otherwise the reported come first, and it never guesses."""
    if not reports and room is None:
        raise Refused(Code.UNKNOWN_ROOM, t("No room has that code, and no report names it."))
    if not (reports or (room and room.has_strangers)):
        raise Refused(Code.NOT_HERE, t("That room is private, so no address is kept for it. Close it instead."))
    reported: list[Suspect] = [(each.seat, each) for each in reports if request.seat in (None, each.seat)]
    seats = enumerate(room.seats if room else ())
    seated: list[Suspect] = [(index, it) for index, it in seats if it and not it.bot and request.seat in (None, index)]
    found: list[Suspect]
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
        raise Refused(Code.STALE, t("That player has left or changed their name."))
    raise Refused(Code.BAD_REQUEST, t("There is no person in seat {number}.", number=request.seat))


def _who(suspect: Suspect) -> str:
    seat, person = suspect
    if isinstance(person, Report):
        return t("{name} in seat {number} (report {id})", name=person.name, number=seat, id=person.id)
    return t("{name} in seat {number}", name=person.name, number=seat)
