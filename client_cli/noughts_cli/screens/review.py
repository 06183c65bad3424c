"""Finished games on the full screen: a list of them, and each one move by move."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from noughts.game.board import EMPTY, replay
from noughts.game.review import Review
from noughts.protocol.replies import FinishedGame
from noughts_cli.present.coach import drawing
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.present.room.games import outcome, review_of
from noughts_cli.screens.page import Key, Page, cut_to
from noughts_cli.screens.picture import FAINT, Picture

_LISTED = 10


class ReviewScreen(Page):
    """A game's moves. It opens on the one that mattered."""

    def __init__(self, review: Review, *, can_retry: bool = True) -> None:
        """Trying again closes the application, which must not happen in the middle of a game."""
        super().__init__()
        self._review, self._can_retry = review, can_retry
        self._steps = review.moves[review.given :]
        self._index = review.opens_at - 1 - review.given

    def _step(self, by: int) -> None:
        self._index = min(len(self._steps) - 1, max(0, self._index + by))

    def keys(self) -> dict[str, Key]:
        keys = {"escape": Key("close the review", self.dismiss, is_minor=True)}
        if self._steps:
            step = self._steps[self._index]
            keys["v"] = Key("next", self.dismiss if step is self._steps[-1] else partial(self._step, 1))
            keys["left"] = Key("back", partial(self._step, -1))
            keys["right"] = Key("forward", partial(self._step, 1))
            if self._can_retry:
                retry = NextGame(Start.before(step, self._review), "perfect")
                keys["t"] = Key("try again from here", partial(self.app.exit, retry))
        return {**keys, "q": Key("close the review", self.dismiss)}

    def redraw(self) -> None:
        review = self._review
        if not self._steps:
            self.board.show(Picture(review.moves[-1].board if review.moves else EMPTY))
            self.fill("review", [review.summary], "")
            return
        step = self._steps[self._index]
        better = dict.fromkeys(step.best if step.mistake else (), "better")
        result = review.result if step is review.moves[-1] else None
        tags = {**better, step.cell: "mistake" if step.mistake else "played"}
        self.board.show(Picture(step.board, tags, result, sketch=step.sketch))
        moves = Text(style=FAINT)
        for each in self._steps:
            sign = "??" if each.ply == review.decisive else "?" * each.mistake
            moves.append(f"[{each.cell}]{sign} " if each is step else f"{each.cell}{sign} ")
        heading = Text(drawing.heading(step), "bold #ff8e8e" if step.mistake else "bold")
        panel: list[Text | str] = [moves, "", heading, step.verdict, "", step.why]
        how = "? marks a mistake, and ?? the one that lost the game."
        self.fill(f"review · move {step.ply} of {len(review.moves)}", panel, review.summary, how)


class PastGamesScreen(Page):
    """The finished games of a room, or of a player in a tournament, newest first. Each opens its review."""

    def __init__(
        self,
        where: str,
        games: dict[str, FinishedGame],
        link_to: Callable[[FinishedGame], str | None],
        can_retry: Callable[[], bool],
    ) -> None:
        """`where` is a noun and a code, and `games` has them by their labels, oldest first."""
        super().__init__()
        self._games, self._index = list(reversed(games.items())), 0
        self._where, self._link_to, self._can_retry = where, link_to, can_retry

    def _step(self, by: int) -> None:
        self._index, self._notice = min(len(self._games) - 1, max(0, self._index + by)), ""

    def _open(self, game: FinishedGame) -> None:
        self.app.push_screen(ReviewScreen(review_of(game), can_retry=self._can_retry()))

    def keys(self) -> dict[str, Key]:
        _, chosen = self._games[self._index]
        keys = {
            "enter": Key("review", partial(self._open, chosen), is_minor=True),
            "escape": Key("back", self.dismiss, is_minor=True),
            "up": Key("later", partial(self._step, -1)),
            "down": Key("earlier", partial(self._step, 1)),
            "v": Key("review", partial(self._open, chosen)),
        }
        if link := self._link_to(chosen):
            keys["k"] = Key("copy link", partial(self._copy, link))
        return {**keys, "q": Key(f"back to the {self._where.split()[0]}", self.dismiss)}

    def redraw(self) -> None:
        _, chosen = self._games[self._index]
        self.board.show(Picture(replay(chosen.moves)[-1].text, result=chosen.result))
        panel = []
        for label, game in self._games[max(0, self._index + 1 - _LISTED) :][:_LISTED]:
            pointer, style = ("▶", "bold") if game is chosen else (" ", FAINT)
            panel.append(cut_to(38, f"{pointer} {label}: {outcome(game)}", style))
        self.fill(f"{self._where} · finished games", [*panel, "", review_of(chosen).summary], self._notice)
