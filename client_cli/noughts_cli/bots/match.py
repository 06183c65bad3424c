"""Plays two bots against each other. A `Match`'s fields are those of `--json`."""

from collections import Counter
from dataclasses import dataclass

from noughts.game.board import EMPTY, MARKS, OTHER, board_of
from noughts.game.mistakes import KINDS, MistakeKind, mistake_of
from noughts_cli.bots.players import Bot
from noughts_cli.bots.progress import Advance


@dataclass(frozen=True, slots=True)
class Match:
    """The score is A's."""

    games: int
    wins: int
    draws: int
    losses: int
    mistakes: dict[str, dict[MistakeKind, int]]
    """For A and for B."""


async def match(a: Bot, b: Bot, games: int, advance: Advance) -> Match:
    """A is X in the first game, and the marks then alternate. Raises the first Fault."""
    bots = {"A": a, "B": b}
    mistakes = {side: dict.fromkeys(KINDS, 0) for side in bots}
    winners: Counter[str | None] = Counter()
    for game in range(games):
        mark = MARKS[game % 2]
        sides, board = {mark: "A", OTHER[mark]: "B"}, board_of(EMPTY, "X")
        while board.turn:
            side = sides[board.turn]
            cell = await bots[side].choose(board)
            if kind := mistake_of(board, cell):
                mistakes[side][kind] += 1
            board = board.play(cell)
        winners[board.winner and sides[board.winner]] += 1
        advance(0)
    return Match(games, winners["A"], winners[None], winners["B"], mistakes)
