"""One tournament as a node holds it: everything that a peer can do there, each with its reply."""

from contextlib import suppress
from operator import attrgetter

from msgspec.structs import replace

from noughts.node.languages import language
from noughts.node.live.audience import Entry
from noughts.node.live.kind import Kind, Rule
from noughts.node.live.live_value import LiveValue, Owner
from noughts.node.live.peer import Peer
from noughts.node.live.room_access import RoomAccess
from noughts.node.live.round_keeper import RoundKeeper
from noughts.node.live.tournament_audience import TournamentAudience
from noughts.node.telemetry.changes import ChangeLog
from noughts.protocol.errors import Code, Refused
from noughts.protocol.tournament_replies import LeftTournament
from noughts.rooms.matches import KEPT_FOR_MS
from noughts.rooms.room import Moment
from noughts.store.base import StoreDown
from noughts.tournaments import entrants, record, revisions
from noughts.tournaments.tournament import Tournament
from noughts.tournaments.view import finalize
from noughts.words import t


def unknown_tournament() -> Refused:
    return Refused(Code.UNKNOWN_TOURNAMENT, t("No tournament has that code. Check the code with your host."))


def not_the_host() -> Refused:
    return Refused(Code.NOT_THE_HOST, t("Only a tournament's host can do that."))


def tournament_kind(changes: ChangeLog) -> Kind[Tournament]:
    return Kind(
        name="tournament",
        encode=record.encode,
        decode=record.decode,
        missing=unknown_tournament,
        ttl=lambda tournament: KEPT_FOR_MS,
        writes=attrgetter("writes"),
        nodes=attrgetter("nodes"),
        index=lambda tournament: None,
        next_due=lambda tournament, node: None,
        catch_up=lambda tournament, at, with_presence: entrants.drop_dead_nodes(with_presence(tournament), at),
        finalize=finalize,
        committed=changes.tournament,
    )


class LiveTournament(LiveValue[Tournament, TournamentAudience]):
    def __init__(self, code: str, owner: Owner, access: RoomAccess) -> None:
        super().__init__(code, owner, TournamentAudience)
        self._keeper = RoundKeeper(self, access)
        self.audience.on_change = self._keeper.wake

    async def enter(self, entry: Entry, name: str | None = None, program: bool = False) -> None:
        """With no name, only a watcher or a known token is let in."""
        key, most = entry.key, self._services.settings.limits.max_entrants

        def entered(tournament: Tournament) -> Tournament:
            say = language(tournament.language).say
            return entrants.enter(tournament, key, name, program, say, most) if key else tournament

        await self.admit("enter_tournament", entry, entered)

    async def resume(self, entry: Entry) -> None:
        await self.enter(entry)

    def hosted_by(self, peer: Peer) -> Tournament:
        tournament = self.audience.shown
        if tournament is None or self.audience.players.get(peer) != tournament.host_key:
            raise not_the_host()
        return tournament

    async def command(self, host: Peer, event: str, rule: Rule[Tournament]) -> None:
        """The reply waits until the rooms have followed."""
        await self._change_as_host(host, event, rule)
        await self._keeper.follow_round()
        self.hosted_by(host)
        host.reply(self.audience.frame())

    async def overrule(self, event: str, rule: Rule[Tournament]) -> None:
        """An admin's change. It too is over when the rooms have followed."""
        await self.change(event, rule, self._loop.time())
        await self._keeper.follow_round()

    async def new_host_key(self, host: Entry) -> None:
        await self._change_as_host(host.peer, "new_host_key", lambda it, at: revisions.new_host_key(it, host.key))
        if self.audience.shown is None or self.audience.shown.is_deleting:
            raise unknown_tournament()
        host.wants_boards = self.audience.wants_boards(host.peer)
        self.audience.welcome([host])

    async def delete(self, host: Peer) -> None:
        await self._change_as_host(host, "delete_tournament", lambda it, at: replace(it, is_deleting=True))
        self.audience.leaving[host] = ""
        try:
            await self._keeper.follow_round()
        except Refused as refusal:
            # Another node was quicker.
            if refusal.code != Code.UNKNOWN_TOURNAMENT:
                raise
        finally:
            del self.audience.leaving[host]
        self.disconnect(host)
        host.reply(LeftTournament("expired"))

    async def _change_as_host(self, host: Peer, event: str, rule: Rule[Tournament]) -> None:
        def checked(tournament: Tournament, at: Moment) -> Tournament | None:
            # Asked again, as the key may have been replaced while the request waited.
            self.hosted_by(host)
            return tournament if tournament.is_deleting else rule(tournament, at)

        self.hosted_by(host)
        await self.change(event, checked, host.arrived, host)

    async def leave(self, peer: Peer) -> None:
        """Whoever gets the lock first takes all who are leaving out with one write."""
        leaving = self.audience.leaving
        if peer in self.audience.players:
            leaving[peer] = self.audience.players[peer]
            try:
                await self.change(
                    "leave_tournament", lambda it, at: entrants.leave(it, {*leaving.values()}), peer.arrived
                )
            finally:
                del leaving[peer]
            # Their forfeits should not wait for the next socket to come. If this fails, any node's keeper sees to them.
            with suppress(Refused, StoreDown):
                await self._keeper.follow_round()
        self.disconnect(peer)
        peer.reply(LeftTournament("left"))
