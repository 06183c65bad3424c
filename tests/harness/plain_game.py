"""Tic-tac-toe done the plainest way, sharing nothing with the product, to check the product against."""

from functools import cache

NAMES = [column + row for row in "321" for column in "abc"]
TRIPLES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def other(mark):
    return "O" if mark == "X" else "X"


def turn(board):
    return "X" if board.count("X") == board.count("O") else "O"


def placed(board, cell, mark):
    index = NAMES.index(cell)
    assert board[index] == ".", (board, cell)
    return board[:index] + mark + board[index + 1 :]


def empties(board):
    return [name for name, held in zip(NAMES, board, strict=True) if held == "."]


@cache
def winner(board):
    return next((board[a] for a, b, c in TRIPLES if board[a] == board[b] == board[c] != "."), None)


def legal(board):
    return [] if winner(board) else empties(board)


def after(moves):
    """Fails on any move that is not legal."""
    board = "." * 9
    for cell in moves:
        assert cell in legal(board), moves
        board = placed(board, cell, turn(board))
    return board


@cache
def value(board, cell):
    """The outcome of a move for its mover, and the winner's own moves until the line."""
    following = placed(board, cell, turn(board))
    if winner(following):
        return "win", 1
    replies = [value(following, reply) for reply in empties(following)]
    if wins := [moves for outcome, moves in replies if outcome == "win"]:
        return "loss", min(wins)
    if not replies or ("draw", None) in replies:
        return "draw", None
    return "win", max(moves for _, moves in replies) + 1


@cache
def reachable():
    boards = ["." * 9]
    seen = set(boards)
    for board in boards:
        new = {placed(board, cell, turn(board)) for cell in legal(board)} - seen
        seen |= new
        boards += sorted(new)
    return boards
