"""Reads what `choose` returned as a move, or says what is wrong with it."""

import re

from noughts.game.board import CELLS, Board, Cell
from noughts.game.notation import Unreadable, read_cell
from noughts.words import listed

_HOW_TO_NAME = f'Cells have names, not numbers: board[i] is the cell "{" ".join(CELLS)}".split()[i].'
_HOW_TO_CONVERT = (
    'If that is a row and a column, counted from 0 at the top left, return "abc"[col] + str(3 - row). The top row is 3.'
)


class NotAMove(ValueError):
    pass


def read_move(text: str | None, shown: str, board: Board) -> Cell:
    """`text` is the value if it was a string, and `shown` is its repr."""
    returned = f"choose returned {shown}"
    # Such as 4, '4' and np.int64(4).
    if re.fullmatch(r"-?\d+|'\d+'|[\w.]+\(\d+\)", shown):
        raise NotAMove(f"{returned}. {_HOW_TO_NAME}")
    # Such as (0, 2), '0,2', array([0, 2]) and Move(row=0, col=2).
    numbers = re.findall(r"(?<![\w.])-?\d[\w.]*", shown)
    if len(numbers) == 2 and set(numbers) <= set("0123"):
        raise NotAMove(f"{returned}. {_HOW_TO_CONVERT}")
    if text is None:
        rule = f'It must always return the name of a cell, such as "{board.legal_moves()[0]}".'
        guess = " Did it print its move, and not return it?" if shown == "None" else ""
        raise NotAMove(f"{returned}. {rule}{guess}")
    try:
        cell = read_cell(text)
    except Unreadable as error:
        raise NotAMove(f"{returned}. {error}") from None
    if board[cell] != ".":
        raise NotAMove(
            f"{returned}, which is taken by {board[cell]}. It could play {listed(board.legal_moves(), 'or')}."
        )
    return cell
