"""The requests of a tournament: entering and leaving it, and its host's commands."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from random import Random
from typing import assert_never

from msgspec.structs import replace

from noughts.node.core.jobs import Rule
from noughts.node.core.live import Live
from noughts.node.core.peer import Peer
from noughts.node.core.subscribers import Subscription
from noughts.node.fair_queue import FairQueue
from noughts.node.handlers.links import open_link
from noughts.node.languages import language
from noughts.node.limits import Guesses, PerAddress
from noughts.node.live.tournament_subscribers import TournamentSubscribers
from noughts.node.live.tournaments import Tournaments, unknown_tournament
from noughts.node.quotas import ROOM_BYTES, TOURNAMENT_BYTES
from noughts.node.settings import Limits
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code
from noughts.protocol.tournament_replies import LeftTournament
from noughts.rooms.room import Moment
from noughts.rooms.seats import start_moves
from noughts.rooms.secrets import codes_for, key_of, new_token
from noughts.store.base import StoreDown
from noughts.tournaments import entrants, revisions, rounds
from noughts.tournaments.report import Reporter
from noughts.tournaments.tournament import Tournament
from noughts.words import t

LiveTournament = Live[Tournament, TournamentSubscribers]

_PAIRINGS_AT_A_TIME, _COST_AT_A_TIME = 10, 30


class TournamentRequests:
    def __init__(
        self, tournaments: Tournaments, guesses: Guesses, queue: FairQueue, limits: Limits, rng: Random
    ) -> None:
        self._tournaments, self._guesses, self._queue, self._rng = tournaments, guesses, queue, rng
        self._new, self._most_entrants = PerAddress(limits.tournaments_per_minute), limits.max_entrants

    async def enter(self, peer: Peer, request: ask.TournamentEntry) -> None:
        newcomer, cost = Subscription(peer, wants_boards=request.boards), 0
        if request.type != "watch_tournament":
            newcomer.token = new_token(self._rng) if request.token is None else request.token
            newcomer.key = key_of(newcomer.token)
        name, program = (request.name, request.program) if request.type == "enter_tournament" else (None, False)
        code, key = getattr(request, "tournament", ""), newcomer.key

        def enter(tournament: Tournament, at: Moment) -> Tournament:
            """The rule for entering. With no name, only a watcher or a known token is let in."""
            nonlocal cost
            cost = _cost_of_a_write(tournament) + (len(tournament.last_pairings) // 2 if request.boards else 0)
            say = language(tournament.language).say
            return entrants.enter(tournament, key, name, program, say, at, self._most_entrants) if key else tournament

        try:
            if request.type == "enter_tournament":
                await open_link(self._tournaments, code, newcomer, request.nonce)
                key = newcomer.key
            if "tournament" in peer.subscribed_to:
                code = self._same_place(newcomer, request)
            elif request.type == "create_tournament":
                return await self._create(newcomer, request, enter)
            elif name or not key:
                self._guesses.check(peer.address)
            if not is_code(code):
                raise unknown_tournament()
            await self._tournaments.enter(code, "enter_tournament", newcomer, enter)
        except Refused as error:
            refusal = self._guesses.counted(error, peer.address, code, key)
            if refusal.code == Code.BAD_TOKEN and name is None and "name" in request.model_fields_set:
                raise Refused(Code.BAD_REQUEST, ask.NAME_NEEDED) from None
            raise refusal from None
        finally:
            peer.quota.charge_work(cost)

    def _same_place(self, player: Subscription, request: ask.TournamentEntry) -> str:
        """A watcher may become a player, and any request that let a socket in may be sent again. Gives the code."""
        live = self._tournaments.of(player.peer)
        keys = (player.key,) if request.type == "create_tournament" else (player.key, "")
        is_elsewhere = getattr(request, "tournament", live.code) != live.code
        if is_elsewhere or live.subscribers.players.get(player.peer, "") not in keys:
            message = t("You are already in tournament {code}. Leave it first.", code=live.code)
            raise Refused(Code.ALREADY_IN_ROOM, message)
        return live.code

    async def _create(self, host: Subscription, request: ask.CreateTournament, resume: Rule[Tournament]) -> None:
        def make(code: str, at: Moment) -> Tournament:
            return entrants.create(
                code, request, host.key, request.date or date.today().isoformat(), host.peer.language.tag, at
            )

        self._new.charge_or_refuse(host.peer.address, t("Too many new tournaments from your network. Wait a minute."))
        host.peer.quota.charge_bytes(TOURNAMENT_BYTES)
        codes = codes_for(f"tournament {host.key}", self._tournaments.clock.is_blocked)
        await self._tournaments.create_or_resume(codes, make, host, resume)

    async def leave(self, peer: Peer, request: ask.LeaveTournament) -> None:
        live = self._tournaments.of(peer)
        live.subscribers.leaving.add(peer)
        try:
            if key := live.subscribers.players.get(peer):
                await self._tournaments.change(live.code, request.type, lambda it, at: entrants.leave(it, {key}), peer)
                # Their forfeits should not wait for the next socket to come. If this fails, any runner sees to them.
                with suppress(Refused, StoreDown):
                    await self._tournaments.run_pass(live.code)
        finally:
            live.subscribers.leaving.remove(peer)
        self._send_off(live, peer, "left")

    def _send_off(self, live: LiveTournament, peer: Peer, reason: str) -> None:
        live.subscribers.remove(peer)
        self._tournaments.get(live.code).refresh()
        peer.reply(LeftTournament(reason))

    # The host's requests.

    async def command(self, host: Peer, request: ask.HostCommand) -> None:
        """Applies a host's command, and replies once the rooms have followed."""
        live = await self._change_as_host(host, request.type, _rule(request))
        await self._tournaments.run_pass(live.code)
        # It raises if the host has lost their place meanwhile, and so must be sent no more of the tournament.
        self._hosted_by(host)
        host.reply(live.subscribers.frame())

    async def new_host_key(self, host: Peer, request: ask.NewHostKey) -> None:
        subscribers, token = self._hosted_by(host)[0].subscribers, request.token or new_token(self._rng)
        renewed = Subscription(host, token, key_of(token), subscribers.wants_boards(host))

        def welcome() -> None:
            if subscribers.shown and not subscribers.shown.is_deleting:
                subscribers.welcome(renewed)

        await self._change_as_host(host, request.type, lambda it, at: revisions.new_host_key(it, renewed.key), welcome)
        if host.needs_reply:
            raise unknown_tournament()

    async def delete(self, host: Peer, request: ask.DeleteTournament) -> None:
        live, tournament = self._hosted_by(host)
        host.quota.charge_work(2 * tournament.room_count)
        leaving = live.subscribers.leaving
        try:
            await self._change_as_host(
                host, request.type, lambda it, at: replace(it, is_deleting=True), lambda: leaving.add(host)
            )
            await self._tournaments.run_pass(live.code)
        finally:
            leaving.discard(host)
        self._send_off(live, host, "expired")

    async def report(self, host: Peer, request: ask.TournamentReport) -> None:
        _, tournament = self._hosted_by(host)
        host.quota.charge_work(_cost_of_a_command(tournament))
        reporter = Reporter(tournament)
        for number, played in enumerate(tournament.rounds, 1):
            for table, pairing in enumerate(played.pairings):
                if table % _PAIRINGS_AT_A_TIME == 0:
                    host.quota.check_wait(_COST_AT_A_TIME)
                    await self._queue.wait(host.quota, _COST_AT_A_TIME)
                    if host.has_gone:
                        return
                reporter.add(number, played, pairing)
        host.reply(reporter.report())

    def _hosted_by(self, peer: Peer) -> tuple[LiveTournament, Tournament]:
        live = self._tournaments.find(peer.subscribed_to.get("tournament", ""))
        if not (live and (shown := live.subscribers.shown) and live.subscribers.players.get(peer) == shown.host_key):
            raise _not_the_host()
        return live, shown

    async def _change_as_host(
        self, host: Peer, event: str, rule: Rule[Tournament], then: Callable[[], None] | None = None
    ) -> LiveTournament:
        live, shown = self._hosted_by(host)

        def checked(tournament: Tournament, at: Moment) -> Tournament | None:
            # The key may have been replaced while the job waited.
            if tournament.host_key != shown.host_key or host not in live.subscribers.players:
                raise _not_the_host()
            return tournament if tournament.is_deleting else rule(tournament, at)

        host.quota.charge_work(_cost_of_a_command(shown))
        await self._tournaments.change(live.code, event, checked, host, _price_of_new_rooms, then)
        return live


