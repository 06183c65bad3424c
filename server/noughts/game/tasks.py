"""A practice task, its verdict, and the judging of one move. The fields are those of the frames."""

from collections.abc import Container
from dataclasses import dataclass

from noughts.game.analysis import analyze
from noughts.game.board import OTHER, Board, Cell, Mark
from noughts.game.ideas import Idea
from noughts.game.notation import Unreadable
from noughts.game.reasons import explain, forks, winning_cells
from noughts.game.review import Review
from noughts.game.sketches import Sketch
from noughts.game.solver import outlook
from noughts.words import Words, sentences, t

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
    """Whether the answer was right. None while a game goes on, as saying so would be a hint."""
    message: str
    task: Task
    """What to do next. After a wrong answer it is the same task."""
    board: str | None = None
    """A board to leave on show until the person is ready to go on."""
    review: Review | None = None
    sketch: Sketch = _NOTHING
    """What the message says, as a drawing."""
    explanation: Explanation | None = None
    """Why an answer was wrong. It may give the right one away, so it is for one who asks."""
    ideas: tuple[Idea, ...] = ()
    """The explanation of a right move, for a child."""


def one_move(board: Board, cells: list[Cell]) -> Cell:
    if len(cells) != 1:
        raise Unreadable(t("Answer with one square, such as b2."))
    if cells[0] not in board.legal_moves():
        raise Unreadable(t("{cell} is taken. Choose an empty square.", cell=cells[0]))
    return cells[0]


def judge(task: Task, board: Board, cell: Cell, right: Container[Cell], following: Task) -> Verdict:
    assert board.turn
    label, after, opponent = analyze(board).cells[cell], board.play(cell).text, OTHER[board.turn]
    reasons = explain(board, cell)
    if cell not in right:
        explanation = Explanation(label["why"], after, label["sketch"], label["ideas"])
        # Translators: the answer to an exercise was wrong. A hint follows.
        message = sentences(t("Not {cell}.", cell=cell), _nudge(board, cell))
        return Verdict(False, message, task, explanation=explanation)
    # Translators: the answer to an exercise was right. The reason follows.
    message = sentences(t("Right, {cell}.", cell=cell), label["why"])
    if task.theme == "stop-fork" and (reasons.threatens or not reasons.stops):
        too_late = t("{opponent} could have made a fork on {fork_cell}, but now has no time.")
        message = sentences(message, too_late.filled(opponent=opponent, fork_cell=forks(board, opponent)[0].cell))
    return Verdict(True, message, following, after, sketch=label["sketch"], ideas=label["ideas"])


def look_for_two(mark: Mark) -> Words:
    # Translators: "two {mark}s" is two Xs, or two Os.
    return t("Look for a line with two {mark}s and an empty square.", mark=mark)


def _nudge(board: Board, cell: Cell) -> Words:
    """What is wrong with a move, with no cell named."""
    assert board.turn
    mark, opponent, after = board.turn, OTHER[board.turn], board.play(cell).text
    made = len(winning_cells(after, mark))
    if winning_cells(board.text, mark):
        return sentences(t("{mark} can win right now.", mark=mark), look_for_two(mark))
    if winning_cells(after, opponent):
        if not made:
            return sentences(t("{opponent} wins with the next move.", opponent=opponent), look_for_two(opponent))
        two = t("That makes two threats, but {opponent} wins with the next move. Block first!")
        one = t("That makes a threat, but {opponent} wins with the next move. Block first!")
        return (two if made > 1 else one).filled(opponent=opponent)
    if outlook(board) == "win":
        return t("{mark} can do better. Try to make a fork: two ways to win.", mark=mark)
    if made:
        return t("{opponent} has to block, and that helps {opponent} to make a fork.", opponent=opponent)
    return t("Then {opponent} can win for sure with a fork: two ways to win.", opponent=opponent)
