"""What every screen shares: a title, the board, a panel beside it, a notice, and the keys that work just now."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from noughts.game.board import Cell
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts_cli.client import Client, Tournament
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present.coach import drawing
from noughts_cli.present.room.typed import typed_cell
from noughts_cli.saved.unanswered import SLOW_AFTER, Unanswered
from noughts_cli.screens.dialogs import KEY_NAMES, KEY_STYLE, Confirm, PersonalLinkScreen, clickable
from noughts_cli.screens.picture import BoardView

Request = Callable[[], Awaitable[object]]
_BOARD_KEYS = {"a1-c3": "choose a square by name", "←↑↓→": "point at a square", "Enter": "choose it, as a click does"}
# What the board must leave for the panel, and for the rows above and below it.
_PANEL_COLUMNS, _OTHER_ROWS = 42, 6


def cut_to(width: int, text: str, style: str = "") -> Text:
    """A row of a panel that ends in an ellipsis, where it would wrap."""
    row = Text(text, style)
    row.truncate(width, overflow="ellipsis")
    return row


class Key(NamedTuple):
    label: str | None
    """What the key does, in words; or None if it works without being listed."""
    action: Callable[[], object] = lambda: None
    is_minor: bool = False
    """Whether only `?` lists the key."""


class Page(Screen[None]):
    NEEDS_BOARD = True
    """Whether a small window must still show the board."""

    _lists_keys, _notice = False, ""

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
        """Receives a cell that is clicked, entered or typed, while the board is playable."""

    def complain(self, why: str) -> None:
        """Says why what was typed or pasted on a playable board is no cell."""
        self._show_notice(why)

    def keys(self) -> dict[str, Key]:
        raise NotImplementedError

    def _labels(self, minor: bool) -> dict[str, str]:
        return {name: key.label for name, key in self.keys().items() if key.label and key.is_minor == minor}

    def _key_list(self) -> list[Text | str]:
        keys = (_BOARD_KEYS if self.board.picture.playable else {}) | self._labels(minor=True)
        keys |= self._labels(minor=False) | {"Ctrl+C": "stop at once", "?": "close this list"}
        return [Text.assemble((f"{KEY_NAMES.get(key, key):<7}", KEY_STYLE), label) for key, label in keys.items()]

    def fill(self, title: str, panel: Iterable[Text | str], notice: str, how: str = "", *, tall: bool = False) -> None:
        """Draws all but the board. A `tall` notice also takes the legend's row."""
        self.set_class(tall, "tall-notice")
        if self.board.picture.playable:
            how = "Click a square, use the arrows and Enter, or type it: b2"
        if self._lists_keys:
            panel = self._key_list()
        if self.NEEDS_BOARD and self._is_small:
            title = "make this window 80x24, or use --plain"
        keys = "  ".join(clickable(key, label) for key, label in self._labels(minor=False).items())
        # Keys that need the second row as well must not push ? off it.
        gap = "\n" if Content.from_markup(keys).cell_length <= self.app.size.width - 2 else "  "
        parts: dict[str, Text | Content] = {
            "title": Text(f"noughts · {title}"),
            "panel": Text("\n").join(Text(row) if isinstance(row, str) else row for row in panel),
            "legend": Text(drawing.key(self.board.picture.sketch)),
            "notice": Text(notice),
            "keys": Content.from_markup(f"{keys}{gap}{clickable('?', 'keys')}  [#a8aeb7]{how}[/]"),
        }
        for name, content in parts.items():
            # Drawing again what has not changed would drop a selection that someone is making.
            if self._shown.get(name) != content:
                self._shown[name] = content
                self.query_one(f"#{name}", Static).update(content)

    @property
    def _is_small(self) -> bool:
        return self.app.size.width < 80 or self.app.size.height < 24

    def _show_notice(self, notice: str) -> None:
        self._notice = notice
        self.redraw()

    def _copy(self, text: str) -> None:
        """Copies text. The notice shows it too, as not every terminal lets a program copy."""
        self.app.copy_to_clipboard(text)
        # A game's link works without the players' names, and not if it is broken across rows.
        shown = text if cell_len(text) <= self.app.size.width - 2 else re.sub("&[xo]=[^&]*", "", text)
        self._notice = f"Copied, if your terminal allows it:\n{shown}"

    def on_key(self, event: events.Key) -> None:
        key = "?" if event.character == "?" else event.key.lower()
        if self.board.press(key):
            event.stop()
            self._list_keys(False)
        elif self.board.picture.playable and key.isdigit():
            self._read_cell(key)
        else:
            self.action_press(key)

    def on_paste(self, event: events.Paste) -> None:
        if self.board.picture.playable:
            self._read_cell(event.text)

    def _read_cell(self, text: str) -> None:
        try:
            self.choose(typed_cell(text, "Press ? for the keys."))
        except Unreadable as error:
            self.complain(str(error))

    def on_resize(self) -> None:
        self.set_class(self._is_small and not self.NEEDS_BOARD, "no-board")
        self.board.fit(self.app.size.width - _PANEL_COLUMNS, self.app.size.height - _OTHER_ROWS)
        self.query_one("#panel").styles.height = self.board.scale.height
        self.redraw()

    def action_press(self, key: str) -> None:
        """Any key closes the list of keys, and does its own work too, unless that is to go back."""
        was_listing = self._lists_keys
        self._list_keys(key == "?" and not was_listing)
        if (found := self.keys().get(key)) and not (was_listing and key == "escape"):
            found.action()
            self.redraw()

    def _list_keys(self, is_wanted: bool) -> None:
        if is_wanted != self._lists_keys:
            self._lists_keys = is_wanted
            self.redraw()


