"""A move's reasons in words: what it does, what comes of it, and any win that it misses.

Each sentence is short, names its subject and is written whole, so that it can be translated.
"""

from collections.abc import Iterable, Iterator

from noughts.game.board import OTHER, Line, Mark, dashed
from noughts.game.reasons import Attack, Finish, Fork, Reasons, Trap
from noughts.words import Message, Words, listed, sentences, t


def listed_lines(lines: Iterable[Line]) -> Words:
    return listed(map(dashed, lines))


def why(reasons: Reasons) -> Words:
    if reasons.wins_by:
        told = [*_winning(reasons, reasons.wins_by)]
    elif reasons.loses_to:
        told = [*_losing(reasons, reasons.loses_to)]
    else:
        told = [*_drawing(reasons)]
    if missed := reasons.passes_up:
        told.append(instead(reasons.mark, missed))
        if isinstance(missed, Trap) and not reasons.loses_to:
            told += _after_trap(reasons.mark, missed)
    return sentences(*told)


def instead(mark: Mark, attack: Attack) -> Message:
    """The first move of a win that was missed."""
    if isinstance(attack, Finish):
        sentence = t("Instead, {mark} can play {cell} and win with three in a row: {lines}.")
    elif isinstance(attack, Fork):
        sentence = t(
            "Instead, {mark} can play {cell} and make a fork: two ways to win, on {target} and {other_target}."
        )
    else:
        sentence = t("Instead, {mark} can play {cell} and set a trap that wins for sure.")
    return _about(mark, attack, sentence)


def _does(reasons: Reasons) -> Iterator[Message]:
    blocked, threat = reasons.blocks, reasons.threatens
    if blocked and threat:
        both = t("This move blocks {blocked_line} and threatens to complete {line}.")
        yield both.filled(blocked_line=dashed(blocked), line=dashed(threat.line))
    elif blocked:
        yield t("This move blocks {line}.", line=dashed(blocked))
    elif threat:
        yield t("This move threatens to complete {line}.", line=dashed(threat.line))


def _winning(reasons: Reasons, attack: Attack) -> Iterator[Message]:
    if isinstance(attack, Finish):
        yield t("This move completes {lines} and wins.", lines=listed_lines(attack.lines))
    elif isinstance(attack, Trap):
        yield from _does(reasons)
        yield from _after_trap(reasons.mark, attack)
    else:
        both = t("This move blocks {blocked_line} and makes a fork: two ways to win, on {target} and {other_target}.")
        fork = t("This move makes a fork: two ways to win, on {target} and {other_target}.")
        yield _about(reasons.mark, attack, both if reasons.blocks else fork, blocked_line=dashed(reasons.blocks or ()))
    if reasons.passes_up:
        yield t("But there is a faster way to win.")


def _losing(reasons: Reasons, attack: Attack) -> Iterator[Message]:
    """The sentences' {mark} is the one who punishes the move."""
    winner, opening = OTHER[reasons.mark], [*_does(reasons)]
    if isinstance(attack, Finish) and opening:
        # Translators: "it" is the move. A line is "open" if nobody has blocked it.
        reply = t("But it leaves {line} open, so {mark} wins on {cell}.")
    elif isinstance(attack, Finish):
        reply = t("This move leaves {line} open, so {mark} wins on {cell}.")
    elif isinstance(attack, Fork) and reasons.threatens:
        reply = t("But {mark} blocks on {cell} and makes a fork: two ways to win, on {target} and {other_target}.")
    elif isinstance(attack, Fork):
        reply = t("Now {mark} can play {cell} and make a fork: two ways to win, on {target} and {other_target}.")
    elif reasons.threatens:
        reply = t("But {mark} blocks on {cell} and sets a trap.")
    else:
        reply = t("Now {mark} can play {cell} and set a trap.")
    yield from (*opening, _about(winner, attack, reply))
    if isinstance(attack, Trap):
        yield from _after_trap(winner, attack)


def _after_trap(mark: Mark, trap: Trap) -> Iterator[Message]:
    forced, hopeless = t("{mark} has to block on {cell}."), t("{mark} has no safe move, and might try {cell}.")
    yield (forced if trap.line else hopeless).filled(mark=OTHER[mark], cell=trap.answer)
    fork = t("Then {mark} plays {cell} and makes a fork: two ways to win, on {target} and {other_target}.")
    yield _about(mark, trap.fork, fork)


def _drawing(reasons: Reasons) -> Iterator[Message]:
    opponent = OTHER[reasons.mark]
    if reasons.fills_board:
        yield t("This move fills the board with no three in a row, so it is a draw.")
        return
    if reasons.passes_up:
        yield from (*_does(reasons), t("Now {mark} can no longer win for sure.", mark=reasons.mark))
        return
    if reasons.blocks or reasons.threatens:
        yield from _does(reasons)
    elif reasons.stops:
        stops = t("This move stops {mark}'s fork on {cell}, which would threaten {target} and {other_target}.")
        yield _about(opponent, reasons.stops, stops)
    elif reasons.spoils:
        lines = listed(map(dashed, reasons.spoils), "or")
        yield t("This move stops {mark} from completing {lines}.", mark=opponent, lines=lines)
    else:
        # Translators: it puts a first mark on lines that can still be completed.
        yield t("This move gives {mark} a start on {lines}.", mark=reasons.mark, lines=listed_lines(reasons.open_lines))
    yield t("If nobody makes a mistake, it will be a draw.")


def _about(mark: Mark, attack: Attack, sentence: Message, **blanks: str) -> Message:
    if isinstance(attack, Finish):
        blanks |= {"lines": listed_lines(attack.lines), "line": dashed(attack.lines[0])}
    elif isinstance(attack, Fork):
        blanks |= {"target": attack.targets[0], "other_target": attack.targets[1]}
    return sentence.filled(mark=mark, cell=attack.cell, **blanks)
