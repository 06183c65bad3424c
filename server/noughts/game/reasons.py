"""Why a move has its label, as data that can be checked on the board. `wording` makes sentences of it."""

from dataclasses import dataclass

from noughts.game.board import LINES, OTHER, Board, Cell, Line, Mark, held_on
from noughts.game.solver import Value, best_cells, solve


@dataclass(frozen=True, slots=True)
class Threat:
    """Two of one mark on `line`, whose third cell is empty."""

    line: Line
    cell: Cell


@dataclass(frozen=True, slots=True)
class Finish:
    """Playing `cell` completes `lines`."""

    cell: Cell
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Fork:
    """Playing `cell` leaves a win on either of `targets`."""

    cell: Cell
    targets: tuple[Cell, Cell]


@dataclass(frozen=True, slots=True)
class Trap:
    """Playing `cell`, met by `answer`, allows `fork`.

    The answer is the forced block of `line`. With no line it is one try among several that all lose.
    """

    cell: Cell
    line: Line | None
    answer: Cell
    fork: Fork


Attack = Finish | Fork | Trap


@dataclass(frozen=True, slots=True)
class Reasons:
    mark: Mark
    cell: Cell
    value: Value
    wins_by: Attack | None
    loses_to: Attack | None
    """The opponent's best reply."""
    passes_up: Attack | None
    """A win that was there, or a faster one."""
    blocks: Line | None
    threatens: Threat | None
    stops: Fork | None
    """A fork that the opponent had ready, and now has not."""
    open_lines: tuple[Line, ...]
    """The lines through the cell that the mover can still complete."""
    spoils: tuple[Line, ...]
    """The lines through the cell that the opponent had begun."""
    fills_board: bool


def threats(text: str, mark: Mark) -> list[Threat]:
    return [
        Threat(line, line[held.index(".")])
        for line in LINES
        if (held := held_on(text, line)).count(mark) == 2 and "." in held
    ]


def winning_cells(text: str, mark: Mark) -> list[Cell]:
    return sorted({threat.cell for threat in threats(text, mark)})


def forks(board: Board, mark: Mark) -> list[Fork]:
    """The cells on which `mark` would make two new threats at once, were it their turn."""
    found = []
    for cell in sorted(board.legal_moves()):
        begun = [line for line in LINES if cell in line and sorted(held_on(board.text, line)) == [".", ".", mark]]
        targets = sorted(each for line in begun for each in line if each != cell and board[each] == ".")
        if len(targets) > 1:
            found.append(Fork(cell, (targets[0], targets[1])))
    return found


def explain(board: Board, cell: Cell) -> Reasons:
    """The reasons for a legal move."""
    assert board.turn
    mark, opponent = board.turn, OTHER[board.turn]
    values = solve(board)
    value, after = values[cell], board.play(cell)
    could_win = next(iter(values.values())).outcome == "win"
    through = {line: held_on(board.text, line) for line in LINES if cell in line}
    return Reasons(
        mark=mark,
        cell=cell,
        value=value,
        wins_by=_attack(board, cell) if value.outcome == "win" else None,
        loses_to=best_attack(after) if value.outcome == "loss" else None,
        passes_up=best_attack(board) if could_win and not value.best else None,
        blocks=next((threat.line for threat in threats(board.text, opponent) if threat.cell == cell), None),
        threatens=next((threat for threat in threats(after.text, mark) if cell in threat.line), None),
        stops=None if forks(after, opponent) else next(iter(forks(board, opponent)), None),
        open_lines=tuple(line for line, held in through.items() if opponent not in held),
        spoils=tuple(line for line, held in through.items() if opponent in held and mark not in held),
        fills_board="." not in after.text,
    )


def best_attack(board: Board) -> Attack:
    """The fastest win for the side to move. One that is forced all the way is easier to follow."""
    attacks = [_attack(board, cell) for cell in best_cells(board)]
    return min(attacks, key=lambda attack: isinstance(attack, Trap) and attack.line is None)


def _attack(board: Board, cell: Cell) -> Attack:
    """How the winning move `cell` wins. No forced win on this board takes more than three moves."""
    assert board.turn
    after = board.play(cell)
    if after.winner:
        return Finish(cell, after.lines)
    targets = winning_cells(after.text, board.turn)
    if len(targets) > 1:
        return Fork(cell, (targets[0], targets[1]))
    answer = best_cells(after)[0]
    fork = best_attack(after.play(answer))
    assert isinstance(fork, Fork)
    return Trap(cell, next((threat.line for threat in threats(after.text, board.turn)), None), answer, fork)
