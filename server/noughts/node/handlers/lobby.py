"""Looking at rooms without entering them: the public ones, and one's own seats and places.

The store's indexes are hints; the rooms are the truth.
"""

import asyncio
from collections import Counter
from contextlib import suppress

from noughts.batcher import Batcher, Spawn, together
from noughts.node.core.peer import Peer
from noughts.node.core.registry import Failed
from noughts.node.live.rooms import Rooms, index_of
from noughts.node.live.tournaments import Tournaments
from noughts.node.moderation.blocks import Blocks
from noughts.protocol import replies
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import is_code
from noughts.protocol.replies import HeldPlace, HeldSeat, Seats, encode
from noughts.protocol.requests import ListRooms, ListSeats, SeatToken
from noughts.rooms import links
from noughts.rooms.room import Room
from noughts.rooms.secrets import key_of
from noughts.store.base import Index, Store
from noughts.tournaments.tournament import Tournament

MAX_LISTED = 50
_GOOD_FOR = 1.0
# A dead node can leave many codes behind, and a node that has just started knows none. Each round does a page.
_ROUNDS = 4
# How far down each index a listing looks for other addresses' rooms, and how many new ones it reads in one round.
_DEEPEST, _READ_AT_A_TIME = 5000, 250
_INDEXES: tuple[Index, ...] = ("open", "busy")


class Lobby:
    """One listing serves all who ask for a second, or until this node itself changes what is listed."""

    def __init__(
        self, rooms: Rooms, tournaments: Tournaments, store: Store, blocks: Blocks, has_strangers: bool, spawn: Spawn
    ) -> None:
        self._tournaments = tournaments
        self._rooms, self._store, self._blocks, self._has_strangers = rooms, store, blocks, has_strangers
        # Whose each listed room was when it was last read.
        self._addresses: dict[str, str] = {}
        self._loop, self._batcher = asyncio.get_running_loop(), Batcher(self._list_for, spawn)
        self._body, self._good_until, self._changes_seen = b"", 0.0, -1

    async def list_rooms(self, peer: Peer, request: ListRooms) -> None:
        """Lists the public rooms: those with a free seat first, and finished games last."""
        changes = self._rooms.listing_changes
        if self._has_strangers:
            peer.reply(self._body if self._covers(changes) else await self._batcher.submit(changes))
        else:
            peer.reply(replies.Rooms([], strangers=False))

    async def list_seats(self, peer: Peer, request: ListSeats) -> None:
        held = await together(map(self._held, request.seats))
        seats = [each if isinstance(each, HeldSeat) else None for each in held]
        places = [each if isinstance(each, HeldPlace) else None for each in held]
        peer.reply(Seats(seats, self._rooms.clock.now(), places))

    async def _held(self, wanted: SeatToken) -> HeldSeat | HeldPlace | None:
        """What a token holds. A wrong token is told no more than a wrong code, so this finds no rooms."""
        if not is_code(wanted.room):
            return None
        room = await self._rooms.read(wanted.room)
        if room is None:
            tournament = await self._tournaments.read(wanted.room)
            return _place(tournament, wanted.token) if tournament else None
        key = _key_in(room, wanted.token)
        # A room that has met a bug is shown as it was stored. None would say that the seat is gone.
        with suppress(Failed):
            room = await self._rooms.caught_up(room) if room.mark_of(key) else None
        mark = room.mark_of(key) if room else None
        return HeldSeat(room.index_of(mark), self._rooms.view(room)) if room and mark else None

    def _covers(self, changes: int) -> bool:
        return changes <= self._changes_seen and self._loop.time() < self._good_until and not self._store.fault

    async def _list_for(self, askers: list[int]) -> list[bytes]:
        if not self._covers(askers[-1]):
            changes = self._rooms.listing_changes
            self._body = encode(replies.Rooms(self._rooms.views(await self.public_rooms(MAX_LISTED))))
            self._good_until, self._changes_seen = self._loop.time() + _GOOD_FOR, changes
        return [self._body] * len(askers)

    async def public_rooms(self, limit: int, hides_blocked: bool = True) -> list[Room]:
        """The public rooms to list. Addresses share the places, so that none can own the list."""
        for _ in range(_ROUNDS):
            listed = await together(self._store.listed(index, _DEEPEST) for index in _INDEXES)
            # A room that filled between the two looks is in both.
            indexed = {code: index for index, codes in zip(_INDEXES, listed, strict=True) for code in codes}
            blocked = await self._blocks.blocked() if indexed and hides_blocked else ()
            unknown = [code for code in indexed if code not in self._addresses]
            read = await self._read(indexed, unknown[:_READ_AT_A_TIME])
            known = self._addresses
            self._addresses = {code: known[code] for code in indexed if code in known}
            wanted = _round_robin({code: it for code, it in self._addresses.items() if it not in blocked})[:limit]
            read |= await self._read(indexed, [code for code in wanted if code not in read])
            rooms = [room for code in wanted if (room := read[code])]
            if len(unknown) <= _READ_AT_A_TIME and (len(rooms) == len(wanted) or len(indexed) <= limit):
                break
        return sorted(rooms, key=lambda room: (room.result is not None, room.status != "waiting"))

    async def _read(self, indexed: dict[str, Index], codes: list[str]) -> dict[str, Room | None]:
        rooms = dict(zip(codes, await together(self._checked(indexed[code], code) for code in codes), strict=True))
        self._addresses |= {code: room.first_address for code, room in rooms.items() if room}
        return rooms

    async def _checked(self, index: Index, code: str) -> Room | None:
        """The room, if it belongs in the index. One that is gone is taken out, and any other left with its write."""
        # A room that has met a bug is left out, and the rest are still listed.
        with suppress(Failed):
            if room := await self._rooms.read(code):
                room = await self._rooms.caught_up(room)
                return room if room and index_of(room) == index else None
            await self._store.unlist(index, code)
        return None


def _key_in(value: Room | Tournament, token: str) -> str:
    """The hash of a token, or of the one that an unused link's key stands for."""
    with suppress(Refused):
        token = links.token_of(value.links, token)
    return key_of(token)


def _place(tournament: Tournament, token: str) -> HeldPlace | None:
    key = _key_in(tournament, token)
    if tournament.is_deleting or key not in tournament.keys:
        return None
    player = tournament.entrant(key)
    number, name = (player.number, player.name) if player else (None, None)
    return HeldPlace(number, player is None, name, tournament.title, tournament.status)


def _round_robin(addresses: dict[str, str]) -> list[str]:
    """Each address's first room, then each one's second, and so on. Each time, those with the fewest go first."""
    totals, seen = Counter(addresses.values()), Counter[str]()
    places = {}
    for code, address in addresses.items():
        seen[address] += 1
        places[code] = seen[address], totals[address]
    return sorted(places, key=places.__getitem__)
