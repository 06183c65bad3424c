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

    def refiled(self, seek: Room) -> Room | None:
        """A blocked player's seek is closed, and that of one who has failed to move goes behind."""
        if seek.status != "waiting":
            return seek
        if seek.first_address in self._blocked:
            return None
        is_misfiled = seek.first_address in self.idlers and not seek.waits_behind
        return replace(seek, waits_behind=True) if is_misfiled else seek
