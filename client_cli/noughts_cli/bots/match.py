"""Plays two bots against each other. A `Match`'s fields are those of `--json`."""

from collections import Counter
from dataclasses import dataclass

from noughts.game.board import EMPTY, MARKS, OTHER, Cell, Mark, board_of
from noughts.game.mistakes import KINDS, MistakeKind, mistake_of
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.players import Bot
from noughts_cli.bots.progress import Advance


@dataclass(frozen=True, slots=True)
class Game:
    X: str
    """The side that had X: A or B."""
    moves: list[Cell]
    winner: Mark | None


@dataclass(frozen=True, slots=True)
class Match:
    """The score is A's."""

    games: int
    wins: int
    draws: int
    losses: int
    mistakes: dict[str, dict[MistakeKind, int]]
    """For A and for B."""
    forfeits: dict[str, int]
    played: list[Game]


async def match(a: Bot, b: Bot, games: int, advance: Advance, forfeit: bool = False) -> Match:
    """A match in which A is X first, and the marks alternate. A Fault loses the game if `forfeit`, or is raised."""
    bots = {"A": a, "B": b}
    mistakes = {side: dict.fromkeys(KINDS, 0) for side in bots}
    forfeits, played = dict.fromkeys(bots, 0), []
    winners: Counter[str | None] = Counter()
    for game in range(games):
        mark = MARKS[game % 2]
        sides, board, moves = {mark: "A", OTHER[mark]: "B"}, board_of(EMPTY, "X"), []
        while board.turn:
            side = sides[board.turn]
            try:
                cell = await bots[side].choose(board)
            except Fault as fault:
                if not forfeit:
                    raise
                if not forfeits[side]:
                    fault.show()
                forfeits[side] += 1
                break
            if kind := mistake_of(board, cell):
                mistakes[side][kind] += 1
            board = board.play(cell)
            moves.append(cell)
        winner = OTHER[board.turn] if board.turn else board.winner
        winners[winner and sides[winner]] += 1
        played.append(Game(sides["X"], moves, winner))
        advance(0)
    return Match(games, winners["A"], winners[None], winners["B"], mistakes, forfeits, played)
