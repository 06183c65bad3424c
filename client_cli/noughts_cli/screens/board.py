"""The large board, played by mouse, arrow keys or typed cell. Everything that colour shows is also written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rich.text import Text
from textual import events
from textual.widget import Widget

from noughts.game.analysis import Label, Result
from noughts.game.board import CELLS, EMPTY, INDEX, Cell

COLOURS = {"X": "#6cb6ff", "O": "#ffab70"}
OUTCOME_COLOURS = {"win": "#7ee787", "draw": "#e6e4df", "loss": "#ff8e8e"}
FAINT = "#8b929c"

_WIDTH, _HEIGHT, _MARGIN = 11, 5, 3
_GLYPHS = {"X": ("▀▄ ▄▀", "  █  ", "▄▀ ▀▄"), "O": ("▄▀▀▀▄", "█   █", "▀▄▄▄▀")}
_STEPS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}


@dataclass(frozen=True)
class Picture:
    text: str = EMPTY
    tags: Mapping[Cell, str] = field(default_factory=dict)
    """A word under a cell, such as "last"."""
    result: Result | None = None
    labels: Mapping[Cell, Label] = field(default_factory=dict)
    playable: bool = True


class BoardView(Widget):
    """It never has the focus. The screen passes keys on, so that cells and commands keep the order of typing."""

    ALLOW_SELECT = False

    def __init__(self, on_choose: Callable[[Cell], None], on_point: Callable[[], None]) -> None:
        super().__init__()
        self.picture = Picture()
        self.cursor: Cell = "b2"
        self._choose_cell, self._pointed = on_choose, on_point
        self._column: str | None = None

    def show(self, picture: Picture) -> None:
        if picture != self.picture:
            self.picture = picture
            self.refresh()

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
        (column, x), (row, y) = divmod(event.x - _MARGIN, _WIDTH + 1), divmod(event.y, _HEIGHT + 1)
        inside = self.picture.playable and 0 <= column < 3 and 0 <= row < 3 and x < _WIDTH and y < _HEIGHT
        return CELLS[row * 3 + column] if inside else None

    def _point(self, cell: Cell) -> None:
        if cell != self.cursor:
            self.cursor = cell
            self.refresh()
            self._pointed()

    def _choose(self, cell: Cell) -> None:
        self._point(cell)
        self._choose_cell(cell)

    def render(self) -> Text:
        lines = []
        for row in range(3):
            cells = [self._draw(cell) for cell in CELLS[row * 3 : row * 3 + 3]]
            for y in range(_HEIGHT):
                edge = f" {3 - row} " if y == _HEIGHT // 2 else " " * _MARGIN
                bar = Text("│", FAINT)
                lines.append(Text.assemble((edge, "bold"), cells[0][y], bar, cells[1][y], bar, cells[2][y]))
            if row < 2:
                lines.append(Text(" " * _MARGIN + "┼".join(["─" * _WIDTH] * 3), FAINT))
        lines.append(Text(" " * _MARGIN + " ".join(column.center(_WIDTH) for column in "abc"), "bold"))
        return Text("\n", no_wrap=True).join(lines)

    def _draw(self, cell: Cell) -> list[Text]:
        picture = self.picture
        held, label = picture.text[INDEX[cell]], picture.labels.get(cell)
        won = picture.result is not None and any(cell in line for line in picture.result.lines)
        tag = "* line *" if won else picture.tags.get(cell, "")
        if held != ".":
            middle = [(part, COLOURS[held]) for part in _GLYPHS[held]]
        elif label:
            colour = OUTCOME_COLOURS[label["outcome"]]
            middle = [(cell, FAINT), (label["label"], colour), ("* best *" if label["best"] else "", f"bold {colour}")]
        else:
            middle = [("", ""), (cell, FAINT), ("", "")]
        pointed = picture.playable and cell == self.cursor
        ground = "on #24452e" if won else "on #353b45" if pointed else ""
        edges = ["┌┐", "  ", "  ", "  ", "└┘"] if pointed else ["  "] * _HEIGHT
        return [
            Text.assemble(edge[0], (words.center(_WIDTH - 2), style), edge[1], style=ground)
            for edge, (words, style) in zip(edges, [("", ""), *middle, (tag, "bold")], strict=True)
        ]
