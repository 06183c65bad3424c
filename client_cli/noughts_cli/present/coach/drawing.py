"""Boards, analyses and reviews as plain text."""

from noughts.game.analysis import Analysis, Label
from noughts.game.board import CELLS, Cell
from noughts.game.mistakes import KINDS
from noughts.game.notation import Unreadable
from noughts.game.review import Review, Step
from noughts.game.sketches import Sketch
from noughts.game.wording import listed_lines
from noughts_cli.present.coach import symbols
from noughts_cli.present.coach.starts import Start


def _grid(cells: list[str], width: int) -> str:
    rows = [(str(3 - row), cells[row * 3 : row * 3 + 3]) for row in range(3)] + [(" ", ["a", "b", "c"])]
    return "\n".join(f"{edge}  {' '.join(cell.center(width) for cell in row)}".rstrip() for edge, row in rows)


def board(text: str) -> str:
    return _grid(list(text), 1)


def sketched(before: str, after: str, sketch: Sketch) -> str:
    """The board before or after a move, whichever the sketch is of, with its symbols and key. "" if it has none."""
    if not (key := symbols.key(sketch)):
        return ""
    spots, cells, crossed = symbols.spots(sketch), [], False
    for cell, held in zip(CELLS, before if sketch.instead else after, strict=True):
        slants = {symbols.slant(stroke.line) for stroke in sketch.lines if cell in stroke.line}
        crossed |= len(slants) > 1
        side = "+" if len(slants) > 1 else "".join(slants)
        cells.append(f"{side}{spots[cell][0] if cell in spots else held}{side}")
    return f"{_grid(cells, 5)}\n{key}{', + lines cross' if crossed else ''}"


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
    return sketched(found.board, found.board, symbols.with_move(cell, found.turn, found.cells[cell]["sketch"]))


def heading(step: Step) -> str:
    return f"{step.ply}. {step.mark} plays {step.cell}." + (f" {KINDS[step.kind]}." if step.kind else "")


def review(game: Review) -> str:
    """How it ended, the move that mattered, and then every move, with the board after each other mistake too."""
    steps = game.moves[game.given :]
    if not steps:
        return game.summary
    opening = game.moves[game.opens_at - 1]
    every = [_in_full(step, game) if step.mistake and step is not opening else _in_words(step) for step in steps]
    return "\n".join([game.summary, "", _in_full(opening, game), "Every move:", *every, "", board(steps[-1].board)])


def _in_words(step: Step) -> str:
    return f"{heading(step)} {step.verdict}\n   {step.why}"


def _in_full(step: Step, game: Review) -> str:
    """A move with the bare board, as a game shows it. A screen reader cannot use a sketch, and `why` says the same."""
    command = f"{Start.before(step, game).command} --bot perfect"
    return f"{_in_words(step)}\n{board(step.board)}\nTo try again from here: {command}\n"
