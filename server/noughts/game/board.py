"""The rules of the game. Every `Board` is a position that play can reach."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from noughts.words import Words, t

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
_ROTATE, _MIRROR = (6, 3, 0, 7, 4, 1, 8, 5, 2), (2, 1, 0, 5, 4, 3, 8, 7, 6)


class Impossible(ValueError):
    """A board or a move that no game can reach. The message says why."""


@dataclass(frozen=True, slots=True)
class Board:
    """A position. Get one from `board_of`, `replay` or `play`."""

    text: str
    first: Mark
    turn: Mark | None
    """The side to move, or None once the game is over."""
    winner: Mark | None
    lines: tuple[Line, ...]
    """The completed lines."""
    _after: dict[Cell, "Board"] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __getitem__(self, cell: Cell) -> str:
        return self.text[INDEX[cell]]

    def legal_moves(self) -> list[Cell]:
        return empty_cells(self.text) if self.turn else []

    def play(self, cell: Cell) -> "Board":
        if cell not in self._after:
            if self.turn is None or self[cell] != ".":
                raise Impossible(self._why_not(cell))
            self._after[cell] = board_of(put(self.text, cell, self.turn), self.first)
        return self._after[cell]

    def _why_not(self, cell: Cell) -> Words:
        move = {"number": len(CELLS) - self.text.count(".") + 1, "cell": cell}
        if self.winner:
            over = t("Move {number} ({cell}) cannot be played: the game was over, as {mark} had won on {line}.")
            return over.filled(**move, mark=self.winner, line=dashed(self.lines[0]))
        if self.turn is None:
            return t("Move {number} ({cell}) cannot be played: the game was over, as the board was full.", **move)
        return t("Move {number} ({cell}) cannot be played: {cell} already holds {mark}.", **move, mark=self[cell])


def dashed(line: Iterable[Cell]) -> str:
    return "-".join(line)


def put(text: str, cell: Cell, mark: str) -> str:
    index = INDEX[cell]
    return text[:index] + mark + text[index + 1 :]


def empty_cells(text: str) -> list[Cell]:
    return [cell for cell, held in zip(CELLS, text, strict=True) if held == "."]


def held_on(text: str, line: Line) -> str:
    return "".join(text[INDEX[cell]] for cell in line)


@cache
def upright(text: str) -> str:
    """The same board for a position however it is rotated or mirrored."""
    images = [text]
    for step in (_ROTATE,) * 3 + (_MIRROR,) + (_ROTATE,) * 3:
        images.append("".join(images[-1][index] for index in step))
    return max(images)


def next_mark(text: str, first: Mark) -> Mark:
    """Whoever is behind in marks, or else the starter. Has an answer for impossible boards too."""
    return first if text.count(first) <= text.count(OTHER[first]) else OTHER[first]


@cache
def board_of(text: str, first: Mark) -> Board:
    """The position with these nine characters, if play can reach it."""
    second = OTHER[first]
    lead = text.count(first) - text.count(second)
    if lead not in (0, 1):
        # Translators: {x} and {o} are numbers. {mark} is whichever of X and O starts.
        wrong = t(
            "The count of marks is wrong: X has {x} and O has {o}. "
            "{mark} starts, so {mark} must have as many as {opponent}, or one more."
        )
        raise Impossible(wrong.filled(x=text.count("X"), o=text.count("O"), mark=first, opponent=second))
    due = next_mark(text, first)
    last = OTHER[due]
    made = {mark: tuple(line for line in LINES if held_on(text, line) == mark * 3) for mark in MARKS}
    if made[due] and made[last]:
        both = t("Both sides have a line: X on {line} and O on {other_line}. The game stops at the first one.")
        raise Impossible(both.filled(line=dashed(made["X"][0]), other_line=dashed(made["O"][0])))
    if made[due]:
        late = t("Play went on after a line: {opponent} moved when {mark} had won on {line}.")
        raise Impossible(late.filled(opponent=last, mark=due, line=dashed(made[due][0])))
    if made[last]:
        return Board(text, first, None, last, made[last])
    return Board(text, first, due if "." in text else None, None, ())


def replay(moves: Iterable[Cell], first: Mark = "X") -> list[Board]:
    """Every position of a game, from the empty board on."""
    boards = [board_of(EMPTY, first)]
    for cell in moves:
        boards.append(boards[-1].play(cell))
    return boards