def _not_the_host() -> Refused:
    return Refused(Code.NOT_THE_HOST, t("Only a tournament's host can do that."))


def _price_of_new_rooms(before: Tournament, after: Tournament) -> int:
    return (after.room_count - before.room_count) * ROOM_BYTES


def _cost_of_a_write(tournament: Tournament) -> int:
    return len(tournament.entrants) // 10 + tournament.room_count // 40


def _cost_of_a_command(tournament: Tournament) -> int:
    """A host's command may pair everyone. The round runner is charged for what follows in the rooms."""
    return _cost_of_a_write(tournament) + len(tournament.entrants) // 2


def _rule(request: ask.HostCommand) -> Rule[Tournament]:
    match request:
        case ask.SetEntry():
            return lambda tournament, at: entrants.set_entry(tournament, request.open)
        case ask.RemovePlayer():
            return lambda tournament, at: revisions.remove(tournament, request.player)
        case ask.RenamePlayer():
            return lambda tournament, at: revisions.rename(
                tournament, request.player, request.name, language(tournament.language).say, at
            )
        case ask.RestorePlayer():
            return lambda tournament, at: revisions.restore(tournament, request.player, request.newcomer)
        case ask.PairLatecomers():
            return lambda tournament, at: rounds.pair_latecomers(tournament, request.round, at)
        case ask.StartRound():
            return lambda tournament, at: rounds.start(tournament, request.round, start_moves(request.start), at)
        case ask.EndRound():
            return lambda tournament, at: rounds.end(tournament, request.round)
        case ask.FinishTournament():
            return lambda tournament, at: rounds.finish(tournament)
        case _:
            assert_never(request)
