"""Practice on the full screen."""

from dataclasses import replace

from rich.text import Text

from noughts.game.board import Cell, board_of
from noughts.game.notation import Unreadable
from noughts.game.practice import MISTAKE, RULES
from noughts.game.tasks import Explanation, Verdict, one_move
from noughts_cli.present.coach.practice import OWN_MISTAKES, TITLES, PracticePresenter, topic_of
from noughts_cli.screens.page import Key, Page
from noughts_cli.screens.picture import FAINT, Picture
from noughts_cli.screens.review import ReviewScreen

_COLOURS = {True: "#7ee787", False: "#ff8e8e", None: ""}


class PracticeScreen(Page):
    def __init__(self, practice: PracticePresenter) -> None:
        super().__init__()
        self._practice = practice
        self._exercise = practice.task
        self._picked: list[Cell] = []
        # The last answer's verdict, until the next is begun. With a `board`, it stays until the person goes on.
        self._verdict: Verdict | None = None
        self._shows_tally = False

    def choose(self, cell: Cell) -> None:
        try:
            one_move(board_of(self._exercise.board, "X"), [cell])
        except Unreadable as error:
            # The complaint shows until the next redraw, and leaves the last answer's hint in place.
            self.complain(str(error))
            return
        self._verdict, self._shows_tally = None, False
        if cell in self._picked:
            self._picked.remove(cell)
        else:
            self._picked.append(cell)
        if len(self._picked) == self._exercise.pick:
            self._submit()
        self.redraw()

    def _submit(self) -> None:
        answer, self._picked, self._shows_tally = " ".join(self._picked), [], False
        self._verdict = self._practice.answer(answer)
        if not self._verdict.board:
            self._exercise = self._practice.task

    def _explain(self, verdict: Verdict, explanation: Explanation) -> None:
        why, board, sketch = explanation.why, explanation.board, explanation.sketch
        self._verdict = replace(verdict, message=why, board=board, sketch=sketch, explanation=None)
        self._shows_tally = False

    def _go_on(self) -> None:
        self._exercise, self._verdict, self._picked, self._shows_tally = self._practice.task, None, [], False

    def _next_topic(self) -> None:
        # While a verdict is on show, the presenter may be at the next topic already.
        if topic_of(self._practice.task) == topic_of(self._exercise):
            self._practice.skip()
        self._go_on()

    def _own_mistakes(self) -> None:
        self._practice.go_to(OWN_MISTAKES)
        self._go_on()

    def _toggle_tally(self) -> None:
        self._shows_tally = not self._shows_tally

    def keys(self) -> dict[str, Key]:
        keys, verdict = {}, self._verdict
        if verdict and verdict.board:
            keys["n"] = Key("next" if verdict.correct else "try again", self._go_on)
        elif self._exercise.pick is None:
            keys["s"] = Key("check these squares" if self._picked else "answer: nowhere", self._submit)
        if verdict and (review := verdict.review):
            keys["v"] = Key("review", lambda: self.app.push_screen(ReviewScreen(review)))
        if verdict and (explanation := verdict.explanation):
            keys["w"] = Key("why", lambda: self._explain(verdict, explanation))
        keys["t"] = Key("next topic", self._next_topic)
        if self._exercise.theme != MISTAKE and (own := self._practice.mistakes()):
            keys["m"] = Key(f"mistakes ({len(own)})", self._own_mistakes)
        return {**keys, "p": Key("progress", self._toggle_tally), "q": Key("quit", self.app.exit)}

    def redraw(self) -> None:
        practice, task, verdict = self._practice, self._exercise, self._verdict
        held = verdict.board if verdict else None
        sketch = verdict.sketch if verdict and (held or verdict.sketch.lines) else task.sketch
        tags = dict.fromkeys(self._picked, "picked")
        self.board.show(Picture(held or task.board, tags, playable=not held, sketch=sketch))
        panel: list[Text | str] = [Text(task.title, "bold"), "", *([] if held else [task.prompt, ""])]
        if self._shows_tally:
            panel = [Text("Your progress", "bold"), "", *practice.tally()]
        elif verdict:
            panel.append(Text(verdict.message, _COLOURS[verdict.correct]))
        elif task.id == "lines:":
            panel.append(Text(RULES, FAINT))
        notice = "Press n to go on." if held else self._notice or practice.notice or practice.progress.trouble or ""
        self._notice = ""
        self.fill(f"practice · {TITLES[topic_of(task)]}", panel, notice)
