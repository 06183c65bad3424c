"""The four exercises, then puzzles without end.

A task's id holds all of its state, so whoever checks the answers needs to remember nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from noughts.game.analysis import analyze
from noughts.game.board import EMPTY, LINES, Board, Cell, Line, Mark, board_of, dashed, replay
from noughts.game.bots import choose
from noughts.game.diagrams import read_board
from noughts.game.notation import Unreadable, quoted, read_cells
from noughts.game.puzzles import THEMES, Theme, positions, theme_of
from noughts.game.reasons import threats, winning_cells
from noughts.game.review import Review, review
from noughts.game.solver import best_cells
from noughts.game.wording import listed

RULES = (
    "X moves first, then the players take turns marking an empty cell. Three in a row, a column or a "
    "diagonal wins. A full board with no line is a draw. Columns are a to c from the left, and rows "
    "are 1 to 3 from the bottom."
)
# Where one can begin, with its title.
TOPICS: dict[str, str] = {
    "lines": "The eight lines",
    "win-first": "Win before you block",
    "must-block": "The forced block",
    "hold": "Hold a draw",
    "mixed": "Mixed puzzles",
    **{str(theme): title for theme, (title, _) in THEMES.items()},
}
# Each drill's position, and the topic that follows it.
_DRILLS = {"win-first": ("...OO.XX.", "must-block"), "must-block": ("..XOO.X..", "hold")}


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    title: str
    prompt: str
    board: str
    pick: int | None
    """How many cells make an answer; None for any number, or none at all."""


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


def begin(topic: str, rng: Random) -> Task:
    if topic == "lines":
        return _lines_task([])
    if topic in _DRILLS:
        return _drill_task(topic, "X")
    if topic == "hold":
        return _hold_task([choose(board_of(EMPTY, "X"), "perfect", rng)])
    themes = [theme for theme in THEMES if topic in (theme, "mixed")]
    if not themes:
        raise Unreadable(f"{quoted(topic)} is not a topic. Choose {listed([*TOPICS], 'or')}.")
    theme = rng.choice(themes)
    while True:
        board = rng.choice(positions(1 if theme == "opening" else rng.randint(3, 6)))
        if theme_of(board) == theme:
            return _puzzle_task(topic, theme, board)


def skip(task: Task, rng: Random) -> Task:
    """The start of the next topic."""
    topics = list(TOPICS)
    return begin(topics[(topics.index(task.id.partition(":")[0]) + 1) % len(topics)], rng)


def check(task_id: str, answer: str, rng: Random) -> Verdict:
    topic, _, progress = task_id.partition(":")
    if topic not in TOPICS:
        raise _unknown(task_id)
    cells = [] if answer.strip().lower() in ("none", "no") else read_cells(answer)
    return _CHECKS.get(topic, _check_puzzle)(topic, progress, cells, rng)


def _unknown(task_id: str) -> Unreadable:
    return Unreadable(f"{quoted(task_id)} is not a practice task.")


def _one_move(board: Board, cells: list[Cell]) -> Cell:
    if len(cells) != 1:
        raise Unreadable("Answer with one cell, such as b2.")
    if cells[0] not in board.legal_moves():
        raise Unreadable(f"{cells[0]} is not free. Choose an empty cell.")
    return cells[0]


def _lines_task(found: list[Line]) -> Task:
    so_far = f" Found {len(found)} of 8: {', '.join(map(dashed, found))}." if found else ""
    return Task(
        "lines:" + ",".join(map(dashed, found)),
        f"Exercise 1 of 4: {TOPICS['lines']}",
        f"There are eight lines that win. Name one by its three cells.{so_far}",
        EMPTY,
        3,
    )


def _check_lines(topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
    found = [line for line in LINES if dashed(line) in progress]
    if not cells or len(cells) % 3:
        raise Unreadable("A line has three cells. Name them like this: a1 b1 c1.")
    for start in range(0, len(cells), 3):
        named = cells[start : start + 3]
        line = next((line for line in LINES if set(line) == set(named)), None)
        if line is None:
            return Verdict(False, f"{dashed(named)} is not a row, a column or a diagonal.", _lines_task(found))
        if line in found:
            return Verdict(False, f"You already have {dashed(line)}.", _lines_task(found))
        found.append(line)
    if len(found) < len(LINES):
        return Verdict(True, f"Yes, {dashed(found[-1])} is a line.", _lines_task(found))
    return Verdict(True, "That is all eight: three rows, three columns and two diagonals.", begin("win-first", rng))


def _drill_task(topic: str, stage: str) -> Task:
    title = f"Exercise {list(TOPICS).index(topic) + 1} of 4: {TOPICS[topic]}"
    if stage == "move":
        return Task(f"{topic}:move", title, "X is to move. Choose the best cell.", _DRILLS[topic][0], 1)
    prompt = f"On which cells could {stage} complete a line? Name them all, or none."
    return Task(f"{topic}:{stage}", title, prompt, _DRILLS[topic][0], None)


def _check_drill(topic: str, stage: str, cells: list[Cell], rng: Random) -> Verdict:
    text, following = _DRILLS[topic]
    if stage == "move":
        return _judge_move(board_of(text, "X"), cells, _drill_task(topic, stage), begin(following, rng))
    if stage not in ("X", "O"):
        raise _unknown(f"{topic}:{stage}")
    mark: Mark = "X" if stage == "X" else "O"
    facts = [f"{threat.cell} completes {dashed(threat.line)}" for threat in threats(text, mark)]
    truth = listed(facts) if facts else f"every line with two {mark}s on it is blocked"
    right = winning_cells(text, mark)
    if set(cells) == set(right):
        return Verdict(True, f"Right: {truth}.", _drill_task(topic, "O" if mark == "X" else "move"))
    extra = sorted(set(cells) - set(right))
    fault = f"{mark} cannot win on {listed(extra, 'or')}" if extra else "You missed one"
    return Verdict(False, f"{fault}. Look again: {truth}.", _drill_task(topic, stage))


def _judge_move(board: Board, cells: list[Cell], again: Task, following: Task) -> Verdict:
    cell = _one_move(board, cells)
    why = analyze(board).cells[cell]["why"]
    if cell in best_cells(board):
        return Verdict(True, f"Right, {cell}. {why}", following, board.play(cell).text)
    return Verdict(False, f"Not {cell}. {why}", again)


def _hold_task(moves: list[Cell]) -> Task:
    return Task(
        "hold:" + ",".join(moves),
        f"Exercise 4 of 4: {TOPICS['hold']}",
        f"You are O against the Perfect bot, with no hints. X played {moves[-1]}. Your move.",
        replay(moves)[-1].text,
        1,
    )


def _check_hold(topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
    moves = read_cells(progress)
    board = replay(moves)[-1]
    if board.turn != "O":
        raise _unknown(f"{topic}:{progress}")
    moves.append(_one_move(board, cells))
    board = board.play(moves[-1])
    if board.turn:
        moves.append(choose(board, "perfect", rng))
        board = board.play(moves[-1])
    if board.turn:
        return Verdict(None, f"You played {moves[-2]}.", _hold_task(moves))
    if board.winner == "X":
        message = f"X won on {dashed(board.lines[0])}. Read the review, then try again."
        return Verdict(False, message, begin("hold", rng), board.text, review(moves))
    message = "You held the draw, and nobody can do better. Read the review; puzzles come next."
    return Verdict(True, message, begin("mixed", rng), board.text, review(moves))


def _puzzle_task(topic: str, theme: Theme, board: Board) -> Task:
    title, question = THEMES[theme]
    return Task(f"{topic}:{board.text}", f"Puzzle: {title}", f"{board.turn} is to move. {question}", board.text, 1)


def _check_puzzle(topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
    board = board_of(read_board(progress), "X")
    theme = theme_of(board)
    if theme is None:
        raise _unknown(f"{topic}:{progress}")
    return _judge_move(board, cells, _puzzle_task(topic, theme, board), begin(topic, rng))


_CHECKS: dict[str, Callable[[str, str, list[Cell], Random], Verdict]] = {
    "lines": _check_lines,
    "win-first": _check_drill,
    "must-block": _check_drill,
    "hold": _check_hold,
}
