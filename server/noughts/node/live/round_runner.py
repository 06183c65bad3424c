"""Runs a tournament's round: makes its rooms, keeps their time, collects their results, and feeds the projector views.

Every node with a socket in the tournament has a runner. They need not agree on anything, as each step is safe to
repeat. The rooms are read all together, twice a second, so the cost does not depend on how fast people move.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from noughts.batcher import Batcher, Spawn, together
from noughts.node.core.jobs import Rule
from noughts.node.core.registry import Failed, Registry, unchanged
from noughts.node.fair_queue import FairQueue
from noughts.node.live.rooms import Rooms
from noughts.node.live.tournament_subscribers import TournamentSubscribers
from noughts.protocol.errors import Refused
from noughts.rooms import matches
from noughts.rooms.room import Room
from noughts.store.base import StoreDown
from noughts.tournaments import revisions, rounds
from noughts.tournaments.tournament import Pairing, Played, Tournament

# The finished games of each room, by its code.
Games = dict[str, tuple[Played, ...]]

_FOLLOW_EVERY = 0.5
_COST_OF_A_ROOM = 2
# Thousands at once would hold up other rooms' moves.
_ROOMS_AT_A_TIME = 100


class RoundRunner:
    def __init__(
        self,
        code: str,
        subscribers: TournamentSubscribers,
        tournaments: Registry[Tournament, TournamentSubscribers],
        rooms: Rooms,
        queue: FairQueue,
        spawn: Spawn,
    ) -> None:
        self._code, self._subscribers, self._tournaments, self._rooms = code, subscribers, tournaments, rooms
        self._queue, self._spawn, self._passes = queue, spawn, Batcher(self._one_pass, spawn)
        self._change = partial(tournaments.change_if_there, code)
        # The last round's rooms, as last seen.
        self._last_rooms: dict[str, Room] = {}
        self._revised_at, self._is_running = 0, False

    def wake(self) -> None:
        """Starts the passes if a round needs them. Call it when the tournament or its subscribers have changed."""
        if not self._is_running and self._is_needed():
            self._is_running = True
            self._spawn(self._run())
        self._refresh_projectors()

    def _refresh_projectors(self) -> None:
        """Between rounds no pass is due, but a new name or a new projector view still needs the last round's boards."""
        tournament = self._subscribers.shown
        revised_at = max((each.revised_at for each in tournament.entrants), default=0) if tournament else 0
        if revised_at != self._revised_at:
            self._revised_at, self._last_rooms = revised_at, {}
            if self._subscribers:
                self._spawn(self._run_pass_quietly())
        elif tournament and tournament.rounds and self._subscribers.has_new_projector:
            has_seen_this_round = tournament.rounds[-1].pairings[0].room in self._last_rooms
            if has_seen_this_round:
                self._subscribers.show_boards(self._last_rooms, self._rooms.views)
            else:
                self._spawn(self._run_pass_quietly())

    def _is_needed(self) -> bool:
        tournament = self._subscribers.shown
        has_work = tournament and (tournament.is_in_a_round or tournament.unrevised or tournament.is_deleting)
        return bool(self._subscribers and has_work)

    async def _run(self) -> None:
        while self._is_needed():
            await asyncio.sleep(_FOLLOW_EVERY)
            await self._run_pass_quietly()
        self._is_running = False
        # Another node may have collected the last result during that pass, and this one's views have yet to show it.
        await self._run_pass_quietly()

    async def _run_pass_quietly(self) -> None:
        with suppress(StoreDown, Refused):
            await self.run_pass()

    def run_pass(self) -> Awaitable[None]:
        """Does all that is due. Callers who wait together share a `_one_pass`. Raises StoreDown or Refused."""
        return self._passes.submit(None)

    async def _one_pass(self, askers: list[None]) -> list[None]:
        await self._wait_for_a_quota()
        with self._tournaments.isolating_bugs(self._code):
            tournament = await self._latest()
            while tournament and not tournament.is_deleting and rounds.without_rooms(tournament):
                tournament = await self._make_rooms(tournament)
            if tournament and tournament.is_deleting:
                # The tournament goes last, so that any node can finish this.
                await self._delete_rooms(tournament)
                await self._change("delete_tournament", lambda it, at: None if it.is_deleting else it)
            elif tournament and tournament.rounds:
                self._last_rooms, games = await self._follow_rooms(tournament)
                self._subscribers.show_boards(self._last_rooms, self._rooms.views)
                await self._collect(tournament, games)
                if tournament.unrevised:
                    await self._revise_rooms(tournament)
        return askers

    async def _wait_for_a_quota(self) -> None:
        """The least busy address here bears the work, so one that is over its quota slows no other's tournament."""
        quotas = (peer.quota for peer in (*self._subscribers.players, *self._subscribers.watchers))
        if (quota := min(quotas, key=lambda each: each.booked_until, default=None)) and self._subscribers.shown:
            await self._queue.wait(quota, _COST_OF_A_ROOM * len(self._subscribers.shown.last_pairings))

    async def _latest(self) -> Tournament | None:
        """The subscribers' copy of the tournament, or else the store's, as updates come only for subscribers."""
        return self._subscribers.shown if self._subscribers else await self._change("presence", unchanged)

    async def _make_rooms(self, tournament: Tournament) -> Tournament | None:
        async def make(table: int, code: str) -> bool:
            """Whether the room under that code is this table's. After a first bug it is tried again at once."""
            for _ in range(2):
                with suppress(Failed):
                    room = await self._rooms.find_or_create(code, partial(rounds.room_for, tournament, table))
                    return room is not None and room.match == rounds.match_of(tournament, table)
            # A bug that recurs must not hold the round up. The room will count as lost.
            return True

        tables = rounds.without_rooms(tournament)
        made = dict(zip(tables, await together(make(*each) for each in tables), strict=True))
        latest = await self._change("open_round", lambda it, at: rounds.open_round(it, made, at))
        # Another node may have deleted the tournament's rooms before these were there.
        if latest is None or latest.has_replaced(tournament):
            await self._delete_rooms(tournament)
        return latest

    async def _follow_rooms(self, tournament: Tournament) -> tuple[dict[str, Room], Games]:
        """The last round's rooms that are there, and the finished games of all its rooms, lost ones included."""
        last, rooms, games = tournament.rounds[-1], dict[str, Room](), Games()

        async def follow(table: int, code: str) -> None:
            try:
                room = await self._follow_room(tournament, table)
                with self._rooms.isolating_bugs(code):
                    games[code] = rounds.games_of(room, last)
                if room:
                    rooms[code] = room
            except Refused as refusal:
                # One that has met a bug holds up no other, and is waited for until the host ends the round.
                if isinstance(refusal, Failed) and last.phase == "ending":
                    games[code] = rounds.games_of(None, last)

        await together(follow(table, pairing.room) for table, pairing in enumerate(last.pairings))
        return rooms, games

    async def _collect(self, tournament: Tournament, games: Games) -> None:
        """Copies finished games into the tournament.

        A missing room counts as lost only if the tournament is as it was read: the store may have gone back.
        """
        found = {code: games[code] for code in self._last_rooms}
        if rounds.collect(tournament, games) is not tournament:
            await self._change("collect", lambda it, at: rounds.collect(it, games if it == tournament else found))

    async def _follow_room(self, tournament: Tournament, table: int) -> Room | None:
        """A pairing's room, once time, leavers and the host have had their effect on it. None if it is lost."""
        pairing = tournament.rounds[-1].pairings[table]
        room = self._last_rooms.get(pairing.room)
        if not (room and matches.is_over(room) and len(pairing.games) == matches.GAMES):
            room = await self._rooms.read(pairing.room)
        if room is None or room.match != rounds.match_of(tournament, table):
            return None
        logged_as = "end_round" if tournament.phase == "ending" else "withdraw"
        room = await self._rooms.caught_up(room)
        return room and await self._rooms.apply(logged_as, room, partial(rounds.enforce, tournament))

    # Work on the rooms of every round.

    async def _revise_rooms(self, tournament: Tournament) -> None:
        """Gives the rooms their players' latest names and keys."""
        due = [each for each in tournament.entrants if each.number in tournament.unrevised]
        numbers, rule = set(tournament.unrevised), partial(revisions.revise, tournament)
        await self._each_room(tournament, "revise", rule, lambda pairing: not numbers.isdisjoint(pairing.players))
        await self._change("revise", lambda it, at: revisions.mark_revised(it, due))

    async def _delete_rooms(self, tournament: Tournament) -> None:
        await self._each_room(tournament, "delete_tournament", lambda room, at: None, lambda pairing: True)

    async def _each_room(
        self, tournament: Tournament, event: str, rule: Rule[Room], is_wanted: Callable[[Pairing], bool]
    ) -> None:
        async def change(number: int, table: int, pairing: Pairing) -> None:
            with suppress(Failed):
                room = await self._rooms.read(pairing.room)
                if room and room.match == rounds.match_of(tournament, table, number):
                    await self._rooms.apply(event, room, rule)

        tables = [
            (number, table, pairing)
            for number, each in enumerate(tournament.rounds, 1)
            for table, pairing in enumerate(each.pairings + each.late)
            if is_wanted(pairing)
        ]
        for start in range(0, len(tables), _ROOMS_AT_A_TIME):
            await together(change(*each) for each in tables[start : start + _ROOMS_AT_A_TIME])
