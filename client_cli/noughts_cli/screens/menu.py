"""The menu on the full screen."""

from functools import partial

from rich.style import Style
from rich.text import Text

from noughts.protocol.names import ANONYMOUS, MAX_NAME
from noughts_cli.present import names
from noughts_cli.present.menu import ASK_NAME, Action, Item, Question
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.dialogs import Ask
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.picture import FAINT, Picture

_SCENERY = "X.O.X.O.."
_WIDEST = 40


def choose(items: list[Item], opening: str | Item) -> Action | None:
    """The action chosen, or None to quit. The menu opens on a notice or on an item's list."""
    screen = MenuScreen(items, opening)
    NoughtsApp(screen).run_alone()
    return screen.chosen


class MenuScreen(Page):
    NEEDS_BOARD = False

    def __init__(self, items: list[Item], opening: str | Item) -> None:
        super().__init__()
        self.chosen: Action | None = None
        self._top, self._index = items, 0
        self._notice = opening if isinstance(opening, str) else ""
        self._opened = opening if isinstance(opening, Item) else None

    @property
    def _items(self) -> list[Item]:
        return self._opened.leads_to if self._opened and isinstance(self._opened.leads_to, list) else self._top

    def on_mount(self) -> None:
        if names.is_yet_to_be_asked():
            self.app.push_screen(Ask(ASK_NAME, "", MAX_NAME), lambda name: self._renamed(name or ""))

    def press(self, key: str) -> None:
        if key in map(str, range(1, len(self._items) + 1)):
            self._index = int(key) - 1
            key = "enter"
        super().press(key)

    def _step(self, by: int) -> None:
        self._index = (self._index + by) % len(self._items)

    def _open(self) -> None:
        item, self._notice = self._items[self._index], ""
        match item.leads_to:
            case list():
                self._opened, self._index = item, 0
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
        label = self._opened and self._opened.label
        self._index = next((at for at, item in enumerate(self._top) if item.label == label), 0)
        self._opened = None

    def _renamed(self, name: str | None) -> None:
        if name is not None:
            self._notice = names.change(name) or self._notice
            self.redraw()

    def keys(self) -> Keys:
        keys: Keys = {
            "up": ("up", lambda: self._step(-1)),
            "down": ("down", lambda: self._step(1)),
            "enter": ("choose", self._open),
        }
        if self._opened:
            keys["escape"] = ("back", self._back)
        ask_name = partial(Ask, "What is your name?", names.own() or "", MAX_NAME)
        keys["i"] = ("name", lambda: self.app.push_screen(ask_name(), self._renamed))
        return {**keys, "q": ("quit", self.app.exit)}

    def other_keys(self) -> dict[str, str]:
        return {f"1-{len(self._items)}": "choose by number"}

    def redraw(self) -> None:
        self.board.show(Picture(self._items[self._index].board or _SCENERY, playable=False))
        panel: list[Text | str] = [
            Text(self._opened.label if self._opened else "What would you like to do?", "bold"),
            "",
        ]
        for number, item in enumerate(self._items, 1):
            is_current = number == self._index + 1
            row = Text(f"{'▶' if is_current else ' '} {number}  {item.label}", "bold" if is_current else "")
            row.truncate(_WIDEST, overflow="ellipsis")
            row.stylize(Style(meta={"@click": f"screen.press('{number}')"}))
            panel.append(row)
        panel += ["", Text(self._items[self._index].about, FAINT)]
        self.fill(names.own() or ANONYMOUS, panel, self._notice, tall=True)
