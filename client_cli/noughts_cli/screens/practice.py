"""Practice on the full screen."""

from random import Random

from rich.text import Text

from noughts.game.board import Cell
from noughts.game.notation import Unreadable
from noughts.game.practice import RULES, TOPICS, Task, Verdict, begin, check
from noughts_cli.screens.board import FAINT, BoardView, Picture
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

    def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        if self._paused:
            return
        if event.cell in self._picked:
            self._picked.remove(event.cell)
        else:
            self._picked.append(event.cell)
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
        topics = list(TOPICS)
        following = topics[(topics.index(self._exercise.id.partition(":")[0]) + 1) % len(topics)]
        self._go_to(begin(following, self._rng))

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
        self.board.show(Picture((paused and paused.board) or task.board, dict.fromkeys(self._picked, "picked")))
        panel: list[Text | str] = [Text(task.title, "bold"), "", *([] if paused else [task.prompt, ""]), self._feedback]
        if task.id == "lines:" and not self._feedback:
            panel[-1] = Text(RULES, FAINT)
        self.fill(f"practice · {TOPICS[task.id.partition(':')[0]]}", panel, "Press n to go on." if paused else "")
