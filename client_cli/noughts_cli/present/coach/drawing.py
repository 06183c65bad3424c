"""Boards, sketches, analyses and reviews in characters, so that nothing rests on colour."""

from dataclasses import replace

from noughts.game.analysis import Analysis, Label
from noughts.game.board import CELLS, INDEX, Cell, Line, Mark, put
from noughts.game.mistakes import KINDS
from noughts.game.notation import Unreadable
from noughts.game.review import Review, Step
from noughts.game.sketches import Sketch, Spot
from noughts.game.wording import listed_lines
from noughts_cli.present.coach.starts import Start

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
    """The key to the symbols that are in use, or "" if none is."""
    parts = []
    if slants := dict.fromkeys(slant(stroke.line) for stroke in sketch.lines):
        parts.append(f"{' '.join(slants)} {'lines' if len(sketch.lines) > 1 else 'the line'}")
    if sketch.targets:
        parts.append(f"{_THREAT} {sketch.targets[0].mark}'s threat")
    if moves := [symbol for symbol, _ in spots(sketch).values() if symbol != _THREAT]:
        parts.append(f"{' '.join(moves)} to be played")
    title = "Key to the missed win" if sketch.instead else "Key"
    return f"{title}: {', '.join(parts)}" if parts else ""


def _grid(cells: list[str], width: int) -> str:
    rows = [(str(3 - row), cells[row * 3 : row * 3 + 3]) for row in range(3)] + [(" ", ["a", "b", "c"])]
    return "\n".join(f"{edge}  {' '.join(cell.center(width) for cell in row)}".rstrip() for edge, row in rows)


def board(text: str) -> str:
    return _grid(list(text), 1)


def sketched(before: str, after: str, sketch: Sketch) -> str:
    """The board before or after a move, whichever the sketch is of, with its symbols and key. "" if it has none."""
    if not (legend := key(sketch)):
        return ""
    symbols, cells, crossed = spots(sketch), [], False
    for cell, held in zip(CELLS, before if sketch.instead else after, strict=True):
        slants = {slant(stroke.line) for stroke in sketch.lines if cell in stroke.line}
        crossed |= len(slants) > 1
        side = "+" if len(slants) > 1 else "".join(slants)
        cells.append(f"{side}{symbols[cell][0] if cell in symbols else held}{side}")
    return f"{_grid(cells, 5)}\n{legend}{', + lines cross' if crossed else ''}"


def starred(label: Label) -> str:
    return label["label"] + ("*" if label["best"] else "")


def status(analysis: Analysis) -> str:
    if (result := analysis.result) and result.winner:
        return f"{result.winner} has won with {listed_lines(result.lines)}."
    return "A draw: the board is full." if result else f"{analysis.turn} to move."


def analysis(found: Analysis) -> str:
    if not found.cells:
        return f"{board(found.board)}\n\n{status(found)}"
    cells = [starred(found.cells[cell]) if held == "." else held for cell, held in zip(CELLS, found.board, strict=True)]
    reasons = [f"{cell}  {starred(label):<9}  {label['why']}" for cell, label in found.cells.items()]
    best = next(iter(found.cells))
    drawn = f"The drawing is for {best}.\n{_future(found, best)}"
    return "\n".join([_grid(cells, 10), "", f"{status(found)} The best squares have a *.", *reasons, "", drawn])


def label(found: Analysis, cell: Cell) -> str:
    if cell not in found.cells:
        raise Unreadable(f"{cell} is taken. Choose an empty square." if found.turn else status(found))
    return f"{cell}  {starred(found.cells[cell])}  {found.cells[cell]['why']}\n{_future(found, cell)}"


def _future(found: Analysis, cell: Cell) -> str:
    assert found.turn
    return sketched(found.board, found.board, with_move(cell, found.turn, found.cells[cell]["sketch"]))


def heading(step: Step) -> str:
    return f"{step.ply}. {step.mark} plays {step.cell}." + (f" {KINDS[step.kind]}." if step.kind else "")


def review(game: Review, with_sketches: bool = False) -> str:
    """A game's review: how it ended, the move that mattered, and then every move, with a board after each mistake.

    Line mode has no sketches, as a screen reader cannot use one, and each move's `why` says the same.
    """

    def in_full(step: Step) -> str:
        drawn = with_sketches and sketched(put(step.board, step.cell, "."), step.board, step.sketch)
        command = f"{Start.before(step, game).command} --bot perfect"
        return f"{_in_words(step)}\n{drawn or board(step.board)}\nTo try again from here: {command}\n"

    steps = game.moves[game.given :]
    if not steps:
        return game.summary
    opening = game.moves[game.opens_at - 1]
    every = [in_full(step) if step.mistake and step is not opening else _in_words(step) for step in steps]
    return "\n".join([game.summary, "", in_full(opening), "Every move:", *every, "", board(steps[-1].board)])


def _in_words(step: Step) -> str:
    return f"{heading(step)} {step.verdict}\n   {step.why}"
