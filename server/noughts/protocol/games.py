"""A game as a link that needs nothing stored, and the reader of whatever names a game or a position."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from noughts.game.analysis import Result
from noughts.game.board import MARKS, Cell, Mark
from noughts.game.diagrams import read_board
from noughts.game.notation import Unreadable, read_moves
from noughts.protocol.names import read_name
from noughts.words import t

_MAIN_FIELD = re.compile(r"\b(?:moves|board)=")
# What a sentence around a link sticks to its end.
_TRAILING = ".,;:!?)]>\"'"
# In a browser's address bar, the rest of that sentence becomes a part of the link.
_NEXT_WORD = re.compile(r"\s(?![xoXO]\s)[^\W\d]+(?!\w)")
_BY_THE_BOARD = ("line", "full_board")


@dataclass(frozen=True, slots=True)
class Game:
    moves: tuple[Cell, ...]
    given: int = 0
    result: Result | None = None
    players: dict[Mark, str] = field(default_factory=dict)
    first: Mark = "X"
    cause: str | None = None
    """The cause of a draw that the players did not agree to."""

    @property
    def link(self) -> str:
        """The game's link, from the site's root. It says how the game ended only where the moves do not."""
        result = self.result if self.result and self.result.reason not in _BY_THE_BOARD else None
        extras = {
            **{mark.lower(): name for mark, name in self.players.items()},
            "first": self.first == "O" and "O",
            "given": self.given,
            "end": result and (self.cause or result.reason),
            "winner": result and result.winner,
        }
        return "/review?" + urlencode({"moves": "".join(self.moves)} | {key: it for key, it in extras.items() if it})


def _fields_of_link(text: str) -> dict[str, str] | None:
    queries = (word.partition("?")[2] for word in text.replace("&amp;", "&").split())
    query = next(filter(_MAIN_FIELD.search, queries), None)
    if query is None:
        return None
    fields = parse_qsl(query.partition("#")[0].rstrip(_TRAILING), keep_blank_values=True)
    return {key: value if key in ("x", "o", "board") else _without_words_after(value) for key, value in fields}


def _without_words_after(value: str) -> str:
    word = _NEXT_WORD.search(value)
    return value[: word.start()].rstrip().rstrip(_TRAILING) if word else value


def _mark(text: str) -> Mark | None:
    return next((mark for mark in MARKS if mark == text.upper()), None)


def read_game(text: str, first: Mark = "X") -> Game:
    """A list of moves, or a game's link, alone or in a sentence. Raises ValueError.

    `first` counts only if the text does not say who started. A link always says: with no `first` in it, X did.
    """
    fields = _fields_of_link(text)
    if fields is None:
        moves, written = read_moves(text)
        return Game(tuple(moves), first=written or first)
    if "moves" not in fields:
        raise Unreadable(t("That link holds a position, and not the moves of a game."))
    if not re.fullmatch("[0-9]", given := fields.get("given", "0")):
        raise Unreadable(t("The link's `given` must be a number of moves, from 0 to 9."))
    moves, written = read_moves(fields["moves"])
    return Game(
        tuple(moves),
        int(given),
        Result(_mark(fields.get("winner", "")), fields["end"]) if fields.get("end") else None,
        {mark: read_name(fields[mark.lower()]) for mark in MARKS if mark.lower() in fields},
        written or _mark(fields.get("first", "")) or "X",
    )


@dataclass(frozen=True, slots=True)
class Position:
    """A position, as either `board` or `moves`. `first` is None unless the text said, as a link always does."""

    board: str | None = None
    moves: tuple[Cell, ...] = ()
    first: Mark | None = None


def read_position(text: str) -> Position:
    """A board, a list of moves, or a link to either. Raises ValueError."""
    if fields := _fields_of_link(text):
        if "board" in fields:
            return Position(read_board(fields["board"]), first=_mark(fields.get("first", "")) or "X")
        game = read_game(text)
        return Position(moves=game.moves, first=game.first)
    try:
        moves, first = read_moves(text)
        return Position(moves=tuple(moves), first=first)
    except Unreadable:
        # No board has a letter and a number side by side, and a list of moves has a mark only before a cell.
        unmarked = re.sub(r"\b[xo] +(?=[a-w]\d\b)", "", text.lower())
        if re.search(r"[a-w]\d|^[\d\s,]*$", unmarked) and not re.search("[xo]", unmarked):
            raise
    return Position(read_board(text))
