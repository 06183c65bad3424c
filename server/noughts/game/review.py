"""A game gone through move by move. The fields are those of the `review` frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from noughts.game.analysis import Result, analyze, result_of
from noughts.game.board import OTHER, Board, Cell, Mark, replay
from noughts.game.ideas import Idea
from noughts.game.mistakes import MistakeKind, mistake_of
from noughts.game.notation import Unreadable
from noughts.game.sketches import Sketch
from noughts.game.solver import Outcome, best_cells, outlook
from noughts.game.wording import listed, listed_lines

_DRAWS = {"agreement": "The players agreed to a draw.", "round_ended": "The host ended the round, so it was a draw."}
_FORFEITS = {"resignation": "resigned", "timeout": "ran out of time", "abandoned": "abandoned the game"}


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
    kind: MistakeKind | None
    sketch: Sketch
    ideas: tuple[Idea, ...]


@dataclass(frozen=True, slots=True)
class Review:
    result: Result | None
    decisive: int | None
    first_mistake: int | None
    """The first move that allowed a forced win."""
    summary: str
    moves: tuple[Step, ...]
    given: int
    """This many moves only set the starting position up, and are not graded."""
    opens_at: int
    """The move to show first: the decisive one, or else the first mistake, or else the last."""


def review(moves: Sequence[Cell], first: Mark = "X", given: int = 0, ending: Result | None = None) -> Review:
    """`ending` is for a game that ended before its board did. Raises Impossible or Unreadable."""
    if not 0 <= given <= len(moves):
        raise Unreadable(f"{given} moves cannot be given, as the game has {len(moves)}.")
    boards = replay(moves, first)
    end, played = boards[-1], list(zip(boards, moves, strict=False))
    result = result_of(end) or (ending and _checked(ending))
    # The plies at which a game that was not lost became lost.
    slips = [
        ply
        for ply, (board, cell) in enumerate(played, 1)
        if ply > given and outlook(board) != "loss" and analyze(board).cells[cell]["outcome"] == "loss"
    ]
    decisive = slips[-1] if slips and result and result.winner and result.winner == _favourite(end) else None
    first_mistake = slips[0] if slips else None
    steps = tuple(_step(ply, *move, ply > given, first_mistake, decisive) for ply, move in enumerate(played, 1))
    opens_at = decisive or next((step.ply for step in steps if step.mistake), len(steps))
    return Review(
        result, decisive, first_mistake, _summary(end, result, steps, given, decisive), steps, given, opens_at
    )


def _checked(ending: Result) -> Result:
    if ending.reason in _DRAWS:
        return Result(None, ending.reason)
    if ending.reason not in _FORFEITS or ending.winner is None:
        raise Unreadable(
            f"A game that stops early ends by agreement, or with a winner by {listed([*_FORFEITS], 'or')}."
        )
    return Result(ending.winner, ending.reason)


def _favourite(board: Board) -> Mark | None:
    """Who has won, or can force a win."""
    if board.turn is None:
        return board.winner
    return {"win": board.turn, "draw": None, "loss": OTHER[board.turn]}[outlook(board)]


def _step(ply: int, board: Board, cell: Cell, graded: bool, first_mistake: int | None, decisive: int | None) -> Step:
    assert board.turn
    label, before, best = analyze(board).cells[cell], outlook(board), best_cells(board)
    kind = mistake_of(board, cell) if graded else None
    if not graded:
        verdict = "Part of the starting position."
    elif ply == decisive:
        verdict = f"The {'first mistake, and the move' if ply == first_mistake else 'mistake'} that decided the game."
    elif ply == first_mistake:
        verdict = "The first mistake: it allowed a forced win."
    elif kind:
        verdict = "A mistake: it gave the win away." if before == "win" else "A mistake: it allowed a forced win."
    elif before == "loss":
        verdict = "No move could save the game here."
    else:
        verdict = "A good move." if label["best"] else "Still winning, but slower."
    if graded and not label["best"] and before != "loss":
        verdict += f" Better: {listed(best, 'or')}."
    return Step(
        ply=ply,
        mark=board.turn,
        cell=cell,
        before=before,
        after=label["outcome"],
        best=best,
        why=label["why"],
        mistake=kind is not None,
        verdict=verdict,
        board=board.play(cell).text,
        kind=kind,
        sketch=label["sketch"],
        ideas=label["ideas"],
    )


def _summary(end: Board, result: Result | None, steps: Sequence[Step], given: int, decisive: int | None) -> str:
    count = sum(step.mistake for step in steps)
    mistakes = {0: "no mistakes", 1: "one mistake"}.get(count, f"{count} mistakes")
    if result is None:
        prospect = {"win": "can force a win", "draw": "can hold a draw", "loss": "loses against best play"}
        stop = f"The moves stop before the game is played out, with {mistakes}."
        return f"{stop} Next, {end.turn} {prospect[outlook(end)]}." if steps else "No moves were played."
    if result.reason == "full_board":
        return f"A draw, with {mistakes} on the way." if count else "A faultless draw: well played, both sides!"
    if result.winner is None:
        ended = _DRAWS[result.reason]
    elif result.lines:
        ended = f"{result.winner} won on {listed_lines(result.lines)}."
    else:
        ended = f"{OTHER[result.winner]} {_FORFEITS[result.reason]}, so {result.winner} won."
    if decisive:
        step = steps[decisive - 1]
        return f"{ended} The game had {mistakes}; {step.mark}'s {step.cell} (move {step.ply}) decided it."
    if len(steps) == given:
        return f"{ended} No moves were played."
    favourite = _favourite(end)
    if favourite is None:
        standing = "With best play the board was a draw"
    elif favourite == result.winner:
        standing = f"The starting position was already won for {favourite}"
    else:
        standing = f"{favourite} could have forced a win"
    return f"{ended} {standing}, and the game had {mistakes}."
