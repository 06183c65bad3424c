"""Sees a tournament's round through: makes its rooms, keeps their time, collects their results, feeds the wall.

Every node with a socket in the tournament has one. They need not agree on anything, as each step is safe to repeat.
The rooms are read all together, twice a second, so the cost does not depend on how fast people move.
"""

import asyncio
from contextlib import suppress
from functools import partial

from noughts.node.live import past_rooms
from noughts.node.live.live_value import LiveValue
from noughts.node.live.room_access import RoomAccess, together
from noughts.node.live.stored_copy import Failed
from noughts.node.live.tournament_audience import TournamentAudience
from noughts.protocol.errors import Refused
from noughts.rooms.matches import GAMES
from noughts.rooms.room import Moment, Room
from noughts.store.base import StoreDown
from noughts.tournaments import rounds
from noughts.tournaments.tournament import Played, Tournament

_FOLLOW_EVERY = 0.5
_WORK_FOR_EACH_ROOM = 2


class RoundKeeper:
    def __init__(self, live: LiveValue[Tournament, TournamentAudience], access: RoomAccess) -> None:
        self._live, self._audience, self._access = live, live.audience, access
        self._loop, self._lock = asyncio.get_running_loop(), asyncio.Lock()
        # The last round's rooms, as last seen.
        self._seen: dict[str, Room] = {}
        self._passes_begun = self._last_pass_done = self._revised_at = 0
        self._is_running = False

    def wake(self) -> None:
        """Call it when the tournament or its audience has changed."""
        tournament = self._audience.shown
        revised_at = max((each.revised_at for each in tournament.entrants), default=0) if tournament else 0
        if revised_at != self._revised_at:
            self._revised_at, self._seen = revised_at, {}
            self._live.spawn(self.follow_round)
        elif tournament and tournament.rounds and self._audience.has_new_wall:
            if tournament.rounds[-1].pairings[0].room in self._seen:
                self._audience.show_boards(self._seen, self._access.views)
            else:
                self._live.spawn(self.follow_round)
        if not self._is_running and self._is_needed():
            self._is_running = True
            self._live.spawn(self._run)

    def _is_needed(self) -> bool:
        tournament = self._audience.shown
        has_work = tournament and (tournament.is_in_a_round or tournament.unrevised or tournament.is_deleting)
        return bool(self._audience and has_work)

    async def _run(self) -> None:
        while self._is_needed():
            await asyncio.sleep(_FOLLOW_EVERY)
            with suppress(StoreDown, Refused):
                await self.follow_round()
        self._is_running = False
        # Another node may have collected the last result during that pass, and this one's walls have yet to see it.
        await self.follow_round()

    async def _wait_for_a_share(self) -> None:
        """The least busy address here bears the work, so one that is over its share slows no other's tournament."""
        shares = (peer.share for peer in (*self._audience.players, *self._audience.watchers))
        if (share := min(shares, key=lambda each: each.waiting, default=None)) and self._audience.shown:
            await share.wait(_WORK_FOR_EACH_ROOM * len(self._audience.shown.last_pairings))

    async def follow_round(self) -> None:
        """Does all that is due just now. Those who wait together share one pass. Raises StoreDown or Refused."""
        begun_before = self._passes_begun
        async with self._lock:
            if self._last_pass_done > begun_before:
                return
            await self._wait_for_a_share()
            self._passes_begun += 1
            while (
                (tournament := self._audience.shown) and not tournament.is_deleting and rounds.without_rooms(tournament)
            ):
                await self._make_rooms(tournament)
            if tournament and tournament.is_deleting:
                await past_rooms.delete(self._live, self._access, tournament)
            elif tournament and tournament.rounds:
                await self._collect(tournament)
                if tournament.unrevised:
                    await past_rooms.revise(self._live, self._access, tournament)
            self._last_pass_done = self._passes_begun

    async def _make_rooms(self, tournament: Tournament) -> None:
        async def make(table: int, code: str) -> bool:
            for _ in range(2):
                with suppress(Failed), self._access.rooms.hold(code) as live:
                    room = await live.find_or_create(partial(rounds.room_for, tournament, table))
                    return room is not None and room.match == rounds.match_of(tournament, table)
            # A bug that recurs must not hold the round up. The room will count as lost.
            return True

        tables = rounds.without_rooms(tournament)
        made = dict(zip(tables, await together(make(*each) for each in tables), strict=True))
        try:
            await self._live.change("open_round", lambda it, at: rounds.open_round(it, made, at), self._loop.time())
        finally:
            # Another node may have deleted the tournament's rooms before these were there.
            if (latest := self._audience.shown) is None or latest.is_deleting:
                await past_rooms.delete_rooms(self._access, tournament)

    async def _collect(self, tournament: Tournament) -> None:
        last, rooms, games = tournament.rounds[-1], dict[str, Room](), dict[str, tuple[Played, ...]]()

        async def follow(table: int, code: str) -> None:
            try:
                room = await self._follow_room(tournament, table)
                games[code] = self._access.rooms.contain(code, lambda: rounds.games_of(room, last))
                if room:
                    rooms[code] = room
            except Refused as refusal:
                # One that has met a bug holds up no other, and is waited for until the host ends the round.
                if isinstance(refusal, Failed) and last.phase == "ending":
                    games[code] = rounds.games_of(None, last)

        def collect(latest: Tournament, at: Moment) -> Tournament:
            # If the tournament has changed, the store may have gone back to before the missing rooms were made.
            return rounds.collect(latest, games if latest is tournament else {code: games[code] for code in rooms})

        await together(follow(table, pairing.room) for table, pairing in enumerate(last.pairings))
        self._seen = rooms
        self._audience.show_boards(rooms, self._access.views)
        if rounds.collect(tournament, games) is not tournament:
            await self._live.change("collect", collect, self._loop.time())

    async def _follow_room(self, tournament: Tournament, table: int) -> Room | None:
        """A pairing's room, once time, leavers and the host have had their effect on it. None if it is lost."""
        pairing = tournament.rounds[-1].pairings[table]
        room = self._seen.get(pairing.room) if len(pairing.games) == GAMES else None
        room = room or await self._access.read(pairing.room)
        if room is None or room.match != rounds.match_of(tournament, table):
            return None
        logged_as = "end_round" if tournament.phase == "ending" else "withdraw"
        room = await self._access.caught_up(room)
        return room and await self._access.apply(logged_as, room, partial(rounds.enforce, tournament))
