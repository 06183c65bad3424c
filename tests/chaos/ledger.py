"""What the clients of one tournament saw, and the checker that reads it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from tests.chaos import history


@dataclass
class Ledger:
    seen: list = field(default_factory=list)
    """For each client of the tournament, every standing in the order in which it came."""
    rooms: dict = field(default_factory=lambda: defaultdict(history.History))
    """By code, what the players saw there."""
    rounds_started: int = 0
    games: dict | None = None
    """By code, the finished games that each room listed once the tournament had finished."""
    report: object = None
    trouble: list = field(default_factory=list)

    @property
    def standings(self):
        return [standing for standings in self.seen for standing in standings]

    @property
    def rounds(self):
        in_order = sorted(self.standings, key=lambda standing: standing.version)
        return {standing.round: standing.pairings for standing in in_order if standing.round}


def faults(ledger):
    yield from ledger.trouble
    for room in ledger.rooms.values():
        yield from history.faults(room)
    if any(after.version < before.version for each in ledger.seen for before, after in pairwise(each)):
        yield "a tournament's version went down"
    versions, rounds = {}, ledger.rounds
    for standing in ledger.standings:
        if versions.setdefault(standing.version, standing) != standing:
            yield "one version named two standings"
        if _tables(standing.pairings) != _tables(rounds.get(standing.round, ())):
            yield "a round was made twice"
    if ledger.games is not None:
        yield from _audit(ledger, versions.values())


def _tables(pairings):
    return [(pairing.room, pairing.players) for pairing in pairings]


def _audit(ledger, standings):
    rounds, games = ledger.rounds, ledger.games
    if sorted(rounds) != list(range(1, ledger.rounds_started + 1)):
        yield "a round was made twice"
    if any(len(each) != 2 for each in games.values()):
        yield "a pairing did not give out two points"
    for code, room in ledger.rooms.items():
        told = {(state.game, state.moves, state.result) for states in room.seen for state in states if state.result}
        if not told <= {(game.game, game.moves, game.result) for game in games.get(code, ())}:
            yield "a result was lost"
    last = max(standings, key=lambda standing: standing.version)
    reported = [(game.round, game.X, game.O, game.moves, game.result.winner) for game in ledger.report.games]
    if last.status != "finished" or Counter(reported) != Counter(_results(ledger, last)):
        yield "a result was lost"
    for standing in standings:
        earned = Counter()
        for number, x, o, _, winner in _results(ledger, standing):
            if any(each.unplayed and x in each.players for each in rounds[number]):
                continue
            earned.update({"X": {x: 1}, "O": {o: 1}, None: {x: 0.5, o: 0.5}}[winner])
        del earned[None]
        if +Counter({each.player: each.points for each in standing.players}) != earned:
            yield "the points were not the games' results"


def _results(ledger, standing):
    """From the rooms' own lists, each game that a standing claims to count."""
    for number, pairings in ledger.rounds.items():
        if number <= standing.round:
            for pairing in standing.pairings if number == standing.round else pairings:
                counted = pairing.games if number == standing.round else 2
                for game in ledger.games.get(pairing.room, ())[:counted]:
                    x, o = pairing.players[:: 1 if game.game == 1 else -1]
                    yield number, x, o, game.moves, game.result.winner
