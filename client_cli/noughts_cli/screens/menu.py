"""The menu on the full screen."""

import asyncio
from functools import partial

from rich.style import Style
from rich.text import Text

from noughts.protocol.names import ANONYMOUS, MAX_NAME
from noughts_cli.present import names
from noughts_cli.present.menu import ASK_NAME, Action, Item, Question
from noughts_cli.screens.app import show
from noughts_cli.screens.dialogs import Ask
from noughts_cli.screens.page import Key, Page, cut_to
from noughts_cli.screens.picture import FAINT, Picture

_SCENERY = "X.O.X.O.."
_WIDEST = 40


def choose(items: list[Item], opening: str | Item) -> Action | None:
    """The action chosen, or None to quit. The menu opens on a notice or on an item's list."""
    screen = MenuScreen(items, opening)
    asyncio.run(show(screen))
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

    def _step(self, by: int) -> None:
        self._index = (self._index + by) % len(self._items)

    def _open(self, index: int) -> None:
        self._index, self._notice = index, ""
        match self._items[index].leads_to:
            case list():
                self._opened, self._index = self._items[index], 0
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
            self._show_notice(names.change(name) or self._notice)

    def keys(self) -> dict[str, Key]:
        keys = {str(index + 1): Key(None, partial(self._open, index)) for index in range(len(self._items))}
        keys[f"1-{len(self._items)}"] = Key("choose by number", is_minor=True)
        keys["up"] = Key("up", partial(self._step, -1))
        keys["down"] = Key("down", partial(self._step, 1))
        keys["enter"] = Key("choose", partial(self._open, self._index))
        if self._opened:
            keys["escape"] = Key("back", self._back)
        ask_name = partial(Ask, "What is your name?", names.own() or "", MAX_NAME)
        keys["i"] = Key("name", lambda: self.app.push_screen(ask_name(), self._renamed))
        return {**keys, "q": Key("quit", self.app.exit)}

    def redraw(self) -> None:
        current, rows = self._items[self._index], []
        self.board.show(Picture(current.board or _SCENERY))
        for number, item in enumerate(self._items, 1):
            pointer, style = ("▶", "bold") if item is current else (" ", "")
            rows.append(row := cut_to(_WIDEST, f"{pointer} {number}  {item.label}", style))
            row.stylize(Style(meta={"@click": f"screen.press('{number}')"}))
        heading = Text(self._opened.label if self._opened else "What would you like to do?", "bold")
        panel: list[Text | str] = [heading, "", *rows, "", Text(current.about, FAINT)]
        self.fill(names.own() or ANONYMOUS, panel, self._notice, tall=True)
