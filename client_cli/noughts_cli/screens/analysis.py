"""The analysis board."""

from contextlib import suppress
from functools import partial

from rich.text import Text

from noughts.game.analysis import analyze
from noughts.game.board import EMPTY, INDEX, OTHER, Cell, Impossible, Mark, board_of, next_mark, put
from noughts.game.sketches import Sketch
from noughts_cli.present.coach import drawing
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.screens.page import Key, Page
from noughts_cli.screens.picture import OUTCOME_COLOURS, Picture

_OPPONENTS = {"p": ("Perfect", "perfect"), "e": ("Easy", "easy"), "f": ("a friend", None)}


class AnalysisScreen(Page):
    def __init__(self, first: Mark) -> None:
        super().__init__()
        self._history: list[tuple[str, Mark]] = [(EMPTY, first)]

    def choose(self, cell: Cell) -> None:
        text, first = self._history[-1]
        if text[INDEX[cell]] != ".":
            self._history.append((put(text, cell, "."), first))
        elif not self.board.picture.result:
            self._history.append((put(text, cell, next_mark(text, first)), first))
        self.redraw()

    def keys(self) -> dict[str, Key]:
        history, keys = self._history, {}
        text, first = history[-1]
        with suppress(Impossible):
            if (board := board_of(text, first)).turn:
                for key, (label, bot) in _OPPONENTS.items():
                    keys[key] = Key(label, partial(self.app.exit, NextGame(Start.at(board), bot)))
        keys["u"] = Key("undo", lambda: len(history) > 1 and history.pop())
        keys["r"] = Key("reset", lambda: history.append((EMPTY, first)))
        keys["s"] = Key(f"let {OTHER[first]} start", lambda: history.append((text, OTHER[first])))
        return {**keys, "q": Key("quit", self.app.exit)}

    def redraw(self) -> None:
        text, first = self._history[-1]
        panel: list[Text | str]
        try:
            analysis = analyze(board_of(text, first))
        except Impossible as error:
            self.board.show(Picture(text, playable=True))
            panel = [Text("This board cannot happen.", "bold #ff8e8e"), "", str(error)]
            notice = f"Carry on: take a mark off, undo, or place {next_mark(text, first)}."
        else:
            panel = [Text(drawing.status(analysis), "bold")]
            for cell, label in analysis.cells.items():
                pointer = "▶" if cell == self.board.cursor else " "
                panel.append(Text(f"{pointer} {cell}  {drawing.starred(label)}", OUTCOME_COLOURS[label["outcome"]]))
            notice, sketch = "Point at a square to see why. Choose a mark to take it off.", Sketch()
            if analysis.turn:
                cell = self.board.cursor if self.board.cursor in analysis.cells else next(iter(analysis.cells))
                panel += ["", f"{cell}: {analysis.cells[cell]['why']}"]
                sketch = drawing.with_move(cell, analysis.turn, analysis.cells[cell]["sketch"])
                notice += f"\nTo play {analysis.turn} from here, choose your opponent:"
            self.board.show(Picture(text, {}, analysis.result, analysis.cells, playable=True, sketch=sketch))
        self.fill(f"analysis · {first} starts", panel, notice)
