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
from noughts.game.wording import listed_lines
from noughts.words import Words, listed, sentences, t, tn

_DRAWS = {
    "agreement": t("The players agreed to a draw."),
    "round_ended": t("The host ended the round, so it was a draw."),
}
_FORFEITS = {
    "resignation": t("{opponent} resigned, so {mark} won."),
    "timeout": t("{opponent} ran out of time, so {mark} won."),
    "abandoned": t("{opponent} left the game, so {mark} won."),
}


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
        raise Unreadable(
            tn(
                "The game cannot start after {count} move, as it has only {number}.",
                "The game cannot start after {count} moves, as it has only {number}.",
                given,
                number=len(moves),
            )
        )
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
        # Translators: {reasons} is a list of the protocol's own English words.
        wrong = t("A game that stops early ends by agreement, or with a winner by {reasons}.")
        raise Unreadable(wrong.filled(reasons=listed(_FORFEITS, "or")))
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
    verdict: Words
    if not graded:
        # Translators: this and the next few are verdicts on one move of a game.
        verdict = t("This mark was there from the start.")
    elif ply == decisive == first_mistake:
        verdict = t("This was the first mistake, and it lost the game.")
    elif ply == decisive:
        verdict = t("This mistake lost the game.")
    elif ply == first_mistake:
        verdict = t("The first mistake: now {opponent} can win for sure.", opponent=OTHER[board.turn])
    elif kind and before == "win":
        verdict = t("A mistake: {mark} could have won for sure.", mark=board.turn)
    elif kind:
        verdict = t("A mistake: now {opponent} can win for sure.", opponent=OTHER[board.turn])
    elif before == "loss":
        verdict = t("No move could save the game here.")
    elif label["best"]:
        verdict = t("A good move.")
    else:
        verdict = t("{mark} can still win, but there was a faster way.", mark=board.turn)
    if graded and not label["best"] and before != "loss":
        verdict = sentences(verdict, t("Better: {cells}.", cells=listed(best, "or")))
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


def _summary(end: Board, result: Result | None, steps: Sequence[Step], given: int, decisive: int | None) -> Words:
    count, unplayed = sum(step.mistake for step in steps), t("No moves were played.")
    some = tn("The game had one mistake.", "The game had {count} mistakes.", count)
    mistakes = some if count else t("The game had no mistakes.")
    if result is None:
        return sentences(t("The game is not finished."), mistakes, _prospect(end)) if steps else unplayed
    if result.reason == "full_board":
        return sentences(t("It was a draw."), mistakes if count else t("Nobody made a mistake. Well played!"))
    if decisive:
        step = steps[decisive - 1]
        lost = t("{mark} lost by playing {cell}, on move {number}.", mark=step.mark, cell=step.cell, number=decisive)
        return sentences(_ending(result), mistakes, lost)
    if len(steps) == given:
        return sentences(_ending(result), unplayed)
    return sentences(_ending(result), _standing(end, result), mistakes)


def _prospect(end: Board) -> Words:
    if favourite := _favourite(end):
        return t("From here, {mark} can win for sure.", mark=favourite)
    return t("If nobody makes a mistake, it will be a draw.")


def _ending(result: Result) -> Words:
    if result.winner is None:
        return _DRAWS[result.reason]
    if result.lines:
        return t("{mark} won with {lines}.", mark=result.winner, lines=listed_lines(result.lines))
    return _FORFEITS[result.reason].filled(mark=result.winner, opponent=OTHER[result.winner])


def _standing(end: Board, result: Result) -> Words:
    favourite = _favourite(end)
    if favourite is None:
        return t("Neither side could win for sure.")
    if favourite == result.winner:
        return t("{mark} could win for sure from the start.", mark=favourite)
    return t("{mark} could have won for sure.", mark=favourite)