def _with_failure(earlier: str, failure: str) -> str:
    """Adds a failure: what was not done, and why. Failures with one reason share a row, to leave room."""
    not_done, _, reason = failure.partition(". ")
    rows = earlier.splitlines()
    for at, row in enumerate(rows):
        if row.endswith(reason or failure):
            if not_done not in row:
                rows[at] = f"{row.removesuffix(reason)}{failure}"
            return "\n".join(rows)
    return "\n".join([*rows, failure])


class OnlinePage(Page):
    """A page that makes requests of a server. What did not happen stays on show until the person asks for more."""

    def __init__(self, unanswered: Unanswered) -> None:
        super().__init__()
        self._unanswered = unanswered
        self._failure = ""
        self._slow_requests: list[str] = []

    def complain(self, why: str) -> None:
        self._failure = ""
        self._show_notice(why)

    @property
    def _sending(self) -> str:
        return f"Sending {', then '.join(self._slow_requests)}..." if self._slow_requests else ""

    def _copy(self, text: str) -> None:
        self._failure = ""
        super()._copy(text)

    def _send(self, request: Request, what: str = "your request") -> None:
        def show_as_slow() -> None:
            self._slow_requests.append(what)
            self.redraw()

        async def send() -> None:
            timer = asyncio.get_running_loop().call_later(SLOW_AFTER, show_as_slow)
            try:
                with self._unanswered.noting():
                    await request()
            except (Refused, Unreachable) as error:
                self._failure = _with_failure(self._failure, for_a_command(error))
            finally:
                timer.cancel()
            if what in self._slow_requests:
                self._slow_requests.remove(what)
            self.redraw()

        self._failure = ""
        self.run_worker(send())

    def _show_personal_link(self, create: Callable[[], Awaitable[str]], client: Client | Tournament) -> None:
        async def show() -> None:
            link = await create()
            # A link that comes late covers nothing that has opened since, such as a tournament's game.
            if self.app.screen is self:
                self.app.push_screen(PersonalLinkScreen(link, client))

        self._send(show)

    def _confirm(self, question: str, request: Request, what: str = "your request") -> Confirm:
        self.app.push_screen(dialog := Confirm(question), lambda agreed: self._send(request, what) if agreed else None)
        return dialog
