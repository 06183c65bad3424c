"""Practice in line mode."""

import sys

from noughts.game.notation import Unreadable
from noughts.game.practice import RULES, TOPICS
from noughts.game.tasks import Explanation, Task
from noughts_cli.plain.keyboard import QUIT
from noughts_cli.present.coach import drawing
from noughts_cli.present.coach.practice import OWN_MISTAKES, PracticePresenter
from noughts_cli.present.output import say

_TOPICS = (*TOPICS, OWN_MISTAKES)
HELP = (
    "Type squares such as b2, or none. After a wrong answer, type why. "
    f"Type progress for your score, skip to move on, or quit to stop. Or type a topic: {', '.join(_TOPICS)}."
)


class PlainPractice:
    def __init__(self, practice: PracticePresenter) -> None:
        self._practice = practice
        self._posed: Task | None = None
        self._explanation: Explanation | None = None
        self._has_warned = False

    def run(self) -> None:
        say(f"{RULES}\n{HELP}")
        self._pose()
        for typed in sys.stdin:
            text = typed.strip().lower()
            if text in QUIT:
                return
            try:
                self._obey(text)
            except Unreadable as error:
                say(f"{error} Type help for more.")
            else:
                self._pose()

    def _obey(self, text: str) -> None:
        practice = self._practice
        if text in _TOPICS:
            practice.go_to(text)
        elif text in ("skip", "next"):
            practice.skip()
        elif text in ("help", "?", ""):
            say(HELP)
        elif text == "progress":
            say("\n".join(practice.tally()))
        elif text == "why":
            self._explain()
        else:
            self._answer(text)

    def _answer(self, text: str) -> None:
        asked = self._practice.task
        verdict = self._practice.answer(text)
        self._explanation = verdict.explanation
        say(verdict.message + (" To see why, type why." if verdict.explanation else ""))
        if verdict.review:
            say(drawing.review(verdict.review))
        elif drawn := drawing.sketched(asked.board, verdict.board or asked.board, verdict.sketch):
            say(drawn)

    def _explain(self) -> None:
        explanation, board = self._explanation, self._practice.task.board
        say(explanation.why if explanation else "There is no wrong answer to explain.")
        if explanation and (drawn := drawing.sketched(board, explanation.board, explanation.sketch)):
            say(drawn)

    def _pose(self) -> None:
        practice, before = self._practice, self._posed
        task = self._posed = practice.task
        if practice.progress.trouble and not self._has_warned:
            self._has_warned = True
            print(practice.progress.trouble, file=sys.stderr)
        if before and before.id != task.id:
            self._explanation = None
        if before is not task and practice.notice:
            say(practice.notice)
        if before is None or (before.title, before.board, before.sketch) != (task.title, task.board, task.sketch):
            board = drawing.sketched(task.board, task.board, task.sketch) or drawing.board(task.board)
            say(f"\n{task.title}\n{board}")
        say(task.prompt)
