"""A game gone through move by move. The fields are those of the `review` frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from noughts.game.analysis import Result, analyze, result_of
from noughts.game.board import Board, Cell, Mark, replay
from noughts.game.solver import Outcome, best_cells, outlook
from noughts.game.wording import listed, listed_lines

_WORTH = {"loss": 0, "draw": 1, "win": 2}


@dataclass(frozen=True, slots=True)
class Step:
    ply: int
    mark: Mark
    cell: Cell
    before: Outcome
    after: Outcome
    best: tuple[Cell, ...]
    why: str
    mistake: bool
    verdict: str
    """What the move meant for the game, with the better cells if there were any."""
    board: str
    """The position after the move."""


@dataclass(frozen=True, slots=True)
class Review:
    result: Result | None
    decisive: int | None
    first_mistake: int | None
    """The first move that allowed a forced win."""
    summary: str
    moves: tuple[Step, ...]


def review(moves: Sequence[Cell], first: Mark = "X") -> Review:
    boards = replay(moves, first)
    played = list(zip(boards, moves, strict=False))
    # The plies at which a game that was not lost became lost.
    slips = [
        ply
        for ply, (board, cell) in enumerate(played, 1)
        if outlook(board) != "loss" and analyze(board).cells[cell]["outcome"] == "loss"
    ]
    decisive = slips[-1] if boards[-1].winner else None
    first_mistake = slips[0] if slips else None
    steps = tuple(_step(ply, *move, first_mistake, decisive) for ply, move in enumerate(played, 1))
    return Review(result_of(boards[-1]), decisive, first_mistake, _summary(boards[-1], steps, decisive), steps)


def _step(ply: int, board: Board, cell: Cell, first_mistake: int | None, decisive: int | None) -> Step:
    assert board.turn
    label, before, best = analyze(board).cells[cell], outlook(board), best_cells(board)
    after = label["outcome"]
    mistake = _WORTH[after] < _WORTH[before]
    if ply == decisive:
        verdict = f"The {'first mistake, and the move' if ply == first_mistake else 'mistake'} that decided the game."
    elif ply == first_mistake:
        verdict = "The first mistake: it allowed a forced win."
    elif mistake:
        verdict = "A mistake: it gave the win away." if before == "win" else "A mistake: it allowed a forced win."
    elif before == "loss":
        verdict = "No move could save the game here."
    else:
        verdict = "A good move." if label["best"] else "Still winning, but slower."
    if not label["best"] and before != "loss":
        verdict += f" Better: {listed(best, 'or')}."
    return Step(ply, board.turn, cell, before, after, best, label["why"], mistake, verdict, board.play(cell).text)


def _summary(end: Board, steps: Sequence[Step], decisive: int | None) -> str:
    if not steps:
        return "No moves were played."
    count = sum(step.mistake for step in steps)
    mistakes = {0: "no mistakes", 1: "one mistake"}.get(count, f"{count} mistakes")
    if decisive:
        step = steps[decisive - 1]
        return (
            f"{end.winner} won on {listed_lines(end.lines)}. The game had {mistakes}; "
            f"{step.mark}'s {step.cell} (move {step.ply}) decided it."
        )
    if end.turn is None:
        return f"A draw, with {mistakes} on the way." if count else "A faultless draw: well played, both sides!"
    prospect = {"win": "can force a win", "draw": "can hold a draw", "loss": "loses against best play"}
    return f"The moves stop before the game is played out, with {mistakes}. Next, {end.turn} {prospect[outlook(end)]}."
