"""The menu on the full screen."""

from functools import partial

from rich.style import Style
from rich.text import Text

from noughts.protocol.names import ANONYMOUS
from noughts_cli.present import names
from noughts_cli.present.menu import Action, Entry, Question
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.ask import Ask, ask_name
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.picture import FAINT, Picture

_SCENERY = "X.O.X.O.."
_WIDEST = 40


def choose(entries: list[Entry], notice: str) -> Action | None:
    """None if the person quits."""
    screen = MenuScreen(entries, notice)
    NoughtsApp(screen).run_alone()
    return screen.chosen


class MenuScreen(Page):
    NEEDS_BOARD = False

    def __init__(self, entries: list[Entry], notice: str = "") -> None:
        super().__init__()
        self.chosen: Action | None = None
        self._top, self._notice = entries, notice
        self._opened: Entry | None = None
        self._entries, self._index = entries, 0

    def press(self, key: str) -> None:
        if key in map(str, range(1, len(self._entries) + 1)):
            self._index = int(key) - 1
            key = "enter"
        super().press(key)

    def _step(self, by: int) -> None:
        self._index = (self._index + by) % len(self._entries)

    def _open(self) -> None:
        entry, self._notice = self._entries[self._index], ""
        match entry.leads_to:
            case list() as entries:
                self._opened, self._entries, self._index = entry, entries, 0
            case Question() as question:
                self.app.push_screen(Ask(question.prompt), partial(self._answered, question))
            case action:
                self._finish(action)

    def _answered(self, question: Question, text: str | None) -> None:
        if text and text.strip():
            self._finish(partial(question.then, text))

    def _finish(self, action: Action) -> None:
        self.chosen = action
        self.app.exit()

    def _back(self) -> None:
        self._index = self._top.index(self._opened) if self._opened in self._top else 0
        self._opened, self._entries = None, self._top

    def _renamed(self, name: str | None) -> None:
        if name is not None:
            self._notice = names.change(name)
            self.redraw()

    def keys(self) -> Keys:
        keys: Keys = {
            "up": ("up", lambda: self._step(-1)),
            "down": ("down", lambda: self._step(1)),
            "enter": ("choose", self._open),
        }
        if self._opened:
            keys["escape"] = ("back", self._back)
        keys["i"] = ("name", lambda: self.app.push_screen(ask_name(names.own() or ""), self._renamed))
        return {**keys, "q": ("quit", self.app.exit)}

    def other_keys(self) -> dict[str, str]:
        return {f"1-{len(self._entries)}": "choose by number"}

    def redraw(self) -> None:
        self.board.show(Picture(self._entries[self._index].board or _SCENERY, playable=False))
        panel: list[Text | str] = [
            Text(self._opened.label if self._opened else "What would you like to do?", "bold"),
            "",
        ]
        for number, entry in enumerate(self._entries, 1):
            is_current = number == self._index + 1
            row = Text(f"{'▶' if is_current else ' '} {number}  {entry.label}", "bold" if is_current else "")
            row.truncate(_WIDEST, overflow="ellipsis")
            row.stylize(Style(meta={"@click": f"screen.press('{number}')"}))
            panel.append(row)
        panel += ["", Text(self._entries[self._index].about, FAINT)]
        self.fill(names.own() or ANONYMOUS, panel, self._notice, tall=True)
