"""Whom an admin's `block` means. A seat may have changed hands, and more than one of its holders may be reported."""

from collections.abc import Sequence

from noughts.node.moderation.reports import Report
from noughts.protocol.admin import AdminBlock
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import folded
from noughts.rooms.room import Room, Seat
from noughts.words import listed, t

Suspect = tuple[int, Seat | Report]


def culprit(request: AdminBlock, room: Room | None, reports: Sequence[Report]) -> Suspect:
    """Someone who was reported comes before whoever is seated. It never guesses between two that it can name apart."""
    if not reports and room is None:
        raise Refused(Code.UNKNOWN_ROOM, t("No room has that code, and no report names it."))
    if not (reports or (room and room.has_strangers)):
        raise Refused(Code.NOT_HERE, t("That room is private, so no address is kept for it. Close it instead."))

    def fitting(suspects: Sequence[Suspect]) -> dict[tuple[int, str], Suspect]:
        return {
            (seat, folded(person.name)): (seat, person)
            for seat, person in suspects
            if request.seat in (None, seat) and folded(request.name or person.name) == folded(person.name)
        }

    # Of two addresses with one name in one seat, the more reported comes last, and so is kept.
    reported = [(each.seat, each) for each in sorted(reports, key=lambda each: len(each.reporters))]
    seated = [(index, seat) for index, seat in enumerate(room.seats if room else ()) if seat and not seat.bot]
    found = fitting(reported) or fitting(seated)
    if len(found) == 1:
        return found.popitem()[1]
    if not found and request.name:
        raise Refused(Code.STALE, t("Nobody of that name is seated or reported there."))
    if not found:
        raise Refused(Code.BAD_REQUEST, t("There is no person in seat {number}.", number=request.seat))
    people = [t("{name} in seat {number}", name=found[key][1].name, number=key[0]) for key in sorted(found)]
    raise Refused(Code.BAD_REQUEST, t("Say whom to block, by seat or name: {people}.", people=listed(people, "or")))
