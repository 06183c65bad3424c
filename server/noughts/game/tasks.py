"""A practice task, its verdict, and the judging of one move. The fields are those of the frames."""

from collections.abc import Container
from dataclasses import dataclass

from noughts.game.analysis import analyze
from noughts.game.board import OTHER, Board, Cell
from noughts.game.ideas import Idea
from noughts.game.notation import Unreadable
from noughts.game.reasons import forks, winning_cells
from noughts.game.review import Review
from noughts.game.sketches import Sketch
from noughts.game.solver import outlook

_NOTHING = Sketch()


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    title: str
    prompt: str
    board: str
    pick: int | None
    """How many cells make an answer; None for any number, or none at all."""
    theme: str
    """The exercise, or what the puzzle teaches."""
    sketch: Sketch = _NOTHING


@dataclass(frozen=True, slots=True)
class Explanation:
    why: str
    board: str
    sketch: Sketch
    ideas: tuple[Idea, ...] = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    correct: bool | None
    """None while a game goes on, as saying so would be a hint."""
    message: str
    task: Task
    """What to do next. After a wrong answer it is the same task."""
    board: str | None = None
    """A board to leave on show until the person is ready to go on."""
    review: Review | None = None
    sketch: Sketch = _NOTHING
    """What the message says."""
    explanation: Explanation | None = None
    """Of a wrong answer. It may give the right one away, so it is for one who asks."""
    ideas: tuple[Idea, ...] = ()
    """Of a right move."""


def one_move(board: Board, cells: list[Cell]) -> Cell:
    if len(cells) != 1:
        raise Unreadable("Answer with one cell, such as b2.")
    if cells[0] not in board.legal_moves():
        raise Unreadable(f"{cells[0]} is not free. Choose an empty cell.")
    return cells[0]


def judge(task: Task, board: Board, cell: Cell, right: Container[Cell], following: Task) -> Verdict:
    assert board.turn
    label, after, opponent = analyze(board).cells[cell], board.play(cell).text, OTHER[board.turn]
    why = label["why"]
    if cell not in right:
        explanation = Explanation(f"Playing {cell} {why[0].lower()}{why[1:]}", after, label["sketch"], label["ideas"])
        return Verdict(False, f"Not {cell}. {_nudge(board, cell)}", task, explanation=explanation)
    if task.theme == "stop-fork" and "fork" not in why:
        why += f" {opponent} was ready to fork on {forks(board, opponent)[0].cell}, and now has no time for it."
    return Verdict(True, f"Right, {cell}. {why}", following, after, sketch=label["sketch"], ideas=label["ideas"])


def _nudge(board: Board, cell: Cell) -> str:
    """What is wrong with a move, with no cell named."""
    assert board.turn
    mark, opponent, after = board.turn, OTHER[board.turn], board.play(cell).text
    made = len(winning_cells(after, mark))
    if winning_cells(board.text, mark):
        return f"{mark} can win at once. Look for a line with two {mark}s and an empty cell."
    if winning_cells(after, opponent):
        if made > 1:
            return f"That makes two threats, but {opponent} wins with the next move. A block comes first."
        if made:
            return f"That makes a threat, but {opponent} wins with the next move. A block comes first."
        return f"{opponent} wins with the next move. Look for a line with two {opponent}s and an empty cell."
    if outlook(board) == "win":
        return f"{mark} can do better. Look for a way to a fork: one mark that makes two threats."
    if made:
        return f"{opponent} has to block, and the block leads to a fork for {opponent}."
    return f"Then {opponent} can force a win, with a fork: two threats at once."
