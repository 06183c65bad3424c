"""Work on all of a tournament's rooms, of every round: revising names and keys, and deleting them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from noughts.node.live.kind import Rule
from noughts.node.live.live_value import LiveValue
from noughts.node.live.room_access import RoomAccess, together
from noughts.node.live.stored_copy import Failed
from noughts.node.live.tournament_audience import TournamentAudience
from noughts.rooms.room import Room
from noughts.tournaments import revisions, rounds
from noughts.tournaments.tournament import Pairing, Tournament

_AT_A_TIME = 100
_Live = LiveValue[Tournament, TournamentAudience]


async def revise(live: _Live, access: RoomAccess, tournament: Tournament) -> None:
    due = [each for each in tournament.entrants if each.number in tournament.unrevised]
    numbers, rule = set(tournament.unrevised), partial(revisions.revise, tournament)
    await _each_room(access, tournament, "revise", rule, lambda pairing: not numbers.isdisjoint(pairing.players))
    await live.change("revise", lambda it, at: revisions.mark_revised(it, due), asyncio.get_running_loop().time())


async def delete(live: _Live, access: RoomAccess, tournament: Tournament) -> None:
    """The tournament goes last, so that any node can finish this."""
    await delete_rooms(access, tournament)
    now = asyncio.get_running_loop().time()
    await live.change("delete_tournament", lambda it, at: None if it.is_deleting else it, now)


async def delete_rooms(access: RoomAccess, tournament: Tournament) -> None:
    await _each_room(access, tournament, "delete_tournament", lambda room, at: None, lambda pairing: True)


async def _each_room(
    access: RoomAccess, tournament: Tournament, event: str, rule: Rule[Room], wanted: Callable[[Pairing], bool]
) -> None:
    async def change(number: int, table: int, pairing: Pairing) -> None:
        with suppress(Failed):
            room = await access.read(pairing.room)
            if room and room.match == rounds.match_of(tournament, table, number):
                await access.apply(event, room, rule)

    tables = [
        (number, table, pairing)
        for number, each in enumerate(tournament.rounds, 1)
        for table, pairing in enumerate(each.pairings + each.late)
        if wanted(pairing)
    ]
    # Thousands at once would hold up other rooms' moves.
    for start in range(0, len(tables), _AT_A_TIME):
        await together(change(*each) for each in tables[start : start + _AT_A_TIME])
