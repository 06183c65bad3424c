"""The exact value of every move, by a full search that remembers each position it has seen."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from noughts.game.board import CELLS, LINES, OTHER, Board, Cell, Mark
from noughts.words import tc, tn

Outcome = Literal["win", "draw", "loss"]

# A side's marks are nine bits. A score is 0 for a draw; otherwise _WON less the plies still to be
# played after the move, negated for a loss. So the highest is the fastest win or the slowest loss.
_WON = 10
_BIT = {cell: 1 << index for index, cell in enumerate(CELLS)}
_FULL = sum(_BIT.values())
_MASKS = [sum(_BIT[cell] for cell in line) for line in LINES]
_WINNING = frozenset(marks | mask for marks in range(_FULL + 1) for mask in _MASKS)


@dataclass(frozen=True, slots=True)
class Value:
    """What a move leads to when both sides play their best from then on."""

    outcome: Outcome
    moves: int | None
    """The winner's own moves until the line is complete."""
    best: bool

    @property
    def label(self) -> str:
        if self.outcome == "win" and self.moves:
            # Translators: this and the next two label a cell of the board, so they must be very short. It counts moves.
            return tn("Win in {count}", "Win in {count}", self.moves)
        return tc("a move's outcome", "Draw") if self.outcome == "draw" else tc("a move's outcome", "Loses")


@cache
def _score(mover: int, waiter: int) -> int:
    """The score for the side that has just moved."""
    if mover in _WINNING:
        return _WON
    taken = mover | waiter
    if taken == _FULL:
        return 0
    reply = max([_score(waiter | bit, mover) for bit in _BIT.values() if not taken & bit])
    return -reply + (reply > 0) - (reply < 0)


def _bits(board: Board, mark: Mark) -> int:
    return sum(bit for cell, bit in _BIT.items() if board[cell] == mark)


def solve(board: Board) -> dict[Cell, Value]:
    """The value of each legal move, best first."""
    if board.turn is None:
        return {}
    mine, theirs = _bits(board, board.turn), _bits(board, OTHER[board.turn])
    scores = {cell: _score(mine | _BIT[cell], theirs) for cell in sorted(board.legal_moves())}
    top = max(scores.values())
    return {
        cell: Value(
            outcome="win" if score > 0 else "loss" if score < 0 else "draw",
            moves=(_WON - abs(score)) // 2 + 1 if score else None,
            best=score == top,
        )
        for cell, score in sorted(scores.items(), key=lambda item: -item[1])
    }


@cache
def best_cells(board: Board) -> tuple[Cell, ...]:
    return tuple(cell for cell, value in solve(board).items() if value.best)


def outlook(board: Board) -> Outcome:
    """What the side to move gets with best play. The game must not be over."""
    return next(iter(solve(board).values())).outcome
