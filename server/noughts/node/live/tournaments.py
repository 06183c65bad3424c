"""A node's live tournaments, each with its round runner."""

from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from operator import attrgetter

from noughts.batcher import Spawn
from noughts.node.core.copy import Copy, Kind
from noughts.node.core.jobs import Rule
from noughts.node.core.live import Live
from noughts.node.core.registry import Registries, Registry
from noughts.node.core.subscribers import Later
from noughts.node.fair_queue import FairQueue
from noughts.node.live.rooms import Rooms
from noughts.node.live.round_runner import RoundRunner
from noughts.node.live.tournament_subscribers import TournamentSubscribers
from noughts.node.telemetry.changes import ChangeLog
from noughts.protocol.errors import Code, Missing, Refused
from noughts.rooms.matches import KEPT_FOR_MS
from noughts.store.base import Index
from noughts.tournaments import entrants, record
from noughts.tournaments.tournament import Tournament
from noughts.tournaments.view import finalize
from noughts.words import t


def unknown_tournament() -> Missing:
    return Missing(Code.UNKNOWN_TOURNAMENT, t("No tournament has that code. Check the code with your host."))


def index_of(tournament: Tournament) -> Index | None:
    return "unfinished" if tournament.is_deleting or tournament.unrevised else None


_FINISHED_AT_A_TIME = 100
_KIND = Kind[Tournament](
    name="tournament",
    encode=record.encode,
    decode=record.decode,
    ttl=lambda tournament: KEPT_FOR_MS,
    missing=unknown_tournament,
    writes=attrgetter("writes"),
    nodes=attrgetter("nodes"),
    index=index_of,
    catch_up=lambda tournament, at, with_presence: entrants.drop_dead_nodes(with_presence(tournament), at),
    finalize=finalize,
)


class Tournaments(Registry[Tournament, TournamentSubscribers]):
    def __init__(
        self, registries: Registries, rooms: Rooms, queue: FairQueue, changes: ChangeLog, spawn: Spawn
    ) -> None:
        super().__init__(_KIND, registries)
        self._new_runner = partial(RoundRunner, tournaments=self, rooms=rooms, queue=queue, spawn=spawn)
        self._runners: dict[str, RoundRunner] = {}
        self._changes = changes

    def _subscribers(self, code: str, copy: Copy[Tournament], later: Later) -> TournamentSubscribers:
        subscribers = TournamentSubscribers(code, later, self.clock)
        self._runners[code] = self._new_runner(code, subscribers)
        subscribers.on_change = self._runners[code].wake
        return subscribers

    def release(self, live: Live[Tournament, TournamentSubscribers]) -> None:
        super().release(live)
        del self._runners[live.code]

    def on_stored(self, event: str, code: str, before: Tournament | None, after: Tournament | None) -> None:
        self._changes.tournament(event, code, before, after)

    def run_pass(self, code: str) -> Awaitable[None]:
        """Brings the tournament's rooms up to date with it. With no subscriber here, it gets a runner for this pass."""
        nobody = partial(TournamentSubscribers, code, partial(self._later, code), self.clock)
        return (self._runners.get(code) or self._new_runner(code, nobody())).run_pass()

    async def finish_changes(self) -> None:
        """Takes a deletion or an erasure to every room, even if its node died and nobody comes back."""
        for code in await self._store.listed("unfinished", _FINISHED_AT_A_TIME):
            with suppress(Refused):
                await self.run_pass(code)

    async def overrule(self, code: str, event: str, rule: Rule[Tournament]) -> None:
        """An admin's change, which is over when the rooms have followed."""
        await self.change(code, event, rule)
        await self.run_pass(code)
