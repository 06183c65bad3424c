from functools import cache

from careful_bot import CELLS, completes_a_line


@cache
def value(board: str, index: int, mark: str) -> int:
    """1 if this move wins against best play, 0 if it draws, and -1 if it loses."""
    if completes_a_line(board, index, mark):
        return 1
    after, other = board[:index] + mark + board[index + 1 :], "O" if mark == "X" else "X"
    return -max((value(after, i, other) for i in range(9) if after[i] == "."), default=0)


def choose(board: str, mark: str) -> str:
    empty = [i for i in range(9) if board[i] == "."]
    return CELLS[max(empty, key=lambda i: value(board, i, mark))]
