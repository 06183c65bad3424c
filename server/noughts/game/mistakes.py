"""What counts as a mistake, and of which kind."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from noughts.game.board import OTHER, Board, Cell, replay
from noughts.game.reasons import winning_cells
from noughts.game.solver import outlook, solve

MistakeKind = Literal["missed_win", "missed_block", "missed_fork", "allowed_fork"]

KINDS: dict[MistakeKind, str] = {
    "missed_win": "Missed a win",
    "missed_block": "Missed a block",
    "missed_fork": "Missed a fork",
    "allowed_fork": "Allowed a fork",
}


@cache
def mistake_of(board: Board, cell: Cell) -> MistakeKind | None:
    """The kind of mistake that a move is, or None unless it makes the mover's outcome worse."""
    assert board.turn
    if solve(board)[cell].outcome == outlook(board):
        return None
    if winning_cells(board.text, board.turn):
        return "missed_win"
    if winning_cells(board.play(cell).text, OTHER[board.turn]):
        return "missed_block"
    return "missed_fork" if outlook(board) == "win" else "allowed_fork"


def mistakes_in(moves: Sequence[Cell], given: int) -> list[tuple[Board, MistakeKind | None]]:
    """For each move after the given ones, the board before it, and its mistake if it was one."""
    return [(board, mistake_of(board, cell)) for board, cell in zip(replay(moves), moves, strict=False)][given:]
