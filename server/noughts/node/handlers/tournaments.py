"""A socket's requests about tournaments, and the limits on them."""

from collections.abc import Callable
from datetime import date
from random import Random
from typing import assert_never

from noughts.node.handlers import work
from noughts.node.handlers.misses import Misses
from noughts.node.languages import language
from noughts.node.limits import PerAddress
from noughts.node.live.audience import Entry
from noughts.node.live.kind import Rule
from noughts.node.live.peer import Peer
from noughts.node.live.registry import Registry
from noughts.node.live.tournament import LiveTournament, not_the_host, unknown_tournament
from noughts.node.shares import ROOM_BYTES, TOURNAMENT_BYTES
from noughts.node.work_queue import WorkQueue
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code
from noughts.rooms.room import Moment
from noughts.rooms.seats import start_moves
from noughts.rooms.secrets import codes_for, key_of, new_token
from noughts.tournaments import entrants, revisions, rounds
from noughts.tournaments.report import Reporter
from noughts.tournaments.tournament import Tournament
from noughts.words import t

_PAIRINGS_AT_A_TIME, _WORK_AT_A_TIME = 10, 30


class Tournaments:
    def __init__(self, registry: Registry[LiveTournament], misses: Misses, queue: WorkQueue, rng: Random) -> None:
        self._registry, self._misses, self._queue, self._rng = registry, misses, queue, rng
        self._new = PerAddress(registry.services.settings.limits.tournaments_per_minute)

    async def enter(self, peer: Peer, request: ask.TournamentEntry) -> None:
        entry = Entry(peer, wants_boards=request.boards)
        if request.type != "watch_tournament":
            entry.token = new_token(self._rng) if request.token is None else request.token
            entry.key = key_of(entry.token)
        try:
            await self._enter(entry, request)
        except Refused as refusal:
            has_blank_name = "name" in request.model_fields_set and getattr(request, "name", "") is None
            if refusal.code == Code.BAD_TOKEN and has_blank_name:
                raise Refused(Code.BAD_REQUEST, ask.NAME_NEEDED) from None
            raise

    async def _enter(self, entry: Entry, request: ask.TournamentEntry) -> None:
        peer, key = entry.peer, entry.key
        name, program = (request.name, request.program) if request.type == "enter_tournament" else (None, False)
        if "tournament" in peer.places:
            with self._registry.hold_for(peer) as here:
                # A watcher may become a player, and any request that let a socket in may be sent again.
                held = here.audience.players.get(peer, "")
                is_new = request.type == "create_tournament"
                if (
                    held not in ((key,) if is_new else (key, ""))
                    or getattr(request, "tournament", here.code) != here.code
                ):
                    raise Refused(
                        Code.ALREADY_IN_ROOM, t("You are already in tournament {code}. Leave it first.", code=here.code)
                    )
                await _admit(here, entry, name, program)
        elif request.type == "create_tournament":
            self._new.spend_or_refuse(peer.address, t("Too many new tournaments from your address. Wait a minute."))
            peer.share.pay(TOURNAMENT_BYTES)
            codes, today = codes_for(f"tournament {key}"), date.today().isoformat()
            tag = peer.language.tag
            await self._registry.create(
                codes, lambda code, at: entrants.create(code, request, key, today, tag, at), entry
            )
        else:
            with self._misses.counting(peer.address, request.tournament, key, has_token=key != "" and name is None):
                if not is_code(request.tournament):
                    raise unknown_tournament()
                with self._registry.hold(request.tournament) as tournament:
                    await _admit(tournament, entry, name, program)

    async def leave(self, peer: Peer) -> None:
        with self._registry.hold_for(peer) as tournament:
            await tournament.leave(peer)

    async def command(self, peer: Peer, request: ask.HostCommand) -> None:
        rule = _rule(request)

        def paid_for(before: Tournament, at: Moment) -> Tournament | None:
            after = rule(before, at)
            if after and (new_rooms := after.room_count - before.room_count):
                peer.share.pay(new_rooms * ROOM_BYTES)
            return after

        await self._wait_for_hosts_share(peer)
        with self._hold_for_host(peer) as tournament:
            await tournament.command(peer, request.type, paid_for)

    async def new_host_key(self, peer: Peer, request: ask.NewHostKey) -> None:
        token = request.token or new_token(self._rng)
        await self._wait_for_hosts_share(peer)
        with self._hold_for_host(peer) as tournament:
            await tournament.new_host_key(Entry(peer, token, key_of(token)))

    async def delete(self, peer: Peer) -> None:
        await self._wait_for_hosts_share(peer, work.of_deleting)
        with self._hold_for_host(peer) as tournament:
            await tournament.delete(peer)

    async def report(self, peer: Peer) -> None:
        tournament = await self._wait_for_hosts_share(peer)
        reporter = Reporter(tournament)
        for number, played in enumerate(tournament.rounds, 1):
            for table, pairing in enumerate(played.pairings):
                if table % _PAIRINGS_AT_A_TIME == 0:
                    await peer.share.turn(_WORK_AT_A_TIME)
                    await self._queue.give_way()
                    if peer.has_gone:
                        return
                reporter.add(number, played, pairing)
        peer.reply(reporter.report())

    async def _wait_for_hosts_share(
        self, peer: Peer, cost: Callable[[Tournament], int] = work.of_a_command
    ) -> Tournament:
        with self._hold_for_host(peer) as live:
            tournament = live.hosted_by(peer)
        await peer.share.turn(cost(tournament))
        return tournament

    def _hold_for_host(self, peer: Peer) -> LiveTournament:
        if "tournament" not in peer.places:
            raise not_the_host()
        return self._registry.hold_for(peer)


async def _admit(live: LiveTournament, entry: Entry, name: str | None, program: bool) -> None:
    try:
        await live.enter(entry, name, program)
    finally:
        if live.copy.value:
            entry.peer.share.charge(work.of_an_entry(live.copy.value, entry.wants_boards))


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
