"""A finished game, move by move."""

from rich.text import Text

from noughts.game.review import Review
from noughts_cli import drawing
from noughts_cli.screens.board import FAINT, Picture
from noughts_cli.screens.page import Keys, Page


class ReviewScreen(Page):
    def __init__(self, review: Review) -> None:
        super().__init__()
        self._review = review
        self._index = 0

    def _step(self, by: int) -> None:
        self._index = min(len(self._review.moves) - 1, max(0, self._index + by))

    def _step_or_close(self) -> None:
        if self._index == len(self._review.moves) - 1:
            self.dismiss()
        self._step(1)

    def keys(self) -> Keys:
        return {
            "v": ("next", self._step_or_close),
            "left": ("back", lambda: self._step(-1)),
            "right": ("forward", lambda: self._step(1)),
            "q": ("close the review", self.dismiss),
        }

    def redraw(self) -> None:
        review = self._review
        step = review.moves[self._index]
        better = dict.fromkeys(step.best if step.mistake else (), "better")
        result = review.result if step is review.moves[-1] else None
        tags = {**better, step.cell: "mistake" if step.mistake else "played"}
        self.board.show(Picture(step.board, tags, result, playable=False))
        moves = Text(" ").join(
            Text(f"[{each.cell}]" if each is step else each.cell) + Text("?" * each.mistake) for each in review.moves
        )
        moves.style = FAINT
        verdict = Text(step.verdict, "bold #ff8e8e" if step.mistake else "")
        panel: list[Text | str] = [moves, "", Text(drawing.heading(step), "bold"), verdict, "", step.why]
        self.fill(f"review · move {step.ply} of {len(review.moves)}", panel, review.summary, "A ? marks a mistake.")
