"""The board, the solver, reviews and the bots, for a program with no server. Bad input raises ValueError."""

import random
from collections.abc import Iterable
from functools import cache
from typing import Any, NoReturn, Self, get_args

import msgspec

from noughts.game import analysis, board, bots
from noughts.game.board import Cell, Mark
from noughts.game.bots import Level
from noughts.game.notation import read_cell
from noughts.protocol import coach
from noughts.protocol.coaching import Analysis, Review
from noughts.protocol.games import Game, read_game, read_position

_BOARDS: dict[board.Board, "Board"] = {}


class Board:
    """A position that play can reach. `Board()` is the empty one.

    Each position is one object, which remembers where each move leads. So a move is one lookup, and a board is cheap
    as a dictionary's key.
    """

    __slots__ = ("_after", "_position", "empty_cells", "text", "turn", "winner")

    text: str
    """Nine of X, O and a full stop, top row first."""
    turn: Mark | None
    """The side to move, or None once the game is over."""
    winner: Mark | None
    empty_cells: tuple[Cell, ...]
    _position: board.Board
    _after: dict[str, "Board"]

    def __new__(cls) -> Self:
        return _EMPTY  # type: ignore[return-value]

    @staticmethod
    def parse(text: str) -> "Board":
        """A board, a list of moves or a link, as `noughts solve` reads them."""
        if not isinstance(text, str):
            raise ValueError(f"Give a Board or text, and not {type(text).__name__}.")
        read = read_position(text)
        first = read.first or "X"
        return _board(board.board_of(read.board, first) if read.board else board.replay(read.moves, first)[-1])

    def play(self, cell: str) -> "Board":
        """The position after the side to move takes this cell, such as "b2"."""
        try:
            return self._after[cell]
        except KeyError:
            named = read_cell(str(cell))
        return self._after.setdefault(named, _board(self._position.play(named)))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Board never changes: `play` gives the next one.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.text, self._position.first)

    def __repr__(self) -> str:
        return f"<Board {self.text}>"


def _board(position: board.Board) -> Board:
    if position not in _BOARDS:
        new, cells = object.__new__(Board), tuple(board.empty_cells(position.text))
        fields = {"text": position.text, "turn": position.turn, "winner": position.winner, "empty_cells": cells}
        for name, value in (fields | {"_position": position, "_after": {}}).items():
            object.__setattr__(new, name, value)
        # Another thread may have made it meanwhile.
        _BOARDS.setdefault(position, new)
    return _BOARDS[position]


def _unpickled(text: str, first: Mark) -> Board:
    return _board(board.board_of(text, first))


_EMPTY = _board(board.board_of(board.EMPTY, "X"))


def choose(board: Board | str, level: Level = "perfect", rng: random.Random | None = None) -> Cell:
    """The move of the "perfect" or the "easy" bot. Among equal moves, `rng` chooses."""
    position = (board if isinstance(board, Board) else Board.parse(board))._position
    if level not in _LEVELS:
        raise ValueError(f"The level is {' or '.join(_LEVELS)}, and not {level!r}.")
    if position.turn is None:
        raise ValueError("The game is over, so there is no move to choose.")
    return bots.choose(position, level, rng or _RNG)


_LEVELS, _RNG = get_args(Level), random.Random()


def analyze(board: Board | str) -> Analysis:
    """Every empty cell, labelled and explained, best first."""
    known = _analysis(board if isinstance(board, Board) else Board.parse(board))
    return msgspec.structs.replace(known, cells=dict(known.cells))


@cache
def _analysis(of: Board) -> Analysis:
    return msgspec.convert(coach.analysis_frame(analysis.analyze(of._position), None), Analysis)


def review(moves: str | Iterable[str]) -> Review:
    """Each move of a game, graded. `moves` is a list of cells, or text, or a game's link."""
    game = read_game(moves) if isinstance(moves, str) else Game(tuple(read_cell(str(each)) for each in moves))
    return msgspec.convert(coach.review_frame(game), Review)
