"""What an explanation says, as things to draw on the board after the move. `wording` is its counterpart in words."""

from dataclasses import dataclass, replace
from typing import Literal

from noughts.game.board import OTHER, Board, Cell, Line, Mark, put
from noughts.game.reasons import Attack, Finish, Fork, Reasons, Trap, threats

Role = Literal["win", "threat", "blocked", "open"]


@dataclass(frozen=True, slots=True)
class Stroke:
    line: Line
    mark: Mark
    role: Role


@dataclass(frozen=True, slots=True)
class Spot:
    cell: Cell
    mark: Mark


@dataclass(frozen=True, slots=True)
class Sketch:
    lines: tuple[Stroke, ...] = ()
    moves: tuple[Spot, ...] = ()
    """What is played next, in order."""
    targets: tuple[Spot, ...] = ()
    """The cells on which a mark then threatens to win."""
    instead: bool = False
    """Whether the sketch shows a win that was passed up, and so is drawn on the board before the move."""

    def __add__(self, other: "Sketch") -> "Sketch":
        return Sketch(self.lines + other.lines, self.moves + other.moves, self.targets + other.targets)


def threat_sketch(text: str, mark: Mark) -> Sketch:
    """Every line that `mark` could complete at once."""
    found = threats(text, mark)
    targets = dict.fromkeys(Spot(each.cell, mark) for each in found)
    return Sketch(tuple(Stroke(each.line, mark, "threat") for each in found), (), tuple(targets))


def sketch(board: Board, reasons: Reasons) -> Sketch:
    mark, opponent, after = reasons.mark, OTHER[reasons.mark], put(board.text, reasons.cell, reasons.mark)
    # Two futures on one board would be a tangle, so it is the loss if there is one, or else the win that was missed.
    if reasons.passes_up and not reasons.loses_to:
        return replace(_plan(board.text, reasons.passes_up, mark), instead=True)
    if isinstance(reasons.wins_by, Finish):
        return strokes(reasons.wins_by.lines, mark, "win")
    block = strokes((reasons.blocks,) if reasons.blocks else (), opponent, "blocked")
    if reasons.wins_by:
        return block + _sequel(after, reasons.wins_by, mark)
    if reasons.loses_to:
        return block + _plan(after, reasons.loses_to, opponent)
    if reasons.threatens or reasons.blocks:
        return block + threat_sketch(after, mark)
    if reasons.stops:
        fork = threat_sketch(put(board.text, reasons.stops.cell, opponent), opponent)
        lines = [stroke.line for stroke in fork.lines]
        return Sketch(tuple(Stroke(line, opponent, "blocked" if reasons.cell in line else "open") for line in lines))
    if reasons.spoils:
        return strokes(reasons.spoils, opponent, "blocked")
    return strokes(reasons.open_lines, mark, "open")


def strokes(lines: tuple[Line, ...], mark: Mark, role: Role) -> Sketch:
    return Sketch(tuple(Stroke(line, mark, role) for line in lines))


def _plan(text: str, attack: Attack, mark: Mark) -> Sketch:
    """An attack whose first move is still to be played."""
    if isinstance(attack, Finish):
        return strokes(attack.lines, mark, "threat") + Sketch(targets=(Spot(attack.cell, mark),))
    return Sketch(moves=(Spot(attack.cell, mark),)) + _sequel(put(text, attack.cell, mark), attack, mark)


def _sequel(text: str, attack: Fork | Trap, mark: Mark) -> Sketch:
    """What follows an attack's first move."""
    if isinstance(attack, Fork):
        return threat_sketch(text, mark)
    forced = strokes((attack.line,) if attack.line else (), mark, "blocked")
    answer = Sketch(moves=(Spot(attack.answer, OTHER[mark]),))
    return forced + answer + _plan(put(text, attack.answer, OTHER[mark]), attack.fork, mark)
