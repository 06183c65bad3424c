"""The large board at any size, and the widget on which it is played. What colour shows is also written or drawn."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

from rich.text import Text
from textual import events
from textual.widget import Widget

from noughts.game.analysis import Label, Result
from noughts.game.board import CELLS, EMPTY, INDEX, Cell, Line, Mark
from noughts.game.sketches import Sketch
from noughts_cli.present.coach import drawing

COLOURS = {"X": "#6cb6ff", "O": "#ffab70"}
OUTCOME_COLOURS = {"win": "#7ee787", "draw": "#e6e4df", "loss": "#ff8e8e"}
FAINT, QR_STYLE = "#8b929c", "#ffffff on #000000"

_STEPS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}
_MARGIN, _GAP = 3, 2
_SMALL_GLYPHS = {"X": ["▀▄ ▄▀", "  █  ", "▄▀ ▀▄"], "O": ["▄▀▀▀▄", "█   █", "▀▄▄▄▀"]}
# For each slant, its character and its step across and down.
_STROKES = {"-": ("━", 1, 0), "|": ("┃", 0, 1), "\\": ("╲", 2, 1), "/": ("╱", -2, 1)}  # noqa: RUF001


@dataclass(frozen=True)
class Picture:
    text: str = EMPTY
    tags: Mapping[Cell, str] = field(default_factory=dict)
    """A word under a cell, such as "last"."""
    result: Result | None = None
    labels: Mapping[Cell, Label] = field(default_factory=dict)
    playable: bool = False
    sketch: Sketch = field(default_factory=Sketch)
    viewer: Mark | None = None
    """The side for which the result is a win or a loss."""
    qr_code: Sequence[str] = ()
    """Rows that are drawn in the board's place, if they fit."""


@dataclass(frozen=True, slots=True)
class Scale:
    """A cell is `rows` high, which is odd so that it has a middle, and looks square."""

    rows: int = 5

    @classmethod
    def within(cls, width: int, height: int) -> "Scale":
        larger = (cls(rows) for rows in range(15, 5, -2))
        return next((each for each in larger if each.width <= width and each.height <= height), cls())

    @property
    def columns(self) -> int:
        return 2 * self.rows + 1

    @property
    def width(self) -> int:
        return _MARGIN + 3 * self.columns + 2

    @property
    def height(self) -> int:
        return 3 * self.rows + 3

    def middle(self, cell: Cell) -> tuple[int, int]:
        row, column = divmod(INDEX[cell], 3)
        return _MARGIN + column * (self.columns + 1) + self.columns // 2, row * (self.rows + 1) + self.rows // 2

    def cell_at(self, x: int, y: int) -> Cell | None:
        (column, across), (row, down) = divmod(x - _MARGIN, self.columns + 1), divmod(y, self.rows + 1)
        inside = 0 <= column < 3 and 0 <= row < 3 and across < self.columns and down < self.rows
        return CELLS[row * 3 + column] if inside else None


