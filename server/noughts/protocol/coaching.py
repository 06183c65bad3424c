"""The coach's answers as values. As in a state, a word to which a later server may add values is a plain `str`."""

from msgspec import Struct, field

from noughts.game.analysis import Result
from noughts.game.board import Cell, Mark


class Label(Struct, frozen=True):
    """What one move leads to with best play."""

    outcome: str
    moves: int | None = field(name="in")
    """The winner's own moves until the line is complete."""
    label: str
    best: bool
    why: str


class Analysis(Struct, frozen=True):
    board: str
    turn: Mark | None
    result: Result | None
    cells: dict[Cell, Label]
    """The empty cells, best first."""

    @property
    def best(self) -> list[Cell]:
        return [cell for cell, label in self.cells.items() if label.best]


class Step(Struct, frozen=True):
    ply: int
    mark: Mark
    cell: Cell
    before: str
    after: str
    best: tuple[Cell, ...]
    why: str
    mistake: bool
    verdict: str
    board: str
    kind: str | None


class Review(Struct, frozen=True):
    result: Result | None
    decisive: int | None
    first_mistake: int | None
    summary: str
    moves: tuple[Step, ...]
