from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import pytest

from noughts.game.board import EMPTY, board_of, replay
from noughts.game.bots import choose
from noughts.game.solver import best_cells, solve
from tests.harness import plain_game as plain


def test_every_move_has_the_value_that_a_plain_search_finds():
    moves = finished = 0
    for text in plain.reachable():
        expected = {cell: plain.value(text, cell) for cell in plain.legal(text)}
        worth = {cell: {"win": 10 - (n or 0), "draw": 0, "loss": (n or 0) - 10}[o] for cell, (o, n) in expected.items()}
        values = solve(board_of(text, "X"))
        assert {cell: (value.outcome, value.moves) for cell, value in values.items()} == expected
        assert [worth[cell] for cell in values] == sorted(worth.values(), reverse=True)
        assert all(value.best == (worth[cell] == max(worth.values())) for cell, value in values.items())
        assert solve(board_of(text.translate(str.maketrans("XO", "OX")), "O")) == values
        moves, finished = moves + len(values), finished + (not values)
    assert (moves, finished) == (16_167, 958)


@pytest.mark.parametrize(
    ("moves", "not_losing"),
    [
        ("a3", {"Draw": "b2"}),
        ("b2", {"Draw": "a1 a3 c1 c3"}),
        ("b3", {"Draw": "a3 b1 b2 c3"}),
        ("a3 c1", {"Win in 3": "a1 c3", "Draw": "b1 b2 c2"}),
        ("a1 a2 b1 b2", {"Win in 1": "c1", "Draw": "c2"}),
        ("a1 a2 c3 b2", {"Draw": "c2"}),
    ],
)
def test_worked_positions(moves, not_losing):
    labels = {cell: value.label for cell, value in solve(replay(moves.split())[-1]).items() if value.label != "Loses"}
    assert labels == {cell: label for label, cells in not_losing.items() for cell in cells.split()}


class Options:
    """Stands in for chance: rolls a fixed number, and gives back every option at once."""

    def __init__(self, roll):
        self.random, self.choice = lambda: roll, list


@cache
def endings(board, bot, level):
    """The exact chance of each winner when the bot meets random moves."""
    if board.turn is None:
        return {board.winner: Fraction(1)}
    rolls = [Options(0), Options(0.499), Options(0.5), Options(0.999)]
    draws = [choose(board, level, roll) if board.turn == bot else board.legal_moves() for roll in rolls]
    chances = Counter()
    for cells in draws:
        for cell in cells:
            for winner, chance in endings(board.play(cell), bot, level).items():
                chances[winner] += chance / len(cells) / len(draws)
    return chances


@pytest.mark.parametrize("bot", ["X", "O"])
def test_perfect_never_loses_whatever_is_played_and_however_ties_break(bot):
    assert set(endings(board_of(EMPTY, "X"), bot, "perfect")) == {bot, None}


def test_perfect_wins_every_won_position():
    for text in plain.reachable():
        if any(plain.value(text, cell)[0] == "win" for cell in plain.legal(text)):
            assert set(endings(board_of(text, "X"), plain.turn(text), "perfect")) == {plain.turn(text)}


@pytest.mark.parametrize(("level", "score"), [("perfect", [1745.3, 0, 254.7]), ("easy", [1339.0, 396.1, 264.9])])
def test_the_exact_mean_score_in_2000_games_against_random_moves(level, score):
    x, o = (endings(board_of(EMPTY, "X"), bot, level) for bot in "XO")
    means = [1000 * (x["X"] + o["O"]), 1000 * (x["O"] + o["X"]), 1000 * (x[None] + o[None])]
    assert [round(float(mean), 1) for mean in means] == score


def test_perfect_varies_among_the_best_cells():
    board, rng = replay(["b2"])[-1], Random(0)
    assert {choose(board, "perfect", rng) for _ in range(50)} == set(best_cells(board))
