"""A position from which to start a game. X moves first in every game, so a start is a list of moves."""

from functools import cache
from itertools import permutations, zip_longest
from random import Random

from noughts.game.board import CELLS, LINES, OTHER, Board, Cell, replay, upright
from noughts.game.solver import outlook, solve


def moves_to(board: Board) -> tuple[Cell, ...]:
    """An order of moves that reaches an unfinished board, with the marks exchanged if O was first on it."""
    first, second = ([cell for cell in CELLS if board[cell] == mark] for mark in (board.first, OTHER[board.first]))
    return tuple(cell for pair in zip_longest(first, second) for cell in pair if cell)


def sharp_start(rng: Random, unlike: tuple[Cell, ...] = ()) -> tuple[Cell, ...]:
    """A random sharp start: never the position that `unlike` reaches, even rotated or mirrored."""
    last = upright(replay(unlike)[-1].text)
    return moves_to(rng.choice([board for board in sharp_starts() if upright(board.text) != last]))


@cache
def sharp_starts() -> tuple[Board, ...]:
    """The drawn positions of one or three marks with no threat, in which at least half of O's moves lose."""
    boards = {replay(moves)[-1]: None for length in (1, 3) for moves in permutations(CELLS, length)}
    return tuple(filter(_is_sharp, boards))


def _is_sharp(board: Board) -> bool:
    if any(sorted(board[cell] for cell in line) == [".", "X", "X"] for line in LINES) or outlook(board) != "draw":
        return False
    outcomes = [value.outcome for value in solve(board).values()]
    return 2 * outcomes.count("loss") >= len(outcomes)