class _Canvas:
    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self._rows = [[(" ", "")] * scale.width for _ in range(scale.height)]

    def write(self, x: int, y: int, text: str, style: str) -> None:
        """Writes text that is centred on x."""
        for at, character in enumerate(text, x - len(text) // 2):
            self._rows[y][at] = character, style

    def clear_around(self, x: int, y: int, words: str) -> None:
        """A drawn line stops short of words, so that it is not read as part of them."""
        self.write(x, y, " " * min(len(words.strip()) // 2 * 2 + 1 + 2 * _GAP, self._scale.columns), "")

    def text(self, grounds: Mapping[Cell | None, str]) -> Text:
        rows = []
        for y, row in enumerate(self._rows):
            styled = [
                (character, f"{grounds.get(self._scale.cell_at(x, y), '')} {style}".strip())
                for x, (character, style) in enumerate(row)
            ]
            runs = groupby(styled, key=lambda each: each[1])
            rows.append(Text.assemble(*(("".join(each[0] for each in run), style) for style, run in runs)))
        return Text("\n", no_wrap=True).join(rows)


def draw(picture: Picture, scale: Scale, cursor: Cell) -> Text:
    canvas, result = _Canvas(scale), picture.result
    grounds: dict[Cell | None, str] = {}
    if (rows := picture.qr_code) and len(rows) <= scale.height and len(rows[0]) <= scale.width:
        for y, row in enumerate(rows, (scale.height - len(rows)) // 2):
            canvas.write(scale.width // 2, y, row, QR_STYLE)
        return canvas.text(grounds)
    _grid(canvas, scale)
    for stroke in picture.sketch.lines:
        _stroke(canvas, scale, stroke.line, COLOURS[stroke.mark])
    if result:
        for line in result.lines:
            _stroke(canvas, scale, line, "bold")
            grounds |= dict.fromkeys(line, "on #24452e" if picture.viewer in (None, result.winner) else "on #4a2a2e")
    for cell in CELLS:
        _contents(canvas, scale, picture, cell, "* line *" if cell in grounds else picture.tags.get(cell, ""))
    if picture.playable:
        grounds.setdefault(cursor, "on #353b45")
        _corners(canvas, scale, cursor)
    return canvas.text(grounds)


def _grid(canvas: _Canvas, scale: Scale) -> None:
    centre = scale.middle("b2")[0]
    for y in range(scale.height - 1):
        bar, fill = "┼─" if y % (scale.rows + 1) == scale.rows else "│ "
        canvas.write(centre, y, bar.join([fill * scale.columns] * 3), FAINT)
    for cell in ("a1", "b2", "c3"):
        x, y = scale.middle(cell)
        canvas.write(x, scale.height - 1, cell[0], "bold")
        canvas.write(1, y, cell[1], "bold")


def _stroke(canvas: _Canvas, scale: Scale, line: Line, style: str) -> None:
    character, across, down = _STROKES[drawing.slant(line)]
    x, y = scale.middle(line[1])
    reach = scale.rows + scale.rows // 2 if down else scale.columns + scale.columns // 2
    for step in range(-reach, reach + 1):
        canvas.write(x + step * across, y + step * down, character, style)


def _corners(canvas: _Canvas, scale: Scale, cell: Cell) -> None:
    x, y = scale.middle(cell)
    for corner, across, down in (("┌", -1, -1), ("┐", 1, -1), ("└", -1, 1), ("┘", 1, 1)):
        canvas.write(x + across * (scale.columns // 2), y + down * (scale.rows // 2), corner, "")


def _contents(canvas: _Canvas, scale: Scale, picture: Picture, cell: Cell, tag: str) -> None:
    x, y = scale.middle(cell)
    held, label, spot = picture.text[INDEX[cell]], picture.labels.get(cell), drawing.spots(picture.sketch).get(cell)
    rows = [(f" {cell} ", FAINT)]
    if held != ".":
        is_drawn = picture.result is not None and picture.result.winner is None
        rows = [(part, FAINT if is_drawn else COLOURS[held]) for part in _glyph(held, scale.rows)]
    elif label:
        colour = OUTCOME_COLOURS[label["outcome"]]
        rows += [(f" {label['label']} ", colour), ("* best *" if label["best"] else "", f"bold {colour}")]
    top = y - len(rows) // 2
    if label and held == ".":
        for at, (words, _) in enumerate(rows, top):
            canvas.clear_around(x, at, words)
    if tag:
        canvas.clear_around(x, y + scale.rows // 2, tag)
    for at, (words, style) in enumerate(rows, top):
        canvas.write(x, at, words, style)
    if spot:
        symbol, mark = spot
        canvas.write(x, top - 1, f" {symbol} ", f"bold #1b1d21 on {COLOURS[mark]}")
    canvas.write(x, y + scale.rows // 2, tag, "bold")


@cache
def _glyph(mark: str, cell_rows: int) -> list[str]:
    """A mark's rows at a size. A character is two square dots, one above the other."""
    if cell_rows == 5:
        return _SMALL_GLYPHS[mark]
    radius = max(5, cell_rows - 4)

    def is_inked(x: int, y: float) -> bool:
        return abs(abs(x) - abs(y)) < 1 if mark == "X" else radius - 1.6 < math.hypot(x, y) < radius + 0.2

    return [
        "".join(" ▀▄█"[is_inked(x, y + 0.5) + 2 * is_inked(x, y + 1.5)] for x in range(-radius, radius + 1))
        for y in range(-radius, radius, 2)
    ]


class BoardView(Widget):
    """The board, played by mouse, arrows or typed cell. The screen passes keys on, to keep the order of typing."""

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
        """Handles a key, and gives whether it was one of the board's."""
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
