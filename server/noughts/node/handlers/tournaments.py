"""A socket's requests about tournaments, and the limits on them."""

from random import Random
from typing import assert_never

from noughts.node.handlers.caller import Caller
from noughts.node.handlers.misses import MISSES, Misses
from noughts.node.limits import PerAddress
from noughts.node.live.commit_loop import Rule
from noughts.node.live.registry import Registry
from noughts.node.live.tournament import Arrival, LiveTournament, not_the_host, unknown_tournament
from noughts.node.work_queue import WorkQueue
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.protocol.invitations import is_code
from noughts.rooms.seats import start_moves
from noughts.rooms.secrets import code_for, key_of, new_token
from noughts.tournaments import entry, rounds
from noughts.tournaments.report import Reporter
from noughts.tournaments.tournament import Tournament

_PAIRINGS_AT_A_TIME = 10


class Tournaments:
    def __init__(
        self, registry: Registry[LiveTournament], misses: Misses, per_minute: float, queue: WorkQueue, rng: Random
    ) -> None:
        self._registry, self._misses, self._queue, self._rng = registry, misses, queue, rng
        self._new = PerAddress(per_minute)

    async def enter(self, caller: Caller, request: ask.TournamentEntry, arrived: float) -> None:
        try:
            await self._enter(caller, request, self._arrival(caller, request, arrived))
        except Refused as refusal:
            has_blank_name = "name" in request.model_fields_set and getattr(request, "name", "") is None
            if refusal.code == Code.BAD_TOKEN and has_blank_name:
                raise Refused(Code.BAD_REQUEST, ask.NAME_NEEDED) from None
            raise

    async def _enter(self, caller: Caller, request: ask.TournamentEntry, arrival: Arrival) -> None:
        if here := caller.tournament:
            # A watcher may become a player, and any request that let a socket in may be sent again.
            held = here.key_of(caller)
            if isinstance(request, ask.CreateTournament):
                is_allowed = held == arrival.key
            else:
                is_allowed = request.tournament == here.code and held in (arrival.key, "")
            if not is_allowed:
                raise Refused(Code.ALREADY_IN_ROOM, f"You are already in tournament {here.code}. Leave it first.")
            await here.enter(arrival)
        elif isinstance(request, ask.CreateTournament):
            await self._create(caller, request, arrival)
        else:
            with self._misses.counting(caller.address, has_token=arrival.key != "" and arrival.name is None):
                if not is_code(request.tournament):
                    raise unknown_tournament()
                await self._registry.get(request.tournament).enter(arrival)

    def _arrival(self, caller: Caller, request: ask.TournamentEntry, arrived: float) -> Arrival:
        if isinstance(request, ask.WatchTournament):
            return Arrival(caller, request, arrived, request.boards)
        token = new_token(self._rng) if request.token is None else request.token
        if isinstance(request, ask.CreateTournament):
            return Arrival(caller, request, arrived, request.boards, token, key_of(token))
        return Arrival(caller, request, arrived, request.boards, token, key_of(token), request.name, request.program)

    async def _create(self, caller: Caller, request: ask.CreateTournament, host: Arrival) -> None:
        """The host's token leads to the code, so the same request again finds the same tournament."""
        self._new.spend_or_refuse(caller.address, "new tournaments")
        attempt = 0
        while True:
            code = code_for(f"tournament {host.key}", attempt)
            if await self._registry.get(code).open(entry.create(code, request, host.key), host):
                return None
            try:
                return await self._registry.get(code).enter(host)
            except Refused as refusal:
                if refusal.code not in (*MISSES, Code.UNREADABLE_ROOM):
                    raise
                attempt += refusal.code != Code.UNKNOWN_TOURNAMENT or isinstance(refusal, OtherKind)

    async def leave(self, caller: Caller, request: ask.LeaveTournament, arrived: float) -> None:
        if caller.tournament is None:
            raise Refused(Code.NOT_IN_ROOM, "You are not in a tournament.")
        await caller.tournament.leave(caller, request, arrived)

    async def direct(self, caller: Caller, request: ask.Direction, arrived: float) -> None:
        await _hosted(caller).direct(caller, request, request.type, _rule(request), arrived)

    async def report(self, caller: Caller, request: ask.TournamentReport) -> None:
        tournament = _hosted(caller).hosted_by(caller)
        reporter = Reporter(tournament)
        for number, played in enumerate(tournament.rounds, 1):
            for table, pairing in enumerate(played.pairings):
                if table % _PAIRINGS_AT_A_TIME == 0:
                    await self._queue.give_way()
                reporter.add(number, played, pairing)
        caller.reply(reporter.report(), request.id)


def _hosted(caller: Caller) -> LiveTournament:
    if caller.tournament is None:
        raise not_the_host()
    return caller.tournament


def _rule(request: ask.Direction) -> Rule[Tournament]:
    match request:
        case ask.SetEntry():
            return lambda tournament, at: entry.set_entry(tournament, request.open)
        case ask.RemovePlayer():
            return lambda tournament, at: entry.remove(tournament, request.player)
        case ask.StartRound():
            return lambda tournament, at: rounds.start(tournament, request.round, start_moves(request.start), at)
        case ask.EndRound():
            return lambda tournament, at: rounds.end(tournament, request.round)
        case ask.FinishTournament():
            return lambda tournament, at: rounds.finish(tournament)
        case _:
            assert_never(request)
