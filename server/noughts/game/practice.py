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
from noughts.game.tasks import Explanation, Task, Verdict, judge, look_for_two, one_move
from noughts.game.wording import listed_lines
from noughts.words import Words, listed, sentences, t

RULES = t(
    "X goes first. Take turns to mark an empty square. Three in a row wins: across, down or diagonally. "
    "If the board fills up and nobody wins, it is a draw. The columns are a, b and c, from the left. "
    "The rows are 1, 2 and 3, from the bottom."
)
# Where one can begin, with its title.
TOPICS: dict[str, str] = {
    # Translators: this and the next four are the titles of exercises.
    "lines": t("The eight lines"),
    "win-first": t("Win before you block"),
    "must-block": t("Block or lose"),
    "hold": t("Don't lose"),
    "mixed": t("Mixed puzzles"),
    **{str(theme): title for theme, (title, _) in THEMES.items()},
}
# Each drill's position, and the topic that follows it.
_DRILLS = {"win-first": ("...OO.XX.", "must-block"), "must-block": ("..XOO.X..", "hold")}
# What a drill asks at each of its stages. They share a board, so each says that it is a new question.
_QUESTIONS = {
    "X": t("Question 1 of 3. Look at X. Where could X complete a line with one move?"),
    "O": t("Question 2 of 3. Now look at O. Where could O complete a line with one move?"),
    "move": t("Question 3 of 3. It is X's turn. Choose the best square."),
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
        raise Unreadable(
            t("{text} is not a topic. Choose {topics}.", text=quoted(topic), topics=listed([*TOPICS], "or"))
        )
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
    return Unreadable(t("{text} is not a practice task.", text=quoted(task_id)))


def _title(exercise: str) -> Words:
    return t("Exercise {number} of 4: {title}", number=list(TOPICS).index(exercise) + 1, title=TOPICS[exercise])


def _lines_task(found: list[Line]) -> Task:
    prompt: Words = t("There are eight lines that win. Name the three squares of one.")
    if found:
        prompt = sentences(prompt, t("Found {number} of 8: {lines}.", number=len(found), lines=listed_lines(found)))
    return Task(
        "lines:" + ",".join(map(dashed, found)),
        _title("lines"),
        prompt,
        EMPTY,
        3,
        "lines",
        Sketch(tuple(Stroke(line, "X", "open") for line in found)),
    )


def _check_lines(task: Task, topic: str, progress: str, cells: list[Cell], rng: Random) -> Verdict:
    found = [line for line in LINES if dashed(line) in progress]
    if not cells or len(cells) % 3:
        raise Unreadable(t("A line has three squares. Name them like this: a1 b1 c1."))
    for start in range(0, len(cells), 3):
        named = cells[start : start + 3]
        line = next((line for line in LINES if set(line) == set(named)), None)
        if line is None:
            message = t("{line} is not a row, a column or a diagonal.", line=dashed(named))
            return Verdict(False, message, _lines_task(found))
        if line in found:
            return Verdict(False, t("You already have {line}.", line=dashed(line)), _lines_task(found))
        found.append(line)
    if len(found) < len(LINES):
        return Verdict(True, t("Yes, {line} is a line.", line=dashed(found[-1])), _lines_task(found))
    message = t("That is all eight: three rows, three columns and two diagonals.")
    return Verdict(True, message, begin("win-first", rng), EMPTY, sketch=_lines_task(found).sketch)


def _drill_task(topic: str, stage: str) -> Task:
    pick = 1 if stage == "move" else None
    return Task(f"{topic}:{stage}", _title(topic), _QUESTIONS[stage], _DRILLS[topic][0], pick, topic)


def _check_drill(task: Task, topic: str, stage: str, cells: list[Cell], rng: Random) -> Verdict:
    text, following = _DRILLS[topic]
    if stage == "move":
        board = board_of(text, "X")
        return judge(task, board, one_move(board, cells), best_cells(board), begin(following, rng))
    mark: Mark = "X" if stage == "X" else "O"
    right, drawn = winning_cells(text, mark), threat_sketch(text, mark)
    if right:
        truth = t("{mark} could win on {cells}.", mark=mark, cells=listed(right, "or"))
    else:
        truth = t("{mark} cannot win in one move.", mark=mark)
    if set(cells) == set(right):
        next_stage = _drill_task(topic, "O" if mark == "X" else "move")
        # Translators: "Correct!"
        return Verdict(True, sentences(t("Right!"), truth), next_stage, sketch=drawn)
    if extra := sorted(set(cells) - set(right)):
        fault = t("{mark} cannot win on {cells}.", mark=mark, cells=listed(extra, "or"))
    else:
        fault = t("{mark} does have a way to win.", mark=mark)
    return Verdict(False, sentences(fault, look_for_two(mark)), task, explanation=Explanation(truth, text, drawn))


def _hold_task(moves: list[Cell]) -> Task:
    return Task(
        "hold:" + ",".join(moves),
        _title("hold"),
        t("You are O. Don't let the Perfect bot win! X played {cell}. It is your turn.", cell=moves[-1]),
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
        # The move that ends a game is not left to chance, so the same answer gives the same review again.
        moves.append((winning_cells(board.text, "X") or [choose(board, "perfect", rng)])[0])
        board = board.play(moves[-1])
    if board.turn:
        return Verdict(None, t("You played {cell}.", cell=moves[-2]), _hold_task(moves))
    if board.winner == "X":
        return Verdict(False, t("X won this time. Let's see why."), begin("hold", rng), board.text, review(moves))
    message = t("You didn't lose! Nobody can do better against the Perfect bot.")
    return Verdict(True, message, begin("mixed", rng), board.text, review(moves))


def _puzzle_task(topic: str, board: Board) -> Task:
    task_id, turn = f"{topic}:{board.text}", t("It is {mark}'s turn.", mark=board.turn)
    if topic == MISTAKE and board.turn and outlook(board) != "loss":
        is_won = outlook(board) == "win"
        aim = t("Find a move that wins for sure.") if is_won else t("Find a move that doesn't lose.")
        prompt = sentences(turn, t("You made a mistake here."), aim)
        return Task(task_id, t("Puzzle: From your game"), prompt, board.text, 1, MISTAKE)
    theme = theme_of(board)
    if theme is None:
        raise _unknown(task_id)
    title, question = THEMES[theme]
    return Task(task_id, t("Puzzle: {title}", title=title), sentences(turn, question), board.text, 1, theme)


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
