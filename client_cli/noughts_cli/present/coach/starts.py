"""A position to play from: read from what was typed, and written as the command that plays it."""

from dataclasses import dataclass

from noughts.game.board import OTHER, Board, Cell, Impossible, Mark, board_of, replay
from noughts.game.notation import Unreadable, quoted
from noughts.game.review import Review, Step
from noughts.game.starts import moves_to
from noughts.protocol.games import read_position
from noughts_cli.errors import Problem


@dataclass(frozen=True, slots=True)
class Start:
    moves: tuple[Cell, ...] = ()
    first: Mark = "X"

    @classmethod
    def at(cls, board: Board) -> "Start":
        return cls(moves_to(board), board.first)

    @classmethod
    def before(cls, step: Step, review: Review) -> "Start":
        return cls(tuple(each.cell for each in review.moves[: step.ply - 1]), review.moves[0].mark)

    @property
    def notice(self) -> str:
        """What to tell a player whose room will not show the position as they gave it."""
        is_swapped = self.moves and self.first == "O"
        return "X always goes first in a room, so the X and O marks have been swapped." if is_swapped else ""

    @property
    def command(self) -> str:
        if not self.moves:
            return "noughts play"
        return f"noughts play --from {','.join(self.moves)}{' --first O' if self.first == 'O' else ''}"


@dataclass(frozen=True, slots=True)
class NextGame:
    """What a screen closes with, to have it played. With no `bot`, a friend is invited."""

    start: Start
    bot: str | None


def read_first(text: str | None) -> Mark | None:
    if text is None:
        return None
    if text.strip().upper() not in ("X", "O", "0"):
        raise Unreadable(f"--first takes X or O, not {quoted(text)}.")
    return "X" if text.strip().upper() == "X" else "O"


def possible_board(text: str, first: Mark) -> Board:
    try:
        return board_of(text, first)
    except Impossible as error:
        other_led = text.count(OTHER[first]) == text.count(first) + 1
        hint = f" If {OTHER[first]} started, add --first {OTHER[first]}." if other_led else ""
        raise Problem(f"That board cannot happen. {error}{hint}") from None


def read_start(text: str, first: str | None) -> Start:
    """Reads a board, moves or a link, on which there is still a move to play."""
    try:
        position = read_position(text)
    except ValueError as error:
        raise Problem(f"--from takes moves, a board or a link. {error}") from None
    asked = read_first(first)
    starter = position.first or asked or "X"
    board = possible_board(position.board, starter) if position.board else replay(position.moves, starter)[-1]
    if board.turn is None:
        raise Problem("The game is over in that position. Start from an earlier one.")
    return Start.at(board) if position.board else Start(position.moves, starter)
