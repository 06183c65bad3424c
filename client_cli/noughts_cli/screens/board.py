"""The large board, played by mouse, arrow keys or typed cell."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.widget import Widget

from noughts.game.board import CELLS, INDEX, Cell
from noughts_cli.screens.picture import Picture, Scale, draw

_STEPS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}


class BoardView(Widget):
    """It never has the focus. The screen passes keys on, so that cells and commands keep the order of typing."""

    ALLOW_SELECT = False

    def __init__(self, on_choose: Callable[[Cell], None], on_point: Callable[[], None]) -> None:
        super().__init__()
        self.picture = Picture()
        self.scale = Scale()
        self.cursor: Cell = "b2"
        self._choose_cell, self._pointed = on_choose, on_point
        self._column: str | None = None

    def show(self, picture: Picture) -> None:
        if picture != self.picture:
            self.picture = picture
            self.refresh()

    def fit(self, width: int, height: int) -> None:
        self.scale = Scale.within(width, height)
        self.styles.width, self.styles.height = self.scale.width, self.scale.height

    def press(self, key: str) -> bool:
        """Whether the key was one of the board's."""
        column, self._column = self._column, None
        if not self.picture.playable:
            return False
        if key in _STEPS:
            (row, across), (down, right) = divmod(INDEX[self.cursor], 3), _STEPS[key]
            self._point(CELLS[min(2, max(0, row + down)) * 3 + min(2, max(0, across + right))])
        elif key in ("a", "b", "c"):
            self._column = key
            self._point(key + self.cursor[1])
        elif key in ("1", "2", "3") and column:
            self._choose(column + key)
        elif key in ("enter", "space"):
            self._choose(self.cursor)
        else:
            return False
        return True

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if cell := self._cell_at(event):
            self._point(cell)

    def on_click(self, event: events.Click) -> None:
        if cell := self._cell_at(event):
            self._choose(cell)

    def _cell_at(self, event: events.MouseEvent) -> Cell | None:
        return self.scale.cell_at(event.x, event.y) if self.picture.playable else None

    def _point(self, cell: Cell) -> None:
        if cell != self.cursor:
            self.cursor = cell
            self.refresh()
            self._pointed()

    def _choose(self, cell: Cell) -> None:
        self._point(cell)
        self._choose_cell(cell)

    def render(self) -> Text:
        return draw(self.picture, self.scale, self.cursor)
