"""A move explained for a child: one short sentence at a time, each with the board that it is about.

Every sentence is written whole, with named blanks, so that it can be translated.
"""

from dataclasses import dataclass, replace
from functools import cache

from noughts.game.board import OTHER, Board, Cell
from noughts.game.mistakes import mistake_of
from noughts.game.reasons import best_attack, forks, threats, winning_cells
from noughts.game.sketches import Sketch, strokes, threat_sketch
from noughts.game.solver import best_cells, outlook, solve
from noughts.game.wording import instead, listed_lines
from noughts.words import Message, sentences, t


@dataclass(frozen=True, slots=True)
class Idea:
    text: str
    board: str
    cell: Cell
    """The move that has just been made on `board`."""
    sketch: Sketch
    """A drawing that is true of `board` as it is, so it has no moves to come."""


def ideas(board: Board, cell: Cell) -> tuple[Idea, ...]:
    """What a legal move does, then any moves to come, then what to play instead if there is better.

    Only one future is played out. For a move that loses it is the loss, and never the win that was missed.
    """
    value, move = solve(board)[cell], _move(board, cell)
    if value.best or outlook(board) == "loss":
        return move, *_moves_to_come(board.play(cell))
    better = _instead(board)
    if value.outcome != "loss":
        return move, better, *_moves_to_come(board.play(better.cell))
    # A missed line is named in the first idea.
    return move, *_moves_to_come(board.play(cell)), *([] if board.play(better.cell).winner else [better])


def _moves_to_come(board: Board) -> tuple[Idea, ...]:
    """A forced win, played out to its line. A draw has nothing to show."""
    if board.turn is None or outlook(board) == "draw":
        return ()
    if outlook(board) == "win":
        cell = best_attack(board).cell
    else:
        cell = (winning_cells(board.text, OTHER[board.turn]) or best_cells(board))[0]
    return _move(board, cell), *_moves_to_come(board.play(cell))


@cache
def _move(board: Board, cell: Cell) -> Idea:
    assert board.turn
    mark, value, after = board.turn, solve(board)[cell], board.play(cell).text
    danger = threat_sketch(after, OTHER[mark])
    if value.outcome != "loss" and value.best:
        sentence = _winning(board, cell) if value.outcome == "win" else _drawing(board, cell)
        return _idea(sentence, board, cell, threat_sketch(after, mark))
    if value.outcome == "loss" and mistake_of(board, cell) not in ("missed_win", "missed_fork"):
        return _idea(_losing(board, cell), board, cell, danger)
    missed = _idea(_missing(board, cell), board, cell, threat_sketch(board.text, mark))
    if value.outcome != "loss":
        return missed
    now = t("Now {opponent} can win on {target}.") if danger.targets else t("Now {opponent} can win for sure.")
    text = sentences(missed.text, _idea(now, board, cell, danger).text)
    return replace(missed, text=text, sketch=missed.sketch + danger)


def _missing(board: Board, cell: Cell) -> Message:
    assert board.turn
    if winning_cells(board.text, board.turn):
        # Translators: these tell a child of one move at a time, while the board shows it. Keep them short and plain.
        return t("{mark} plays {cell}, but could have won right away on {target}.")
    if solve(board)[cell].outcome == "win":
        return t("{mark} plays {cell} and can still win, but there is a faster way.")
    return t("{mark} plays {cell} and misses a way to win.")


def _winning(board: Board, cell: Cell) -> Message:
    assert board.turn
    after = board.play(cell)
    if after.winner:
        return t("{mark} plays {cell} and wins with three in a row: {lines}.")
    return (
        # Translators: a trap is a move that leads to a fork, whatever the opponent does.
        t("{mark} plays {cell} and sets a trap: {opponent} has no safe move."),
        t("{mark} plays {cell} and sets a trap by threatening to win on {target}."),
        t("{mark} plays {cell} and makes a fork: two ways to win, on {target} and {other_target}."),
    )[len(winning_cells(after.text, board.turn))]


def _losing(board: Board, cell: Cell) -> Message:
    assert board.turn
    moves_left, blocks = solve(board)[cell].moves, cell in winning_cells(board.text, OTHER[board.turn])
    if outlook(board) != "loss":
        if moves_left == 1:
            return t("{mark} plays {cell} and does not block, so {opponent} can win on {target}.")
        if moves_left == 2:
            return t("{mark} plays {cell}, which lets {opponent} make a fork: two ways to win.")
        return t("{mark} plays {cell}, and now {opponent} can win for sure with a fork.")
    if moves_left == 1:
        if blocks:
            return t("{mark} blocks on {cell}, but {opponent} can still win on {target}.")
        return t("{mark} plays {cell}, but {opponent} can still win on {target}.")
    if blocks:
        return t("{mark} has to block on {cell}, but cannot save the game.")
    return t("{mark} tries {cell}, but cannot save the game.")


def _drawing(board: Board, cell: Cell) -> Message:
    assert board.turn
    after, opponent = board.play(cell), OTHER[board.turn]
    threatens = bool(winning_cells(after.text, board.turn))
    if after.turn is None:
        return t("{mark} plays {cell}, the last square, and it is a draw.")
    if cell in winning_cells(board.text, opponent):
        if threatens:
            return t("{mark} blocks on {cell} and threatens to win on {target}.")
        return t("{mark} blocks on {cell}, where {opponent} was about to win.")
    if forks(board, opponent):
        if threatens:
            return t("{mark} plays {cell}, so {opponent} has to block on {target} and cannot make a fork yet.")
        return t("{mark} plays {cell}, which stops {opponent} from making a fork.")
    if threatens:
        return t("{mark} plays {cell} and threatens to win on {target}.")
    return t("{mark} plays {cell}, which is a safe move.")


@cache
def _instead(board: Board) -> Idea:
    assert board.turn
    attack = best_attack(board) if outlook(board) == "win" else None
    cell = attack.cell if attack else best_cells(board)[0]
    drawn = threat_sketch(board.play(cell).text, board.turn)
    safe = _idea(t("Instead, {mark} can play {cell} and stay safe."), board, cell, drawn)
    return replace(safe, text=instead(board.turn, attack)) if attack else safe


def _idea(sentence: Message, board: Board, cell: Cell, threatened: Sketch) -> Idea:
    """The sentence's targets are those of `threatened`. With none, the line that the move blocks is drawn."""
    assert board.turn
    mark, opponent, after = board.turn, OTHER[board.turn], board.play(cell)
    targets = sorted(spot.cell for spot in threatened.targets)
    blanks = dict(zip(("target", "other_target"), targets, strict=False))
    if after.winner:
        sketch = strokes(after.lines, mark, "win")
    elif targets:
        sketch = threatened
    else:
        blocked = tuple(threat.line for threat in threats(board.text, opponent) if threat.cell == cell)
        sketch = strokes(blocked, opponent, "blocked")
    text = sentence.filled(
        mark=mark, opponent=opponent, cell=cell, lines=after.lines and listed_lines(after.lines), **blanks
    )
    return Idea(text, after.text, cell, sketch)
