"""This user's progress in practice, in one file beside the saved seats.

A file that is damaged, or from a newer version, is left as it is. Then, as when it cannot be written, progress is
kept in memory, and `trouble` says so.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from noughts.game.practice import MISTAKE
from noughts.game.tasks import Task
from noughts_cli.saved import files
from noughts_cli.saved.files import FORMAT

FILE = "progress.json"
_KEPT_MISTAKES, _KEPT_GAMES = 50, 100


class Tally(msgspec.Struct, frozen=True):
    right: int = 0
    tried: int = 0


class Bookmark(msgspec.Struct, frozen=True):
    task: str | None
    answered: bool


class Progress(files.Versioned, frozen=True):
    task: str | None = None
    """The id of the task in hand."""
    answered: bool = False
    """Whether it has had its first answer."""
    tally: dict[str, Tally] = msgspec.field(default_factory=dict)
    """The first answers in each theme."""
    mistakes: tuple[str, ...] = ()
    """The boards on which they went wrong in real games, the next to be asked first."""
    games: tuple[str, ...] = ()
    """The last games whose mistakes were taken, so that none is taken twice."""
    bookmark: Bookmark | None = None
    """The task that they were on when they turned aside to their own mistakes."""


class ProgressFile:
    def __init__(self, folder: Path) -> None:
        self.trouble: str | None = None
        self.has_new_mistakes = False
        self._path = folder / FILE
        self._latest = Progress(FORMAT)

    def read(self) -> Progress:
        """The progress, read afresh each time, as another terminal may have changed it."""
        if self.trouble is None:
            try:
                self._latest = files.read(self._path, Progress)
            except (FileNotFoundError, NotADirectoryError):
                self._latest = Progress(FORMAT)
            except (OSError, ValueError):
                self.trouble = (
                    "Progress is not being saved: its file is damaged, or from a newer version. "
                    "To start afresh: noughts practice --reset"
                )
        return self._latest

    def note_task(self, task: Task, is_a_detour: bool) -> None:
        progress = self.read()
        bookmark = (progress.bookmark or Bookmark(progress.task, progress.answered)) if is_a_detour else None
        answered = progress.answered and progress.task == task.id
        if (noted := replace(progress, task=task.id, answered=answered, bookmark=bookmark)) != progress:
            self._save(noted)

    def end_detour(self) -> None:
        if bookmark := (progress := self.read()).bookmark:
            self._save(replace(progress, task=bookmark.task, answered=bookmark.answered, bookmark=None))

    def note_answer(self, task: Task, correct: bool) -> None:
        """Counts a first answer. A mistake is done with once that is right, and else goes to the back."""
        progress = self.read()
        if progress.answered and progress.task == task.id:
            return
        so_far, mistakes = progress.tally.get(task.theme, Tally()), progress.mistakes
        tally = {**progress.tally, task.theme: Tally(so_far.right + correct, so_far.tried + 1)}
        if task.theme == MISTAKE:
            others = tuple(board for board in mistakes if board != task.board)
            mistakes = others if correct else (*others, task.board)
        self._save(replace(progress, task=task.id, answered=True, tally=tally, mistakes=mistakes))

    def note_mistakes(self, game: str, boards: Sequence[str]) -> None:
        """Keeps a game's mistakes as puzzles. `game` names one side of one game."""
        if not boards or game in (progress := self.read()).games:
            return
        mistakes = tuple(dict.fromkeys([*progress.mistakes, *boards]))[-_KEPT_MISTAKES:]
        self._save(replace(progress, mistakes=mistakes, games=(*progress.games, game)[-_KEPT_GAMES:]))
        self.has_new_mistakes |= self.trouble is None

    def clear(self) -> None:
        """Forgets all but the names of the games, or going back to a finished one would bring its mistakes back."""
        games, self.trouble = self.read().games, None
        self._save(Progress(FORMAT, games=games))

    def _save(self, progress: Progress) -> None:
        self._latest = progress
        if self.trouble is None:
            try:
                files.write(self._path, msgspec.json.encode(progress)).close()
            except OSError as error:
                self.trouble = f"Progress cannot be saved: {error}"
