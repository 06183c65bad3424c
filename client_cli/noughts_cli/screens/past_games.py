"""A room's finished games, each of which opens its review."""

from rich.text import Text

from noughts.game.board import replay
from noughts.protocol.replies import FinishedGame
from noughts_cli.games import game_of, outcome, review_of
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.picture import FAINT, Picture
from noughts_cli.screens.review import ReviewScreen
from noughts_cli.visit import Visit

_LISTED = 10


class PastGamesScreen(Page):
    def __init__(self, games: list[FinishedGame], visit: Visit) -> None:
        super().__init__()
        self._games, self._visit = games[::-1], visit
        self._index = 0
        self._notice = ""

    def _step(self, by: int) -> None:
        self._index, self._notice = min(len(self._games) - 1, max(0, self._index + by)), ""

    def _open(self) -> None:
        review = review_of(game_of(self._games[self._index]))
        self.app.push_screen(ReviewScreen(review, can_retry=not self._visit.is_playing))

    def _copy(self, link: str) -> None:
        self._notice = self.copy(link)

    def key_enter(self) -> None:
        self._open()

    def key_escape(self) -> None:
        self.dismiss()

    def keys(self) -> Keys:
        keys: Keys = {
            "up": ("later", lambda: self._step(-1)),
            "down": ("earlier", lambda: self._step(1)),
            "v": ("review", self._open),
        }
        if link := self._visit.link_to(self._games[self._index]):
            keys["k"] = ("copy link", lambda: self._copy(link))
        return {**keys, "q": ("back to the room", self.dismiss)}

    def redraw(self) -> None:
        chosen, top = self._games[self._index], max(0, self._index + 1 - _LISTED)
        self.board.show(Picture(replay(chosen.moves)[-1].text, result=chosen.result, playable=False))
        panel: list[Text | str] = []
        for game in self._games[top : top + _LISTED]:
            row = Text(f"{'▶' if game is chosen else ' '} Game {game.game}: {outcome(game)}")
            row.truncate(38, overflow="ellipsis")
            row.style = "bold" if game is chosen else FAINT
            panel.append(row)
        panel += ["", review_of(game_of(chosen)).summary]
        title = f"room {self._visit.client.state.room} · finished games"
        self.fill(title, panel, self._notice or self._visit.link_to(chosen) or "")
