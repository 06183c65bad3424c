"""The four exercises, then puzzles without end.

A task's id holds all of its state, so whoever checks the answers needs to remember nothing.
"""

from collections.abc import Callable
from random import Random

from noughts.game.board import EMPTY, LINES, Board, Cell, Line, Mark, board_of, dashed, replay
from noughts.game.bots import choose
from noughts.game.diagrams import read_board
from noughts.game.notation import Unreadable, quoted, read_cells
from noughts.game.puzzles import THEMES, positions, theme_of
from noughts.game.reasons import winning_cells
from noughts.game.review import review
from noughts.game.sketches import Sketch, Stroke, threat_sketch
from noughts.game.solver import best_cells, outlook, solve
from noughts.game.tasks import Explanation, Task, Verdict, judge, one_move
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
# What a drill asks at each of its stages. They share a board, so each says that it is a new question.
_QUESTIONS = {
    "X": "Question 1 of 3. Look at X. Where could X complete a line with one move?",
    "O": "Question 2 of 3. Now look at O. Where could O complete a line with one move?",
    "move": "Question 3 of 3. It is X's turn. Choose the best cell.",
}

# A position in which the person went wrong in a game of their own. Only a task's id leads to it.
MISTAKE = "mistake"


def begin(topic: str, rng: Random, unlike: Board | None = None) -> Task:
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
        if theme_of(board) == theme and board != unlike:
            return _puzzle_task(topic, board)


def skip(task: Task, rng: Random) -> Task:
    """The start of the next topic."""
    topics, topic = list(TOPICS), task.id.partition(":")[0]
    return begin("mixed" if topic == MISTAKE else topics[(topics.index(topic) + 1) % len(topics)], rng)


def resume(task_id: str) -> Task:
    """The task that has this id. Raises Unreadable or Impossible."""
    topic, _, progress = task_id.partition(":")
    if topic == "lines":
        return _lines_task([line for line in LINES if dashed(line) in progress][: len(LINES) - 1])
    if topic in _DRILLS and progress in _QUESTIONS:
        return _drill_task(topic, progress)
    if topic == "hold" and replay(moves := read_cells(progress))[-1].turn == "O":
        return _hold_task(moves)
    if topic in (MISTAKE, "mixed", *THEMES):
        return _puzzle_task(topic, board_of(read_board(progress), "X"))
    raise _unknown(task_id)


def check(task_id: str, answer: str, rng: Random) -> Verdict:
    task, topic = resume(task_id), task_id.partition(":")[0]
    cells = [] if answer.strip().lower() in ("none", "no") else read_cells(answer)
    return _CHECKS.get(topic, _check_puzzle)(task, topic, task.id.partition(":")[2], cells, rng)


def _unknown(task_id: str) -> Unreadable:
    return Unreadable(f"{quoted(task_id)} is not a practice task.")


def _lines_task(found: list[Line]) -> Task:
    so_far = f" Found {len(found)} of 8: {', '.join(map(dashed, found))}." if found else ""
    return Task(
        "lines:" + ",".join(map(dashed, found)),
        f"Exercise 1 of 4: {TOPICS['lines']}",
        f"There are eight lines that win. Name one by its three cells.{so_far}",
        EMPTY,
        3,
        "lines",
        Sketch(tuple(Stroke(line, "X", "open") for line in found)),
    )


def _check_lines(task: Task, topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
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
    message = "That is all eight: three rows, three columns and two diagonals."
    return Verdict(True, message, begin("win-first", rng), EMPTY, sketch=_lines_task(found).sketch)


def _drill_task(topic: str, stage: str) -> Task:
    title = f"Exercise {list(TOPICS).index(topic) + 1} of 4: {TOPICS[topic]}"
    return Task(f"{topic}:{stage}", title, _QUESTIONS[stage], _DRILLS[topic][0], 1 if stage == "move" else None, topic)


def _check_drill(task: Task, topic: str, stage: str, cells: list[Cell], rng: Random) -> Verdict:
    text, following = _DRILLS[topic]
    if stage == "move":
        board = board_of(text, "X")
        return judge(task, board, one_move(board, cells), best_cells(board), begin(following, rng))
    mark: Mark = "X" if stage == "X" else "O"
    right, drawn = winning_cells(text, mark), threat_sketch(text, mark)
    truth = f"{mark} could win on {listed(right, 'or')}." if right else f"{mark} has no way to win with one move."
    if set(cells) == set(right):
        next_stage = _drill_task(topic, "O" if mark == "X" else "move")
        return Verdict(True, f"Right! {truth}", next_stage, sketch=drawn)
    extra = sorted(set(cells) - set(right))
    fault = f"{mark} cannot win on {listed(extra, 'or')}." if extra else f"{mark} does have a way to win."
    advice = f"Look for a line with two {mark}s and an empty cell."
    return Verdict(False, f"{fault} {advice}", task, explanation=Explanation(truth, text, drawn))


def _hold_task(moves: list[Cell]) -> Task:
    return Task(
        "hold:" + ",".join(moves),
        f"Exercise 4 of 4: {TOPICS['hold']}",
        f"You are O. Do not let the Perfect bot win! X played {moves[-1]}. It is your turn.",
        replay(moves)[-1].text,
        1,
        "hold",
    )


def _check_hold(task: Task, topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
    moves = read_cells(progress)
    board = replay(moves)[-1]
    moves.append(one_move(board, cells))
    board = board.play(moves[-1])
    if board.turn:
        moves.append(choose(board, "perfect", rng))
        board = board.play(moves[-1])
    if board.turn:
        return Verdict(None, f"You played {moves[-2]}.", _hold_task(moves))
    if board.winner == "X":
        return Verdict(
            False, "X won this time. See where it went wrong.", begin("hold", rng), board.text, review(moves)
        )
    message = "You held the draw! Nobody can do better against the Perfect bot."
    return Verdict(True, message, begin("mixed", rng), board.text, review(moves))


def _puzzle_task(topic: str, board: Board) -> Task:
    task_id, turn = f"{topic}:{board.text}", f"{board.turn} is to move."
    if topic == MISTAKE and board.turn and outlook(board) != "loss":
        aim = "Find a move that keeps the win." if outlook(board) == "win" else "Find a move that holds the draw."
        prompt = f"{turn} You went wrong here. {aim}"
        return Task(task_id, "Puzzle: From your game", prompt, board.text, 1, MISTAKE)
    theme = theme_of(board)
    if theme is None:
        raise _unknown(task_id)
    title, question = THEMES[theme]
    return Task(task_id, f"Puzzle: {title}", f"{turn} {question}", board.text, 1, theme)


def _check_puzzle(task: Task, topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
    board = board_of(task.board, "X")
    if topic != MISTAKE:
        return judge(task, board, one_move(board, cells), best_cells(board), begin(topic, rng, unlike=board))
    no_mistakes = [cell for cell, value in solve(board).items() if value.outcome == outlook(board)]
    return judge(task, board, one_move(board, cells), no_mistakes, begin("mixed", rng, unlike=board))


_CHECKS: dict[str, Callable[[Task, str, str, list[Cell], Random], Verdict]] = {
    "lines": _check_lines,
    "win-first": _check_drill,
    "must-block": _check_drill,
    "hold": _check_hold,
}
