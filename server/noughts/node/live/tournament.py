"""One tournament as a node holds it: everything that a socket can do there, each with its reply."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Protocol

from msgspec import Raw

from noughts.node.live.commit_loop import Rule
from noughts.node.live.live_value import LiveValue, Services
from noughts.node.live.registry import Registry
from noughts.node.live.round_keeper import Commit, RoomAccess, RoundKeeper
from noughts.node.live.stored_copy import Kind, StoredCopy
from noughts.node.live.tournament_audience import Attendee, TournamentAudience
from noughts.protocol.encoding import encode, with_id
from noughts.protocol.errors import Code, Refused
from noughts.protocol.fields import Request
from noughts.protocol.tournament_replies import Entered, LeftTournament
from noughts.rooms.matches import KEPT_FOR_MS
from noughts.rooms.room import Moment
from noughts.tournaments import entry, record
from noughts.tournaments.tournament import Tournament
from noughts.tournaments.view import seal, view


def unknown_tournament() -> Refused:
    return Refused(Code.UNKNOWN_TOURNAMENT, "No tournament has that code. Check the code with your host.")


TOURNAMENTS: Kind[Tournament] = Kind(
    encode=record.encode,
    decode=record.decode,
    missing=unknown_tournament,
    ttl=lambda tournament: KEPT_FOR_MS,
    writes=attrgetter("writes"),
    nodes=attrgetter("nodes"),
    index=lambda tournament: None,
    next_due=lambda tournament, node: None,
    catch_up=lambda tournament, at, attend: entry.bury(attend(tournament), at),
    seal=seal,
)


class Visitor(Attendee, Protocol):
    def entered_tournament(self, tournament: "LiveTournament") -> None: ...

    def left_tournament(self) -> None: ...


@dataclass(frozen=True, slots=True, eq=False)
class Arrival:
    """A socket's request to come in. A watcher has no token, and an empty key."""

    visitor: Visitor
    request: Request
    arrived: float
    wants_boards: bool
    token: str | None = None
    key: str = ""
    name: str | None = None
    program: bool = False


class LiveTournament:
    """Every method that waits may raise Refused or StoreDown. Call one as soon as the tournament is fetched."""

    def __init__(
        self,
        code: str,
        services: Services[Tournament],
        access: RoomAccess,
        commit: Commit,
        max_watchers: float,
        on_unused: Callable[[str], None],
    ) -> None:
        self.code, self._max_watchers = code, max_watchers
        self._audience = TournamentAudience(services.clock, lambda: self._keeper.wake())
        self._keeper: RoundKeeper = RoundKeeper(self._audience, commit, access)
        copy = StoredCopy(code, services.kind, services.store, services.clock, services.stamps)
        self.live = LiveValue(copy, self._audience, services, on_unused)
        # All who are waiting for the lock. The first to get it lets them in with one write.
        self._waiting: dict[Arrival, asyncio.Future[Exception | None]] = {}

    def key_of(self, visitor: Visitor) -> str | None:
        return self._audience.key_of(visitor)

    async def open(self, tournament: Tournament, host: Arrival) -> bool:
        """False if the code is taken."""
        async with self.live as commits:
            if made := await commits.create(lambda at: self._audience.attend(tournament, at.node, [host.key])):
                self._welcome([host])
            return made

    async def enter(self, arrival: Arrival) -> None:
        outcome = self._waiting[arrival] = asyncio.get_running_loop().create_future()
        async with self.live as commits:
            if not outcome.done():
                crowd, self._waiting = self._waiting, {}
                refusals: dict[Arrival, Exception] = {}
                try:
                    await commits.change(
                        "enter_tournament",
                        lambda tournament, at: self._let_in(tournament, list(crowd), refusals, at),
                        max(each.arrived for each in crowd),
                    )
                    self._welcome([each for each in crowd if each not in refusals])
                except Exception as error:
                    refusals = dict.fromkeys(crowd, error)
                for each, waiting in crowd.items():
                    waiting.set_result(refusals.get(each))
        if failure := outcome.result():
            raise failure.with_traceback(None)

    def _let_in(
        self, tournament: Tournament, crowd: list[Arrival], refusals: dict[Arrival, Exception], at: Moment
    ) -> Tournament:
        refusals.clear()
        watchers = self._audience.watchers
        for each in crowd:
            try:
                if each.key:
                    tournament = entry.enter(tournament, each.key, each.name, each.program)
                elif (watchers := watchers + 1) > self._max_watchers:
                    raise Refused(Code.RATE_LIMITED, "This tournament has as many watchers as it can take. Try later.")
            except Refused as refusal:
                refusals[each] = refusal
        return self._audience.attend(tournament, at.node, [each.key for each in crowd if each not in refusals])

    def _welcome(self, arrivals: list[Arrival]) -> None:
        tournament = self._audience.shown
        assert tournament
        # A crowd shares one encoding of it.
        standing = Raw(encode(view(tournament)))
        for each in arrivals:
            entrant = tournament.entrant(each.key)
            self._audience.add(each.visitor, each.key, each.wants_boards)
            each.visitor.entered_tournament(self)
            entered = Entered(
                each.token, entrant.number if entrant else None, each.key == tournament.host_key, standing
            )
            each.visitor.send(with_id(encode(entered), each.request.id))
        self._keeper.wake()
        if any(each.wants_boards for each in arrivals):
            self._keeper.greet_walls()

    async def change(self, event: str, rule: Rule[Tournament], arrived: float, sender: object = None) -> None:
        async with self.live as commits:
            await commits.change(event, rule, arrived, sender)

    def hosted_by(self, visitor: Visitor) -> Tournament:
        tournament = self._audience.shown
        if tournament is None or self._audience.key_of(visitor) != tournament.host_key:
            raise not_the_host()
        return tournament

    async def direct(self, host: Visitor, request: Request, event: str, rule: Rule[Tournament], arrived: float) -> None:
        """The reply waits until the rooms have followed."""
        self.hosted_by(host)
        await self.change(event, rule, arrived)
        await self._keeper.look()
        self.hosted_by(host)
        host.send(with_id(self._audience.frame(), request.id))

    async def leave(self, visitor: Visitor, request: Request, arrived: float) -> None:
        if key := self._audience.key_of(visitor):
            await self.change("leave_tournament", lambda tournament, at: entry.leave(tournament, key), arrived, visitor)
            # Only a watcher from here on, or collecting their forfeits would put them out as one who was removed.
            self._audience.add(visitor, "", wants_boards=False)
            await self._keeper.look()
        if self._audience.key_of(visitor) is not None:
            self.disconnect(visitor)
        visitor.left_tournament()
        visitor.send(with_id(encode(LeftTournament("left")), request.id))

    def disconnect(self, visitor: Visitor) -> None:
        self._audience.remove(visitor)
        self.live.sync()


def not_the_host() -> Refused:
    return Refused(Code.NOT_THE_HOST, "Only a tournament's host can do that.")


def tournament_registry(
    services: Services[Tournament], access: RoomAccess, max_watchers: float
) -> Registry[LiveTournament]:
    def make(code: str, on_unused: Callable[[str], None]) -> LiveTournament:
        # A round's keeper may outlast its tournament's last socket, so it fetches the tournament afresh.
        async def commit(event: str, rule: Rule[Tournament]) -> None:
            await registry.get(code).change(event, rule, asyncio.get_running_loop().time())

        return LiveTournament(code, services, access, commit, max_watchers, on_unused)

    registry = Registry(make)
    return registry
