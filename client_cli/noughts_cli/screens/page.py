"""What every screen shares: a title, the board, a panel beside it, a notice, and the keys that work just now."""

import re
from collections.abc import Awaitable, Callable, Iterable

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from noughts.game.board import Cell
from noughts.protocol.errors import Refused
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present.coach import symbols
from noughts_cli.screens.board import BoardView
from noughts_cli.screens.confirm import Confirm

# A key, what it does in words, and the doing of it.
Keys = dict[str, tuple[str, Callable[[], object]]]
Request = Callable[[], Awaitable[object]]
_KEY_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
# What the board must leave for the panel, and for the rows above and below it.
_PANEL_COLUMNS, _OTHER_ROWS = 42, 6


class Page(Screen[None]):
    def compose(self) -> ComposeResult:
        self.board = BoardView(self.choose, self.redraw)
        self._shown: dict[str, object] = {}
        yield Static(id="title")
        with Horizontal(id="middle"):
            yield self.board
            yield Static(id="panel")
        yield Static(id="legend")
        yield Static(id="notice")
        yield Static(id="keys")

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

    def choose(self, cell: Cell) -> None:
        """Called for a cell that is clicked, entered or typed, while the board is playable."""

    def keys(self) -> Keys:
        raise NotImplementedError

    def fill(self, title: str, panel: Iterable[Text | str], notice: str, how: str = "", *, tall: bool = False) -> None:
        """A `tall` notice also takes the legend's row."""
        self.set_class(tall, "tall-notice")
        if self.board.picture.playable:
            how = "Click a cell, use the arrows and Enter, or type it: b2"
        if self.app.size.width < 80 or self.app.size.height < 24:
            title = "make this window 80x24, or use --plain"
        keys = "  ".join(
            f"[@click=screen.press('{key}')][b #f0c674]{_KEY_NAMES.get(key, key)}[/] {words}[/]"
            for key, (words, _) in self.keys().items()
        )
        parts: dict[str, Text | Content] = {
            "title": Text(f"noughts · {title}"),
            "panel": Text("\n").join(Text(line) if isinstance(line, str) else line for line in panel),
            "legend": Text(symbols.key(self.board.picture.sketch)),
            "notice": Text(notice),
            "keys": Content.from_markup(f"{keys}\n[#a8aeb7]{how}[/]"),
        }
        for name, content in parts.items():
            # Drawing again what has not changed would drop a selection that someone is making.
            if self._shown.get(name) != content:
                self._shown[name] = content
                self.query_one(f"#{name}", Static).update(content)

    def fits(self, text: str) -> bool:
        """Whether it takes one row of the notice."""
        return cell_len(text) <= self.app.size.width - 2

    def unbroken(self, link: str) -> str:
        """A game's link works without the players' names, and not if it is broken across rows."""
        return link if self.fits(link) else re.sub("&[xo]=[^&]*", "", link)

    def copy(self, text: str) -> str:
        """Gives the notice that says so."""
        self.app.copy_to_clipboard(text)
        return "Copied, if your terminal allows it."

    def on_key(self, event: events.Key) -> None:
        key = event.key.lower()
        if self.board.press(key):
            event.stop()
        else:
            self.action_press(key)

    def on_resize(self) -> None:
        self.board.fit(self.app.size.width - _PANEL_COLUMNS, self.app.size.height - _OTHER_ROWS)
        self.query_one("#panel").styles.height = self.board.scale.height
        self.redraw()

    def action_press(self, key: str) -> None:
        if found := self.keys().get(key):
            found[1]()
            self.redraw()


class OnlinePage(Page):
    """One that makes requests of a server. A refusal becomes its notice."""

    _notice = ""

    def _tell(self, notice: str) -> None:
        self._notice = notice
        self.redraw()

    def _send(self, request: Request) -> None:
        async def send() -> None:
            try:
                await request()
            except (Refused, Unreachable) as error:
                self._tell(for_a_command(error))

        self.run_worker(send())

    def _confirm(self, question: str, request: Request) -> None:
        self.app.push_screen(Confirm(question), lambda agreed: self._send(request) if agreed else None)
