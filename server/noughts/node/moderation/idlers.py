"""Addresses that have lately failed to move in a quick match. Their seeks wait behind everyone else's."""

from contextlib import suppress

from noughts.batcher import Spawn
from noughts.game.board import MARKS, OTHER, Mark
from noughts.node.core.registry import Registries
from noughts.node.moderation.stored_list import Expiring, StoredList
from noughts.protocol.errors import Refused
from noughts.rooms.room import Room
from noughts.store.base import StoreDown

KEPT_FOR_MS = 600_000
_MOST_IDLERS = 200


class NoShow(Expiring, frozen=True):
    idler: str
    """The keyed hash of an address."""


class Idlers:
    def __init__(self, registries: Registries, spawn: Spawn) -> None:
        self.stored, self._spawn = StoredList("idlers", NoShow, registries, spawn), spawn

    async def addresses(self) -> set[str]:
        return {each.idler for each in await self.stored.read()}

    def note(self, before: Room, after: Room | None) -> None:
        """Notes a player who failed to move in a quick match, unless both share an address, as in a school."""
        if after and before.status == "playing" and (mark := _failed_to_move(before, after)):
            idler = before.player(mark).address
            if idler and idler != before.player(OTHER[mark]).address:
                self._spawn(self._remember(NoShow(self.stored.clock.date() + KEPT_FOR_MS, idler)))

    async def _remember(self, new: NoShow) -> None:
        def rule(known: list[NoShow]) -> list[NoShow]:
            # So that no address can make the store write this often.
            if any(each.idler == new.idler and new.until - each.until < KEPT_FOR_MS / 2 for each in known):
                return known
            return [*(each for each in known if each.idler != new.idler), new][-_MOST_IDLERS:]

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
