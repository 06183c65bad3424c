CELLS = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
CENTRE_THEN_CORNERS = [4, 0, 2, 6, 8, 1, 3, 5, 7]


def completes_a_line(board: str, index: int, mark: str) -> bool:
    return any(index in line and all(board[i] == mark for i in line if i != index) for line in LINES)


def choose(board: str, mark: str) -> str:
    empty = [i for i in CENTRE_THEN_CORNERS if board[i] == "."]
    wins = [i for i in empty if completes_a_line(board, i, mark)]
    blocks = [i for i in empty if completes_a_line(board, i, "O" if mark == "X" else "X")]
    return CELLS[(wins or blocks or empty)[0]]
