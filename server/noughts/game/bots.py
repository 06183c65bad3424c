"""The two bots."""

from random import Random
from typing import Literal

from noughts.game.board import Board, Cell
from noughts.game.solver import best_cells

Level = Literal["perfect", "easy"]


def choose(board: Board, level: Level, rng: Random) -> Cell:
    careless = level == "easy" and rng.random() < 0.5
    return rng.choice(board.legal_moves() if careless else best_cells(board))
