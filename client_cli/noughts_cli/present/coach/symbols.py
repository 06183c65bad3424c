"""The symbols by which both terminal modes draw a `Sketch`. Each is a character, so none rests on colour."""

from dataclasses import replace

from noughts.game.board import INDEX, Cell, Line, Mark
from noughts.game.sketches import Sketch, Spot

_THREAT = "!"
# By how far apart a line's cells are in reading order.
_SLANTS = {1: "-", 2: "/", 3: "|", 4: "\\"}


def with_move(cell: Cell, mark: Mark, sketch: Sketch) -> Sketch:
    """A label's sketch, for the board on which its move is still to be played."""
    return sketch if sketch.instead else replace(sketch, moves=(Spot(cell, mark), *sketch.moves))


def slant(line: Line) -> str:
    return _SLANTS[abs(INDEX[line[0]] - INDEX[line[1]])]


def spots(sketch: Sketch) -> dict[Cell, tuple[str, Mark]]:
    """The symbol on each cell that is to be played or is threatened, and whose it is."""
    # Without its colon, 2:O would be read as twenty.
    moves = {spot.cell: (f"{number}:{spot.mark}", spot.mark) for number, spot in enumerate(sketch.moves, 1)}
    return moves | {spot.cell: (_THREAT, spot.mark) for spot in sketch.targets}


def key(sketch: Sketch) -> str:
    """One line for the symbols that are in use, or "" if none is."""
    parts = []
    if slants := dict.fromkeys(slant(stroke.line) for stroke in sketch.lines):
        parts.append(f"{' '.join(slants)} {'lines' if len(sketch.lines) > 1 else 'the line'}")
    if sketch.targets:
        parts.append(f"{_THREAT} {sketch.targets[0].mark}'s threat")
    if moves := [symbol for symbol, _ in spots(sketch).values() if symbol != _THREAT]:
        parts.append(f"{' '.join(moves)} to be played")
    title = "Key to the missed win" if sketch.instead else "Key"
    return f"{title}: {', '.join(parts)}" if parts else ""
