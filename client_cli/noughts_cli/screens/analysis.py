"""The analysis board."""

from rich.text import Text

from noughts.game.analysis import analyze
from noughts.game.board import EMPTY, INDEX, OTHER, Cell, Impossible, Mark, board_of, next_mark, put
from noughts.game.sketches import Sketch
from noughts_cli.present.coach import drawing, symbols
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.picture import OUTCOME_COLOURS, Picture


class AnalysisScreen(Page):
    def __init__(self, first: Mark) -> None:
        super().__init__()
        self._history: list[tuple[str, Mark]] = [(EMPTY, first)]
        self._over = False
        # None while the board cannot happen, or its game is over.
        self._start: Start | None = None

    def choose(self, cell: Cell) -> None:
        text, first = self._history[-1]
        if text[INDEX[cell]] != ".":
            self._history.append((put(text, cell, "."), first))
        elif not self._over:
            self._history.append((put(text, cell, next_mark(text, first)), first))
        self.redraw()

    def keys(self) -> Keys:
        history = self._history
        text, first = history[-1]
        playing: Keys = {}
        if start := self._start:
            playing["p"] = ("Perfect", lambda: self.app.exit(NextGame(start, "perfect")))
            playing["e"] = ("Easy", lambda: self.app.exit(NextGame(start, "easy")))
            playing["f"] = ("a friend", lambda: self.app.exit(NextGame(start, None)))
        return {
            **playing,
            "u": ("undo", lambda: len(history) > 1 and history.pop()),
            "r": ("reset", lambda: history.append((EMPTY, first))),
            "s": (f"let {OTHER[first]} start", lambda: history.append((text, OTHER[first]))),
            "q": ("quit", self.app.exit),
        }

    def redraw(self) -> None:
        text, first = self._history[-1]
        panel: list[Text | str]
        try:
            analysis = analyze(board_of(text, first))
        except Impossible as error:
            self._over, self._start = False, None
            self.board.show(Picture(text))
            panel = [Text("This board cannot happen.", "bold #ff8e8e"), "", str(error)]
            notice = f"Carry on: take a mark off, undo, or place {next_mark(text, first)}."
        else:
            self._over = analysis.result is not None
            self._start = None if self._over else Start.at(board_of(text, first))
            panel = [Text(drawing.standing(analysis), "bold")]
            for cell, label in analysis.cells.items():
                pointer = "▶" if cell == self.board.cursor else " "
                panel.append(Text(f"{pointer} {cell}  {drawing.starred(label)}", OUTCOME_COLOURS[label["outcome"]]))
            notice, sketch = "Point at a square to see why. Choose a mark to take it off.", Sketch()
            if analysis.turn:
                cell = self.board.cursor if self.board.cursor in analysis.cells else next(iter(analysis.cells))
                panel += ["", f"{cell}: {analysis.cells[cell]['why']}"]
                sketch = symbols.with_move(cell, analysis.turn, analysis.cells[cell]["sketch"])
                notice += f"\nTo play {analysis.turn} from here, choose your opponent:"
            self.board.show(Picture(text, result=analysis.result, labels=analysis.cells, sketch=sketch))
        self.fill(f"analysis · {first} starts", panel, notice)
