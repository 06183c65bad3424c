"""A finished game, move by move. It opens on the move that mattered."""

from rich.text import Text

from noughts.game.board import EMPTY
from noughts.game.review import Review
from noughts_cli.present.coach import drawing
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.picture import FAINT, Picture


class ReviewScreen(Page):
    def __init__(self, review: Review, *, can_retry: bool = True) -> None:
        """Trying again closes the application, which must not happen in the middle of a game."""
        super().__init__()
        self._review, self._can_retry = review, can_retry
        self._steps = review.moves[review.given :]
        self._index = review.opens_at - 1 - review.given

    def _step(self, by: int) -> None:
        self._index = min(len(self._steps) - 1, max(0, self._index + by))

    def _step_or_close(self) -> None:
        if self._index == len(self._steps) - 1:
            self.dismiss()
        self._step(1)

    def _retry(self) -> None:
        self.app.exit(NextGame(Start.before(self._steps[self._index], self._review), "perfect"))

    def press(self, key: str) -> None:
        super().press("q" if key == "escape" else key)

    def other_keys(self) -> dict[str, str]:
        return {"Esc": "close the review"}

    def keys(self) -> Keys:
        keys: Keys = {}
        if self._steps:
            keys["v"] = ("next", self._step_or_close)
            keys["left"] = ("back", lambda: self._step(-1))
            keys["right"] = ("forward", lambda: self._step(1))
            if self._can_retry:
                keys["t"] = ("try again from here", self._retry)
        return {**keys, "q": ("close the review", self.dismiss)}

    def redraw(self) -> None:
        review = self._review
        if not self._steps:
            self.board.show(Picture(review.moves[-1].board if review.moves else EMPTY, playable=False))
            self.fill("review", [review.summary], "")
            return
        step = self._steps[self._index]
        better = dict.fromkeys(step.best if step.mistake else (), "better")
        result = review.result if step is review.moves[-1] else None
        tags = {**better, step.cell: "mistake" if step.mistake else "played"}
        self.board.show(Picture(step.board, tags, result, playable=False, sketch=step.sketch))
        moves = Text(style=FAINT)
        for each in self._steps:
            sign = "??" if each.ply == review.decisive else "?" * each.mistake
            moves.append(f"[{each.cell}]{sign} " if each is step else f"{each.cell}{sign} ")
        heading = Text(drawing.heading(step), "bold #ff8e8e" if step.mistake else "bold")
        panel: list[Text | str] = [moves, "", heading, step.verdict, "", step.why]
        self.fill(
            f"review · move {step.ply} of {len(review.moves)}",
            panel,
            review.summary,
            "? marks a mistake, and ?? the one that lost the game.",
        )
