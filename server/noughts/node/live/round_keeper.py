"""Sees a tournament's round through: makes its rooms, keeps their time, collects their results, feeds the wall.

Every node with a socket in the tournament has one. They need not agree on anything, as each step is safe to repeat.
The rooms are read all together, twice a second, so the cost does not depend on how fast people move.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from noughts.batcher import Spawn
from noughts.node.live.clock import ServiceClock
from noughts.node.live.commit_loop import Rule
from noughts.node.live.peeking import Peeker
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.node.live.tournament_audience import TournamentAudience
from noughts.protocol.errors import Refused
from noughts.rooms import matches
from noughts.rooms.room import Room
from noughts.store.base import StoreDown
from noughts.tournaments import rounds
from noughts.tournaments.tournament import Tournament

T = TypeVar("T")
Commit = Callable[[str, Rule[Tournament]], Awaitable[None]]

_LOOK_EVERY = 0.5


@dataclass(frozen=True, slots=True)
class RoomAccess:
    rooms: Registry[LiveRoom]
    peeker: Peeker
    clock: ServiceClock
    spawn: Spawn


class RoundKeeper:
    def __init__(self, audience: TournamentAudience, commit: Commit, access: RoomAccess) -> None:
        self._audience, self._commit = audience, commit
        self._rooms, self._peeker, self._clock, self._spawn = access.rooms, access.peeker, access.clock, access.spawn
        self._loop, self._lock = asyncio.get_running_loop(), asyncio.Lock()
        # The last round's rooms, as last seen.
        self._seen: dict[str, Room] = {}
        self._is_running = False

    def greet_walls(self) -> None:
        """Sends the boards to those who have just asked for them."""
        tournament = self._current()
        if tournament and tournament.rounds[-1].pairings[0].room in self._seen:
            self._audience.show_boards(self._seen)
        elif tournament:
            self._spawn(self._try_to_look())

    def wake(self) -> None:
        """Call it when the tournament or its audience has changed."""
        if not self._is_running and self._is_needed():
            self._is_running = True
            self._spawn(self._run())

    def _is_needed(self) -> bool:
        tournament = self._audience.shown
        return bool(self._audience and tournament and tournament.is_in_a_round)

    async def _run(self) -> None:
        while self._is_needed():
            await asyncio.sleep(_LOOK_EVERY)
            await self._try_to_look()
        self._is_running = False
        # Another node may have collected the last result during that look, and this one's walls have yet to see it.
        await self._try_to_look()

    async def _try_to_look(self) -> None:
        with suppress(StoreDown, Refused):
            await self.look()

    async def look(self) -> None:
        """Does all that is due just now. Raises StoreDown or Refused."""
        async with self._lock:
            while (tournament := self._current()) and not tournament.rounds[-1].has_rooms:
                await self._make_rooms(tournament)
            if tournament:
                await self._follow_rooms(tournament)

    def _current(self) -> Tournament | None:
        tournament = self._audience.shown
        return tournament if self._audience and tournament and tournament.rounds else None

    async def _make_rooms(self, tournament: Tournament) -> None:
        async def make(table: int, code: str) -> bool:
            room = await self._rooms.get(code).provide(lambda at: rounds.room_for(tournament, table, at))
            return room is not None and room.match == rounds.match_of(tournament, table)

        tables = [(table, pairing.room) for table, pairing in enumerate(tournament.rounds[-1].pairings)]
        made = dict(zip(tables, await _all(make(*each) for each in tables), strict=True))
        await self._commit("open_round", lambda latest, at: rounds.note_rooms(latest, made, at))

    async def _follow_rooms(self, tournament: Tournament) -> None:
        gone = {each.key for each in tournament.entrants if each.left}
        codes = [pairing.room for pairing in tournament.rounds[-1].pairings]
        found = await _all(self._follow(tournament, table, code, gone) for table, code in enumerate(codes))
        rooms = dict(zip(codes, found, strict=True))
        self._seen = {code: room for code, room in rooms.items() if room}
        self._audience.show_boards(self._seen)
        if rounds.collect(tournament, rooms) is not tournament:
            await self._commit("collect", lambda latest, at: rounds.collect(latest, rooms))

    async def _follow(self, tournament: Tournament, table: int, code: str, gone: Collection[str]) -> Room | None:
        room, is_ending = self._seen.get(code), tournament.rounds[-1].is_ending
        if room is None or not matches.is_over(room):
            room = await self._peeker.read(code)
            if room is None or room.match != rounds.match_of(tournament, table):
                return None
            room = await self._peeker.caught_up(room)
        now = self._loop.time()
        if room and rounds.due_in(room, gone, is_ending, self._clock.moment(now)) is not room:
            event = "end_round" if is_ending else "withdraw"
            return await self._rooms.get(code).change(
                event, lambda each, at: rounds.due_in(each, gone, is_ending, at), now
            )
        return room


async def _all(work: Iterable[Awaitable[T]]) -> list[T]:
    """Started together, they share a round trip. None is left running when one fails."""
    results: list[T] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
