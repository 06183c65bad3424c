"""Practice on the full screen."""

from random import Random

from rich.text import Text

from noughts.game.board import Cell
from noughts.game.notation import Unreadable
from noughts.game.practice import RULES, TOPICS, check, skip
from noughts.game.tasks import Task, Verdict
from noughts_cli.screens.board import FAINT, Picture
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.review import ReviewScreen

_COLOURS = {True: "#7ee787", False: "#ff8e8e", None: ""}


class PracticeScreen(Page):
    def __init__(self, task: Task, rng: Random) -> None:
        super().__init__()
        self._exercise, self._rng = task, rng
        self._picked: list[Cell] = []
        self._feedback = Text()
        # A verdict that stays on show until the person goes on.
        self._paused: Verdict | None = None

    def choose(self, cell: Cell) -> None:
        if cell in self._picked:
            self._picked.remove(cell)
        else:
            self._picked.append(cell)
        if len(self._picked) == self._exercise.pick:
            self._submit()
        self.redraw()

    def _submit(self) -> None:
        answer, self._picked = " ".join(self._picked), []
        try:
            verdict = check(self._exercise.id, answer, self._rng)
        except Unreadable as error:
            self._feedback = Text(str(error), _COLOURS[False])
            return
        self._feedback = Text(verdict.message, _COLOURS[verdict.correct])
        if verdict.board:
            self._paused = verdict
        else:
            self._exercise = verdict.task

    def _go_to(self, task: Task) -> None:
        self._exercise, self._paused, self._picked, self._feedback = task, None, [], Text()

    def _next_topic(self) -> None:
        self._go_to(skip(self._exercise, self._rng))

    def keys(self) -> Keys:
        keys: Keys = {}
        if paused := self._paused:
            keys["n"] = ("next", lambda: self._go_to(paused.task))
            if review := paused.review:
                keys["v"] = ("review", lambda: self.app.push_screen(ReviewScreen(review)))
        elif self._exercise.pick is None:
            keys["s"] = ("submit these cells" if self._picked else "submit: none", self._submit)
        return {**keys, "t": ("next topic", self._next_topic), "q": ("quit", self.app.exit)}

    def redraw(self) -> None:
        task, paused = self._exercise, self._paused
        text = (paused and paused.board) or task.board
        self.board.show(Picture(text, dict.fromkeys(self._picked, "picked"), playable=not paused))
        panel: list[Text | str] = [Text(task.title, "bold"), "", *([] if paused else [task.prompt, ""]), self._feedback]
        if task.id == "lines:" and not self._feedback:
            panel[-1] = Text(RULES, FAINT)
        self.fill(f"practice · {TOPICS[task.id.partition(':')[0]]}", panel, "Press n to go on." if paused else "")
