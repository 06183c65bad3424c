CELLS = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"]


def choose(board: str, mark: str) -> str:
    return CELLS[board.index(".")]
