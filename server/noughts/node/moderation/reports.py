"""Players whom strangers have reported. A report keeps enough to block them after their room has gone."""

from hashlib import sha256

from msgspec.structs import replace

from noughts.batcher import Spawn
from noughts.node.core.registry import Registries
from noughts.node.moderation.stored_list import DAY_MS, Expiring, StoredList
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import ANONYMOUS
from noughts.rooms.room import Room, Seat
from noughts.words import t

KEPT_FOR_MS = 7 * DAY_MS
MAX_REPORTS = 200
_MAX_COUNT = 20


class Report(Expiring, frozen=True):
    room: str
    seat: int
    name: str
    address: str
    reporters: tuple[tuple[str, bool], ...]
    """The hash of each one's address, and whether they were the opponent. Each counts once."""

    @property
    def id(self) -> str:
        return id_of(self.room, self.seat, self)


def id_of(room: str, seat: int, person: "Seat | Report") -> str:
    """Tells apart those who have had one seat: a seated player by their token, and a reported one by their address."""
    who = person.key if isinstance(person, Seat) and person.key else person.address
    return sha256(f"{room} {seat} {who}".encode()).hexdigest()[:6]


class Reports:
    def __init__(self, registries: Registries, spawn: Spawn) -> None:
        self.stored, self._clock = StoredList("reports", Report, registries, spawn), registries.committer.clock
        # So that no address can push all other reports out, or make much work for the store.
        self._most_from_one_address = registries.limits.reports_per_address

    async def add(self, room: Room, seat: int, address: str, key: str) -> None:
        """`address` and `key` are the reporter's. One who has no seat in the room has no key."""
        player = room.seats[seat]
        if not room.has_strangers:
            # Translators: to report someone is to complain of them to the site's admin.
            raise Refused(Code.NOT_HERE, t("Only players in a public room or a quick match can be reported."))
        if player is None or player.bot or player.key == key:
            raise Refused(Code.BAD_REQUEST, t("There is no other person in that seat to report."))
        reporter, subject = (address, bool(room.mark_of(key))), (room.code, seat, player.address)

        def rule(reports: list[Report]) -> list[Report]:
            earlier = next((each for each in reports if (each.room, each.seat, each.address) == subject), None)
            reporters = earlier.reporters if earlier else ()
            if reporter in reporters or len(reporters) >= _MAX_COUNT:
                return reports
            made = sum(by == address for each in reports for by, _ in each.reporters)
            if made >= self._most_from_one_address:
                raise Refused(Code.RATE_LIMITED, t("Your network has sent too many reports for now."))
            others = [each for each in reports if each is not earlier]
            if len(others) >= MAX_REPORTS:
                others.remove(min(others, key=lambda each: len(each.reporters)))
            # The name is the one that was first reported, as a pest may change it.
            name, until = earlier.name if earlier else player.name, self._clock.date() + KEPT_FOR_MS
            return [*others, Report(until, room.code, seat, name, player.address, (*reporters, reporter))]

        await self.stored.change(rule)

    async def follow_an_erasure(self, before: Room, after: Room | None, seat: int) -> None:
        """The room as it was read for a report, and as it is now. An erasure may have passed in between."""
        was, now = before.seats[seat], after.seats[seat] if after else None
        if was and now and was.name != now.name == ANONYMOUS:
            subject = before.code, seat, was.name
            await self.stored.change(
                lambda every: [
                    replace(it, name=ANONYMOUS) if (it.room, it.seat, it.name) == subject else it for it in every
                ]
            )
