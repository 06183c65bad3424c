"""Addresses that have lately failed to move in a quick match, and whom they kept waiting."""

from contextlib import suppress

from noughts.game.board import MARKS, OTHER, Mark
from noughts.node.live.kind import Services
from noughts.node.moderation.stored_list import Expiring, StoredList
from noughts.protocol.errors import Refused
from noughts.rooms.room import Room
from noughts.store.base import StoreDown

KEPT_FOR_MS = 600_000
_MAX_NO_SHOWS = 200


class NoShow(Expiring, frozen=True):
    idler: str
    opponent: str


class Idlers:
    def __init__(self, services: Services) -> None:
        self.stored, self._clock, self._spawn = StoredList("idlers", NoShow, services), services.clock, services.spawn

    def note(self, before: Room, after: Room | None) -> None:
        """Takes each stored change to a quick match. Two at one address, as in a school, can sort it out themselves."""
        if after and before.status == "playing" and (mark := _failed_to_move(before, after)):
            idler, opponent = before.player(mark).address, before.player(OTHER[mark]).address
            if idler and opponent and idler != opponent:
                self._spawn(self._remember(NoShow(self._clock.date() + KEPT_FOR_MS, idler, opponent)))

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
