"""Practice in line mode."""

import sys
from random import Random

from noughts.game.notation import Unreadable
from noughts.game.practice import RULES, TOPICS, begin, check, skip
from noughts.game.tasks import Task
from noughts_cli import drawing

HELP = (
    f"Type cells such as b2, or none. Type skip to move on, quit to stop, or a topic to go there: {', '.join(TOPICS)}."
)


def practise(task: Task, rng: Random) -> None:
    drawing.show(f"{RULES}\n{HELP}")
    _pose(task, None)
    for line in sys.stdin:
        answer, before = line.strip().lower(), task
        if answer in ("quit", "exit", "q"):
            return
        if answer in TOPICS:
            task = begin(answer, rng)
        elif answer in ("skip", "next"):
            task = skip(task, rng)
        elif answer in ("help", ""):
            drawing.show(HELP)
        else:
            try:
                verdict = check(task.id, answer, rng)
            except Unreadable as error:
                print(error, "Type help for more.", flush=True)
                continue
            drawing.show(verdict.message)
            if verdict.review:
                drawing.show(drawing.review(verdict.review))
            task = verdict.task
        _pose(task, before)


def _pose(task: Task, before: Task | None) -> None:
    if before is None or (before.title, before.board) != (task.title, task.board):
        print(f"\n{task.title}\n{drawing.board(task.board)}")
    drawing.show(task.prompt)
