"""Who may be matched with whom, given who is blocked and who has lately failed to move."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from noughts.node.moderation.idlers import NoShow
from noughts.rooms.room import Room

# After this long, a seek that nobody else has wanted is open to one who has failed to move.
_UNWANTED_AFTER_MS = 10_000


class Conduct:
    """Every address here is a keyed hash."""

    def __init__(self, no_shows: Sequence[NoShow], blocked: Container[str]) -> None:
        self.idlers = {each.idler for each in no_shows}
        self._kept_apart, self._blocked = {frozenset((each.idler, each.opponent)) for each in no_shows}, blocked

    def may_join(self, seek: Room, address: str, now: int) -> bool:
        if frozenset((seek.first_address, address)) in self._kept_apart:
            return False
        return address not in self.idlers or seek.waits_behind or now - seek.created >= _UNWANTED_AFTER_MS

    def is_blocked(self, seek: Room) -> bool:
        return seek.first_address in self._blocked

    def refiled(self, seek: Room) -> Room:
        """It goes behind if its player has failed to move since it was made."""
        is_misfiled = seek.status == "waiting" and seek.first_address in self.idlers and not seek.waits_behind
        return replace(seek, waits_behind=True) if is_misfiled else seek
