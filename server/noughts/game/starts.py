"""A position from which to start a game. X moves first in every game, so a start is a list of moves."""

from itertools import zip_longest

from noughts.game.board import CELLS, OTHER, Board, Cell


def moves_to(board: Board) -> tuple[Cell, ...]:
    """An order of moves that reaches an unfinished board, with the marks exchanged if O was first on it."""
    first, second = ([cell for cell in CELLS if board[cell] == mark] for mark in (board.first, OTHER[board.first]))
    return tuple(cell for pair in zip_longest(first, second) for cell in pair if cell)
