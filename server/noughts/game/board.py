"""The rules of the game. Every `Board` is a position that play can reach."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

Mark = Literal["X", "O"]
Cell = str
Line = tuple[Cell, Cell, Cell]

MARKS: tuple[Mark, Mark] = ("X", "O")
OTHER: dict[Mark, Mark] = {"X": "O", "O": "X"}
# In reading order, which is the order of a board's nine characters.
CELLS: tuple[Cell, ...] = ("a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1")
INDEX = {cell: index for index, cell in enumerate(CELLS)}
LINES: tuple[Line, ...] = (
    ("a3", "b3", "c3"),
    ("a2", "b2", "c2"),
    ("a1", "b1", "c1"),
    ("a1", "a2", "a3"),
    ("b1", "b2", "b3"),
    ("c1", "c2", "c3"),
    ("a1", "b2", "c3"),
    ("a3", "b2", "c1"),
)
EMPTY = "." * 9


class Impossible(ValueError):
    """A board or a move that no game can reach. The message says why."""


@dataclass(frozen=True, slots=True)
class Board:
    """Get one from `board_of`, `replay` or `play`."""

    text: str
    first: Mark
    turn: Mark | None
    """None once the game is over."""
    winner: Mark | None
    lines: tuple[Line, ...]
    """The completed lines."""

    def __getitem__(self, cell: Cell) -> str:
        return self.text[INDEX[cell]]

    def legal_moves(self) -> list[Cell]:
        return empty_cells(self.text) if self.turn else []

    def play(self, cell: Cell) -> "Board":
        if self.turn is None:
            ending = f"{self.winner} had won on {dashed(self.lines[0])}" if self.winner else "the board was full"
            raise Impossible(f"the game was over, as {ending}")
        if self[cell] != ".":
            raise Impossible(f"{cell} already holds {self[cell]}")
        return board_of(put(self.text, cell, self.turn), self.first)


def dashed(line: Iterable[Cell]) -> str:
    return "-".join(line)


def put(text: str, cell: Cell, mark: str) -> str:
    index = INDEX[cell]
    return text[:index] + mark + text[index + 1 :]


def empty_cells(text: str) -> list[Cell]:
    return [cell for cell, held in zip(CELLS, text, strict=True) if held == "."]


def held_on(text: str, line: Line) -> str:
    return "".join(text[INDEX[cell]] for cell in line)


def next_mark(text: str, first: Mark) -> Mark:
    """Whoever is behind in marks, or else the starter. Has an answer for impossible boards too."""
    return first if text.count(first) <= text.count(OTHER[first]) else OTHER[first]


@cache
def board_of(text: str, first: Mark) -> Board:
    """The position with these nine characters, if play can reach it."""
    second = OTHER[first]
    lead = text.count(first) - text.count(second)
    if lead not in (0, 1):
        raise Impossible(
            f"The count of marks is wrong: X has {text.count('X')} and O has {text.count('O')}. "
            f"{first} starts, so {first} must have as many as {second}, or one more."
        )
    due = next_mark(text, first)
    last = OTHER[due]
    made = {mark: tuple(line for line in LINES if held_on(text, line) == mark * 3) for mark in MARKS}
    if made[due] and made[last]:
        raise Impossible(
            f"Both sides have a line: X on {dashed(made['X'][0])} and O on {dashed(made['O'][0])}. "
            "The game stops at the first one."
        )
    if made[due]:
        raise Impossible(f"Play went on after a line: {last} moved when {due} had won on {dashed(made[due][0])}.")
    if made[last]:
        return Board(text, first, None, last, made[last])
    return Board(text, first, due if "." in text else None, None, ())


def replay(moves: Iterable[Cell], first: Mark = "X") -> list[Board]:
    """Every position of a game, from the empty board on."""
    boards = [board_of(EMPTY, first)]
    for ply, cell in enumerate(moves, 1):
        try:
            boards.append(boards[-1].play(cell))
        except Impossible as error:
            raise Impossible(f"Move {ply} ({cell}) cannot be played: {error}.") from None
    return boards
