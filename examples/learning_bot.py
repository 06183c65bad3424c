"""A bot that learns by playing itself. Judge it with: noughts bot check examples/learning_bot.py"""

import random
from collections import defaultdict

from noughts import Board

# What each position is worth to the side that has just moved.
worth: defaultdict[Board, float] = defaultdict(float)


def train(games: int, rng: random.Random) -> None:
    for _ in range(games):
        board = Board()
        while board.turn:
            worth[board] = -max(worth[board.play(cell)] for cell in board.empty_cells)
            board = board.play(rng.choice(board.empty_cells))
        worth[board] = 1 if board.winner else 0


def choose(board: str, mark: str) -> str:
    position = Board.parse(board)
    return max(position.empty_cells, key=lambda cell: worth[position.play(cell)])


train(100_000, random.Random(1))
