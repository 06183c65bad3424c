"""Sorts the solver's own positions into puzzles by theme."""

from functools import cache
from typing import Literal

from noughts.game.board import EMPTY, OTHER, Board, board_of
from noughts.game.reasons import Fork, explain, winning_cells
from noughts.game.solver import best_cells, solve
from noughts.words import Words, t, tc

Theme = Literal["win", "block", "fork", "stop-fork", "opening"]

# Each theme's title and question.
THEMES: dict[Theme, tuple[Words, Words]] = {
    "win": (tc("puzzle's title", "Win now"), t("Get three in a row.")),
    # Translators: as in blocking the opponent's line.
    "block": (tc("puzzle's title", "Block"), t("Only one square saves the game. Which one?")),
    "fork": (tc("puzzle's title", "Make a fork"), t("Find one move that gives you two ways to win.")),
    "stop-fork": (tc("puzzle's title", "Stop a fork"), t("A fork is coming. Find a move that doesn't lose.")),
    "opening": (tc("puzzle's title", "Answer the first move"), t("Find a move that doesn't lose.")),
}


def theme_of(board: Board) -> Theme | None:
    """What a position teaches, if it has both right and wrong answers."""
    values = solve(board)
    wrong = [cell for cell, value in values.items() if not value.best]
    if not wrong or board.turn is None:
        return None
    best = values[best_cells(board)[0]]
    if best.outcome == "win":
        return "win" if best.moves == 1 else "fork" if best.moves == 2 else None
    if best.outcome == "loss":
        return None
    if len(values) == 8:
        return "opening"
    if winning_cells(board.text, OTHER[board.turn]):
        return "block"
    return "stop-fork" if all(isinstance(explain(board, cell).loses_to, Fork) for cell in wrong) else None


@cache
def positions(marks: int) -> tuple[Board, ...]:
    """Every position with this many marks, X first."""
    if marks == 0:
        return (board_of(EMPTY, "X"),)
    return tuple({board.play(cell): None for board in positions(marks - 1) for cell in board.legal_moves()})
