"""The host's report: every game, each player's mistakes, and the positions that went wrong most often."""

from collections import Counter, defaultdict

from noughts.game.analysis import Result
from noughts.game.board import Board, replay, upright
from noughts.game.mistakes import KINDS, MistakeKind, mistakes_in
from noughts.game.notation import read_cells
from noughts.protocol import tournament_replies as wire
from noughts.protocol.games import Game
from noughts.protocol.replies import CUT_SHORT, UNPLAYED
from noughts.tournaments.tournament import Pairing, Round, Tournament
from noughts.tournaments.view import standings

HARDEST = 6


class Reporter:
    """Takes one pairing at a time, as a whole tournament is too much to do in one pass of the event loop."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._games: list[wire.ReportedGame] = []
        self._mistakes: dict[int, Counter[MistakeKind]] = defaultdict(Counter)
        self._reached: Counter[str] = Counter()
        self._wrong: dict[str, Counter[MistakeKind]] = defaultdict(Counter)

    def add(self, number: int, played: Round, pairing: Pairing) -> None:
        given = len(played.start)
        for index, game in enumerate(pairing.games):
            moves, sides = tuple(read_cells(game.moves)), pairing.sides(index)
            result = Result(game.winner, game.reason, replay(moves)[-1].lines)
            cause = CUT_SHORT if game.cut_short else None
            # With names in its links, the largest report would be more than many clients accept.
            link = Game(moves, given, result, cause=cause).link
            cause = UNPLAYED if game.unplayed else cause
            self._games.append(wire.ReportedGame(number, sides["X"], sides["O"], moves, given, result, link, cause))
            for board, kind in mistakes_in(moves, given):
                if board.turn and (player := sides[board.turn]) is not None:
                    self._count(player, board, kind)

    def _count(self, player: int, board: Board, kind: MistakeKind | None) -> None:
        self._reached[upright(board.text)] += 1
        if kind:
            self._mistakes[player][kind] += 1
            self._wrong[upright(board.text)][kind] += 1

    def report(self) -> wire.Report:
        players = [
            wire.ReportedPlayer(
                player=each.number,
                name=each.name,
                points=each.half_points / 2,
                mistakes={kind: self._mistakes[each.number][kind] for kind in KINDS},
                rank=rank,
                moves=each.moves,
                real_name=each.real_name,
                accuracy=1 - each.mistakes / each.moves if each.moves else None,
            )
            for rank, each in standings(self._tournament)
        ]
        hardest = sorted(self._wrong.items(), key=lambda item: (-item[1].total(), self._reached[item[0]]))[:HARDEST]
        positions = [
            wire.HardPosition(board, kinds.most_common(1)[0][0], kinds.total(), self._reached[board])
            for board, kinds in hardest
        ]
        return wire.Report(self._games, players, positions, self._tournament.title, self._tournament.date)
