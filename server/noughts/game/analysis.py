"""A position with every empty cell labelled and explained. The fields are those of the `analysis` frame."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, TypedDict

from noughts.game.board import Board, Cell, Line, Mark
from noughts.game.ideas import Idea, ideas
from noughts.game.reasons import Reasons, explain
from noughts.game.sketches import Sketch, sketch, threat_sketch
from noughts.game.solver import Outcome, solve
from noughts.game.wording import why

Reason = Literal["line", "full_board", "agreement", "resignation", "timeout", "abandoned"]

# "in" is a keyword, so this one cannot be a class.
Label = TypedDict(
    "Label",
    {
        "outcome": Outcome,
        "in": int | None,
        "label": str,
        "best": bool,
        "why": str,
        "sketch": Sketch,
        "ideas": tuple[Idea, ...],
    },
)


@dataclass(frozen=True, slots=True)
class Result:
    """Who won, and how the game ended."""

    winner: Mark | None
    reason: str
    """A `Reason`, unless it comes from a later server."""
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True, slots=True)
class Analysis:
    board: str
    turn: Mark | None
    result: Result | None
    cells: dict[Cell, Label]
    """The empty cells, best first."""
    first: Mark
    threats: Sketch
    """Both sides' threats, on the board as it is. A finished game has none."""


def result_of(board: Board) -> Result | None:
    if board.turn:
        return None
    return Result(board.winner, "line" if board.winner else "full_board", board.lines)


@cache
def analyze(board: Board) -> Analysis:
    cells = {cell: _label(board, explain(board, cell)) for cell in solve(board)}
    threats = threat_sketch(board.text, "X") + threat_sketch(board.text, "O") if board.turn else Sketch()
    return Analysis(board.text, board.turn, result_of(board), cells, board.first, threats)


def _label(board: Board, reasons: Reasons) -> Label:
    value = reasons.value
    return {
        "outcome": value.outcome,
        "in": value.moves,
        "label": value.label,
        "best": value.best,
        "why": why(reasons),
        "sketch": sketch(board, reasons),
        "ideas": ideas(board, reasons.cell),
    }
