"""The one place where a move's reasons become sentences: one or two, and never more.

Each kind of move that can occur has its sentences written out whole, so that they can be translated.
"""

from collections.abc import Iterable

from noughts.game.board import OTHER, Line, dashed
from noughts.game.reasons import Attack, Finish, Fork, Reasons, Trap
from noughts.words import Message, Words, listed, sentences, t

# By what the move does and what comes of it. The move is the subject of each, and is not named.
_UNNAMED = {
    # Translators: this and those like it explain one move, which is their unspoken subject: "[This move] completes".
    "line": t("Completes {lines}, and wins the game."),
    "fork": t("Makes a fork: {mark} threatens both {target} and {other_target}, and {opponent} can block only one."),
    "blocks, fork": t(
        "Blocks {blocked_line} and makes a fork: {mark} threatens both {target} and {other_target}, "
        "and {opponent} can block only one."
    ),
    "threatens, trap": t(
        "Threatens {line}, so {opponent} must block on {answer}. "
        "Then {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "blocks, threatens, trap": t(
        "Blocks {blocked_line} and threatens {line}, so {opponent} must block on {answer}. "
        "Then {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "blocks, quiet trap": t(
        "Blocks {blocked_line} and leaves {opponent} no defence. "
        "If {opponent} tries {answer}, {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    # Translators: "open" is unblocked: the opponent has two marks on that line.
    "loses to line": t("Leaves {line} open, so {opponent} wins on {reply}."),
    "blocks, loses to line": t("Blocks {blocked_line}, but leaves {line} open, so {opponent} wins on {reply}."),
    "threatens, loses to line": t(
        "Threatens {threatened_line}, but leaves {line} open, so {opponent} wins on {reply}."
    ),
    "blocks, threatens, loses to line": t(
        "Blocks {blocked_line} and threatens {threatened_line}, but leaves {line} open, so {opponent} wins on {reply}."
    ),
    "loses to fork": t(
        "Lets {opponent} play {reply}, which is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "blocks, loses to fork": t(
        "Blocks {blocked_line}, but lets {opponent} play {reply}, which is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "threatens, loses to fork": t(
        "Threatens {threatened_line}, but {opponent}'s block on {reply} is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "blocks, threatens, loses to fork": t(
        "Blocks {blocked_line} and threatens {threatened_line}, but {opponent}'s block on {reply} is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "loses to trap": t(
        "Lets {opponent} play {reply}, which threatens {line}. {mark} must block on {answer}, "
        "and then {opponent} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "threatens, loses to trap": t(
        "Threatens {threatened_line}, but {opponent}'s block on {reply} threatens {line}. {mark} must block on "
        "{answer}, and then {opponent} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "threatens, loses to quiet trap": t(
        "Threatens {threatened_line}, but {opponent}'s block on {reply} leaves no defence. "
        "If {mark} tries {answer}, {opponent} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
}
# The same in one sentence that names the move, for when there is a better one.
_NAMED = {
    "fork": t(
        "Playing {cell} makes a fork: {mark} threatens both {target} and {other_target}, "
        "and {opponent} can block only one."
    ),
    "blocks, fork": t(
        "Playing {cell} blocks {blocked_line} and makes a fork: {mark} threatens both {target} and {other_target}, "
        "and {opponent} can block only one."
    ),
    "threatens, trap": t(
        "Playing {cell} threatens {line}, so {opponent} must block on {answer}; "
        "then {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "trap": t(
        "Playing {cell} keeps the threat on {line}, so {opponent} must block on {answer}; "
        "then {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "quiet trap": t(
        "Playing {cell} leaves {opponent} no defence; "
        "if {opponent} tries {answer}, {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    # Translators: "draws" is "leads to a drawn game", where a win was possible.
    "draw": t("Playing {cell} only draws."),
    "blocks, draw": t("Playing {cell} blocks {blocked_line}, but only draws."),
    "threatens, draw": t("Playing {cell} threatens {threatened_line}, but only draws."),
    "blocks, threatens, draw": t(
        "Playing {cell} blocks {blocked_line} and threatens {threatened_line}, but only draws."
    ),
    "loses to line": t("Playing {cell} leaves {line} open, so {opponent} wins on {reply}."),
    "blocks, loses to line": t(
        "Playing {cell} blocks {blocked_line}, but leaves {line} open, so {opponent} wins on {reply}."
    ),
    "threatens, loses to line": t(
        "Playing {cell} threatens {threatened_line}, but leaves {line} open, so {opponent} wins on {reply}."
    ),
    "blocks, threatens, loses to line": t(
        "Playing {cell} blocks {blocked_line} and threatens {threatened_line}, "
        "but leaves {line} open, so {opponent} wins on {reply}."
    ),
    "loses to fork": t(
        "Playing {cell} lets {opponent} play {reply}, which is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "blocks, loses to fork": t(
        "Playing {cell} blocks {blocked_line}, but lets {opponent} play {reply}, which is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "threatens, loses to fork": t(
        "Playing {cell} threatens {threatened_line}, but {opponent}'s block on {reply} is a fork: "
        "{opponent} then threatens both {target} and {other_target}, and {mark} can block only one."
    ),
    "loses to trap": t(
        "Playing {cell} lets {opponent} play {reply}, which threatens {line}; {mark} must block on {answer}, "
        "and then {opponent} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "threatens, loses to trap": t(
        "Playing {cell} threatens {threatened_line}, but {opponent}'s block on {reply} threatens {line}; {mark} must "
        "block on {answer}, and then {opponent} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "threatens, loses to quiet trap": t(
        "Playing {cell} threatens {threatened_line}, but {opponent}'s block on {reply} leaves no defence; "
        "if {mark} tries {answer}, {opponent} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
}
_PASSES_UP = {
    # Translators: the move is the unspoken subject, and {better} is the cell that it should have been.
    "line": t("Passes up a win: {better} completes {lines}."),
    "fork": t("Passes up a win: {better} is a fork, threatening both {target} and {other_target}."),
    "trap": t(
        "Passes up a win: {better} makes {opponent} block on {answer}, "
        "and then {mark} forks with {fork_cell}, threatening both {target} and {other_target}."
    ),
    "quiet trap": t(
        "Passes up a win: after {better}, {opponent} has no defence "
        "(if {answer}, then {mark} forks with {fork_cell}, threatening both {target} and {other_target})."
    ),
}
_PASSES_UP_FASTER = {
    "line": t("Passes up a faster win: {better} completes {lines}."),
    "fork": t("Passes up a faster win: {better} is a fork, threatening both {target} and {other_target}."),
}
_STARTS = (
    # Translators: it puts a first mark on a line that can still be completed.
    t("Starts one line for {mark}: {lines}."),
    t("Starts two lines for {mark}: {lines}."),
    t("Starts three lines for {mark}: {lines}."),
    t("Starts four lines for {mark}: {lines}."),
)


def listed_lines(lines: Iterable[Line]) -> Words:
    return listed(map(dashed, lines))


def why(reasons: Reasons) -> Words:
    if reasons.passes_up:
        return why_not(reasons)
    if reasons.wins_by or reasons.loses_to:
        return _outcome(_UNNAMED, reasons)
    if reasons.fills_board:
        return t("Fills the last cell without making a line, so the game is a draw.")
    return sentences(_drawing(reasons), t("With best play it is a draw."))


def why_not(reasons: Reasons) -> Words:
    """Of a move that passes up a win, or loses a game that was not lost. It names the move."""
    outcome, better = _outcome(_NAMED, reasons), reasons.passes_up
    if better is None:
        return outcome
    missed = (_PASSES_UP_FASTER if reasons.wins_by else _PASSES_UP)[_kind(better)]
    return sentences(missed.filled(**_blanks(reasons), **_plan(better), better=better.cell), outcome)


def _outcome(table: dict[str, Message], reasons: Reasons) -> Message:
    attack = reasons.wins_by or reasons.loses_to
    end = "draw" if attack is None else _kind(attack) if reasons.wins_by else f"loses to {_kind(attack)}"
    # A line ends the game, whatever else it does, and a fork is its own two threats.
    blocks = "blocks, " if reasons.blocks and end != "line" else ""
    threatens = "threatens, " if reasons.threatens and end not in ("line", "fork") else ""
    return table[blocks + threatens + end].filled(**_blanks(reasons), **(_plan(attack) if attack else {}))


def _drawing(reasons: Reasons) -> Message:
    blanks = _blanks(reasons)
    if reasons.threatens:
        both = t("Blocks {blocked_line} and threatens {threatened_line}, so {opponent} must block on {answer}.")
        message = both if reasons.blocks else t("Threatens {threatened_line}, so {opponent} must block on {answer}.")
        return message.filled(**blanks, answer=reasons.threatens.cell)
    if reasons.blocks:
        return t("Blocks {blocked_line}, where {opponent} was about to win.").filled(**blanks)
    if reasons.stops:
        message = t("Stops {opponent}'s fork on {fork_cell}, aimed at both {target} and {other_target}.")
        return message.filled(**blanks, **_plan(reasons.stops))
    if reasons.spoils:
        lines = listed(map(dashed, reasons.spoils), "or")
        return t("Keeps {opponent} from ever completing {lines}.").filled(**blanks, lines=lines)
    return _STARTS[len(reasons.open_lines) - 1].filled(**blanks, lines=listed_lines(reasons.open_lines))


def _kind(attack: Attack) -> str:
    if isinstance(attack, Trap):
        return "trap" if attack.line else "quiet trap"
    return "fork" if isinstance(attack, Fork) else "line"


def _blanks(reasons: Reasons) -> dict[str, str | None]:
    return {
        "mark": reasons.mark,
        "opponent": OTHER[reasons.mark],
        "cell": reasons.cell,
        "blocked_line": dashed(reasons.blocks) if reasons.blocks else None,
        "threatened_line": dashed(reasons.threatens.line) if reasons.threatens else None,
    }


def _plan(attack: Attack) -> dict[str, str | None]:
    match attack:
        case Finish(cell, lines):
            return {"reply": cell, "lines": listed_lines(lines), "line": dashed(lines[0])}
        case Fork(cell, targets):
            return {"reply": cell, "fork_cell": cell, "target": targets[0], "other_target": targets[1]}
        case Trap(cell, line, answer, fork):
            return _plan(fork) | {"reply": cell, "line": line and dashed(line), "answer": answer}
