"""A person's way through the exercises, the puzzles and their own mistakes, for both terminal modes."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from noughts.game import practice
from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.game.practice import MISTAKE
from noughts.game.tasks import Task, Verdict
from noughts_cli.saved.progress import ProgressFile

OWN_MISTAKES = "mistakes"
NO_MISTAKES = "You have no mistakes to redo. Any that you make in a game come back here."
TITLES = {**practice.TOPICS, MISTAKE: "Your own mistakes"}


def topic_of(task: Task) -> str:
    return task.id.partition(":")[0]


class PracticePresenter:
    def __init__(self, progress: ProgressFile, rng: Random, topic: str | None = None) -> None:
        """With no topic, practice goes on from where the person was."""
        self.progress, self._rng = progress, rng
        self.notice = ""
        """Why the task is not of the topic that was asked for."""
        self._is_on_a_detour = False
        if topic is None:
            progress.end_detour()
        if topic is None and (saved := _resumed(progress.read().task or "")):
            self.task = saved
        else:
            self.go_to(topic or "lines")

    def go_to(self, topic: str) -> None:
        """One's own mistakes, and the mixed puzzles that follow them, are a detour: the place is kept."""
        wants_own = topic in (OWN_MISTAKES, MISTAKE)
        task = self._own_first(practice.begin("mixed" if wants_own else topic, self._rng))
        self._is_on_a_detour = wants_own
        self._pose(task)
        if wants_own and self.task.theme != MISTAKE:
            self.notice = NO_MISTAKES

    def skip(self) -> None:
        """Skipping one's own mistake leads to other puzzles, so that it is no dead end."""
        following = practice.skip(self.task, self._rng)
        self._pose(following if self.task.theme == MISTAKE else self._own_first(following))

    def answer(self, text: str) -> Verdict:
        """Checks an answer, and moves on to the verdict's task. Raises Unreadable, which counts as no answer."""
        asked = self.task
        verdict = practice.check(asked.id, text, self._rng)
        if verdict.correct is not None:
            self.progress.note_answer(asked, verdict.correct)
        if verdict.correct:
            verdict = replace(verdict, task=self._own_first(verdict.task, unlike=asked.board))
        self._pose(verdict.task)
        return verdict

    def mistakes(self) -> list[Task]:
        return [task for board in self.progress.read().mistakes if (task := _resumed(f"{MISTAKE}:{board}"))]

    def tally(self) -> list[str]:
        tally = self.progress.read().tally
        rows = [f"{title}: {it.right} of {it.tried}" for theme, title in TITLES.items() if (it := tally.get(theme))]
        return [
            "Right on the first try:" if rows else "Nothing yet. Only your first try counts.",
            *rows,
            f"Mistakes to redo: {len(self.mistakes())}",
        ]

    def _own_first(self, task: Task, unlike: str | None = None) -> Task:
        """The person's own mistakes come before mixed puzzles, but never twice running."""
        if topic_of(task) != "mixed":
            return task
        return next((own for own in self.mistakes() if own.board != unlike), task)

    def _pose(self, task: Task) -> None:
        self.task, self.notice = task, ""
        self._is_on_a_detour &= topic_of(task) in (MISTAKE, "mixed")
        self.progress.note_task(task, self._is_on_a_detour)


def _resumed(task_id: str) -> Task | None:
    with suppress(Unreadable, Impossible):
        return practice.resume(task_id)
    return None
