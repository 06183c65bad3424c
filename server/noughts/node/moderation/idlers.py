"""Addresses that have lately failed to move in a quick match, and what that means for whom they may meet."""

from collections.abc import Container, Sequence
from contextlib import suppress

from msgspec.structs import replace

from noughts.batcher import Spawn
from noughts.game.board import MARKS, OTHER, Mark
from noughts.node.core.registry import Registries
from noughts.node.moderation.stored_list import Expiring, StoredList
from noughts.protocol.errors import Refused
from noughts.rooms.room import Room
from noughts.store.base import StoreDown

KEPT_FOR_MS = 600_000
_MAX_NO_SHOWS = 200
# After this long, a seek that nobody else has wanted is open to one who has failed to move.
_UNWANTED_AFTER_MS = 10_000


class NoShow(Expiring, frozen=True):
    idler: str
    opponent: str


class Idlers:
    def __init__(self, registries: Registries, spawn: Spawn) -> None:
        self.stored, self._spawn = StoredList("idlers", NoShow, registries, spawn), spawn

    def note(self, before: Room, after: Room | None) -> None:
        """Takes each stored change to a quick match. Two at one address, as in a school, can sort it out themselves."""
        if after and before.status == "playing" and (mark := _failed_to_move(before, after)):
            idler, opponent = before.player(mark).address, before.player(OTHER[mark]).address
            if idler and opponent and idler != opponent:
                self._spawn(self._remember(NoShow(self.stored.clock.date() + KEPT_FOR_MS, idler, opponent)))

    async def _remember(self, new: NoShow) -> None:
        def rule(known: list[NoShow]) -> list[NoShow]:
            same = [each for each in known if (each.idler, each.opponent) == (new.idler, new.opponent)]
            # So that no two addresses can make the store write this often.
            if same and new.until - same[0].until < KEPT_FOR_MS / 2:
                return known
            return [*(each for each in known if each not in same), new][-_MAX_NO_SHOWS:]

        with suppress(Refused, StoreDown):
            await self.stored.change(rule)


def _failed_to_move(before: Room, after: Room) -> Mark | None:
    """Who ran out of time, stayed away, or went without having made a move."""
    if after.result is None:
        return next((mark for mark in MARKS if after.seats[after.index_of(mark)] is None), None)
    if after.result.winner is None:
        return None
    loser, reason = OTHER[after.result.winner], after.result.reason
    has_moved = after.played > MARKS.index(loser)
    return loser if reason in ("timeout", "abandoned") or not has_moved else None


class Conduct:
    """Who may be matched with whom, given the blocks and the no-shows. Every address here is a keyed hash."""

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
