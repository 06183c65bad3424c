"""The one place where a move's reasons become sentences: one or two, and never more."""

from collections.abc import Sequence

from noughts.game.board import OTHER, Line, Mark, dashed
from noughts.game.reasons import Attack, Finish, Fork, Reasons, Trap

_COUNT = {2: "two", 3: "three", 4: "four"}


def listed(items: Sequence[str], joiner: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def why(reasons: Reasons) -> str:
    if reasons.wins_by:
        main = _winning(reasons.wins_by, reasons)
    elif reasons.loses_to:
        main = _losing(reasons.loses_to, reasons)
    else:
        main = _drawing(reasons)
    if reasons.passes_up is None:
        sentences = main
    else:
        missed = f"passes up a {'faster ' if reasons.wins_by else ''}win: {_plan(reasons.passes_up, reasons.mark)}"
        sentences = [missed, f"playing {reasons.cell} " + "; ".join(main)]
    return " ".join(_sentence(each) for each in sentences)


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def listed_lines(lines: Sequence[Line], joiner: str = "and") -> str:
    return listed([dashed(line) for line in lines], joiner)


def _both(fork: Fork) -> str:
    return f"both {fork.targets[0]} and {fork.targets[1]}"


def _plan(attack: Attack, mark: Mark) -> str:
    match attack:
        case Finish(cell, lines):
            return f"{cell} completes {listed_lines(lines)}"
        case Fork(cell):
            return f"{cell} is a fork, threatening {_both(attack)}"
        case Trap(cell, None, answer, fork):
            return f"after {cell}, {OTHER[mark]} has no defence (if {answer}, then {_forks(fork, mark)})"
        case Trap(cell, _, answer, fork):
            return f"{cell} makes {OTHER[mark]} block on {answer}, and then {_forks(fork, mark)}"


def _forks(fork: Fork, mark: Mark) -> str:
    return f"{mark} forks with {fork.cell}, threatening {_both(fork)}"


def _winning(attack: Attack, reasons: Reasons) -> list[str]:
    mark, opponent = reasons.mark, OTHER[reasons.mark]
    blocks = f"blocks {dashed(reasons.blocks)} and " if reasons.blocks else ""
    match attack:
        case Finish(_, lines):
            return [f"completes {listed_lines(lines)}, and wins the game"]
        case Fork():
            return [f"{blocks}makes a fork: {mark} threatens {_both(attack)}, and {opponent} can block only one"]
        case Trap(cell, line, answer, fork) if line:
            threatens = "threatens" if cell in line else "keeps the threat on"
            return [
                f"{blocks}{threatens} {dashed(line)}, so {opponent} must block on {answer}",
                f"then {_forks(fork, mark)}",
            ]
        case Trap(_, _, answer, fork):
            return [
                f"{blocks}leaves {opponent} no defence",
                f"if {opponent} tries {answer}, {_forks(fork, mark)}",
            ]


def _tries(reasons: Reasons) -> str:
    blocks = [f"blocks {dashed(reasons.blocks)}"] if reasons.blocks else []
    return listed(blocks + ([f"threatens {dashed(reasons.threatens.line)}"] if reasons.threatens else []))


def _losing(attack: Attack, reasons: Reasons) -> list[str]:
    mark, opponent = reasons.mark, OTHER[reasons.mark]
    but = f"{_tries(reasons)}, but " if reasons.blocks or reasons.threatens else ""
    if reasons.threatens and reasons.threatens.cell == attack.cell:
        lets = f"{but}{opponent}'s block on {attack.cell}"
    else:
        lets = f"{but}lets {opponent} play {attack.cell}, which"
    match attack:
        case Finish(cell, lines):
            return [f"{but}leaves {listed_lines(lines[:1])} open, so {opponent} wins on {cell}"]
        case Fork():
            return [f"{lets} is a fork: {opponent} then threatens {_both(attack)}, and {mark} can block only one"]
        case Trap(_, line, answer, fork) if line:
            return [
                f"{lets} threatens {dashed(line)}",
                f"{mark} must block on {answer}, and then {_forks(fork, opponent)}",
            ]
        case Trap(_, _, answer, fork):
            return [f"{lets} leaves no defence", f"if {mark} tries {answer}, {_forks(fork, opponent)}"]


def _drawing(reasons: Reasons) -> list[str]:
    mark, opponent = reasons.mark, OTHER[reasons.mark]
    level = "with best play it is a draw"
    if reasons.passes_up:
        return [f"{_tries(reasons)}, but only draws" if reasons.blocks or reasons.threatens else "only draws"]
    if reasons.fills_board:
        return ["fills the last cell without making a line, so the game is a draw"]
    if reasons.threatens:
        return [f"{_tries(reasons)}, so {opponent} must block on {reasons.threatens.cell}", level]
    if reasons.blocks:
        return [f"blocks {dashed(reasons.blocks)}, where {opponent} was about to win", level]
    if reasons.stops:
        return [f"stops {opponent}'s fork on {reasons.stops.cell}, aimed at {_both(reasons.stops)}", level]
    if reasons.spoils:
        return [
            f"keeps {opponent} from ever completing {listed_lines(reasons.spoils, 'or')}",
            level,
        ]
    if len(reasons.open_lines) > 1:
        count = _COUNT[len(reasons.open_lines)]
        return [f"starts {count} lines for {mark}: {listed_lines(reasons.open_lines)}", level]
    if reasons.open_lines:
        return [f"starts one line for {mark}: {listed_lines(reasons.open_lines)}", level]
    return ["changes nothing, as every line through this cell already holds both marks", level]
