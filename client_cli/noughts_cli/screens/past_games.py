"""The finished games of a room, or of a player in a tournament, each of which opens its review."""

from collections.abc import Callable

from rich.text import Text

from noughts.game.board import replay
from noughts.protocol.replies import FinishedGame
from noughts_cli.present.room.games import game_of, outcome, review_of
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.picture import FAINT, Picture
from noughts_cli.screens.review import ReviewScreen

_LISTED = 10


class PastGamesScreen(Page):
    def __init__(
        self,
        where: str,
        games: dict[str, FinishedGame],
        link_to: Callable[[FinishedGame], str | None],
        can_retry: Callable[[], bool],
    ) -> None:
        """`where` is a noun and a code, and `games` has them by their labels, oldest first."""
        super().__init__()
        self._labels, self._games = list(games)[::-1], list(games.values())[::-1]
        self._where, self._link_to, self._can_retry = where, link_to, can_retry
        self._index = 0
        self._notice = ""

    def _step(self, by: int) -> None:
        self._index, self._notice = min(len(self._games) - 1, max(0, self._index + by)), ""

    def _open(self) -> None:
        review = review_of(game_of(self._games[self._index]))
        self.app.push_screen(ReviewScreen(review, can_retry=self._can_retry()))

    def _copy(self, link: str) -> None:
        self._notice = self.copy(link)

    def press(self, key: str) -> None:
        super().press({"enter": "v", "escape": "q"}.get(key, key))

    def other_keys(self) -> dict[str, str]:
        return {"Enter": "review", "Esc": "back"}

    def keys(self) -> Keys:
        keys: Keys = {
            "up": ("later", lambda: self._step(-1)),
            "down": ("earlier", lambda: self._step(1)),
            "v": ("review", self._open),
        }
        if link := self._link_to(self._games[self._index]):
            keys["k"] = ("copy link", lambda: self._copy(link))
        return {**keys, "q": (f"back to the {self._where.split()[0]}", self.dismiss)}

    def redraw(self) -> None:
        chosen, top = self._games[self._index], max(0, self._index + 1 - _LISTED)
        self.board.show(Picture(replay(chosen.moves)[-1].text, result=chosen.result, playable=False))
        panel: list[Text | str] = []
        for label, game in list(zip(self._labels, self._games, strict=True))[top : top + _LISTED]:
            row = Text(f"{'▶' if game is chosen else ' '} {label}: {outcome(game)}")
            row.truncate(38, overflow="ellipsis")
            row.style = "bold" if game is chosen else FAINT
            panel.append(row)
        panel += ["", review_of(game_of(chosen)).summary]
        title = f"{self._where} · finished games"
        self.fill(title, panel, self._notice)
