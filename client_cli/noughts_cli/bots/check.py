"""Tries a bot on every position, and looks for a game that it loses. A `Check`'s fields are those of `--json`."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from noughts.game.analysis import analyze
from noughts.game.board import EMPTY, MARKS, OTHER, Board, Cell, Mark, board_of
from noughts.game.mistakes import KINDS, MistakeKind, mistake_of
from noughts.game.solver import best_cells
from noughts_cli.bots.process import FileBot
from noughts_cli.bots.progress import Advance

# How often a bot whose answers may vary is asked in each position that its own games reach.
TRIES = 5
_FEWEST_EXAMPLES = 3
_LARGEST_BATCH = 256


@dataclass(frozen=True, slots=True)
class Mistake:
    kind: MistakeKind
    board: str
    mark: Mark
    cell: Cell
    better: tuple[Cell, ...]
    why: str


@dataclass(frozen=True, slots=True)
class Check:
    positions: int
    mistakes: int
    """Among the first answers, one for each position."""
    kinds: dict[MistakeKind, int]
    examples: list[Mistake]
    loses: dict[Mark, tuple[Cell, ...] | None]
    """For each mark that the bot may have, a shortest game that it loses."""
    random: bool
    """All of this is only a sample: the bot's answers vary, or it was not asked everything."""


@cache
def positions() -> tuple[Board, ...]:
    """Every unfinished position, those with the fewest marks first."""
    found: list[Board] = []
    layer = [board_of(EMPTY, "X")]
    while layer:
        found += layer
        following = dict.fromkeys(board.play(cell) for board in layer for cell in board.legal_moves())
        layer = [board for board in following if board.turn]
    return tuple(found)


def steps() -> list[int]:
    """Those of a check: two for each position, in a stage for each number of marks."""
    return [2 * count for count in Counter(map(_stage, positions())).values()]


def _stage(board: Board) -> int:
    return len(board.text) - board.text.count(".")


async def check(bot: FileBot, advance: Advance) -> Check:
    """Raises the first Fault."""

    def on_answer(board: Board) -> None:
        advance(_stage(board))

    answers: dict[Board, Cell] = {}
    for boards in _batches(positions()):
        answers.update(zip(boards, await bot.choose_each(boards, on_answer), strict=True))
    seen = {board: [cell] for board, cell in answers.items()}
    # Chance need not come from `random`, and a bot may remember what it was asked. Only asking again shows those.
    varies = await bot.has_used_random()
    for boards in _batches(positions()[::-1]):
        if varies:
            break
        for board, cell in zip(boards, await bot.choose_each(boards, on_answer), strict=True):
            seen[board].append(cell)
            varies |= cell != answers[board]
    return await _findings(bot, seen, TRIES if varies else 1)


async def check_sample(bot: FileBot, size: int, advance: Advance) -> Check:
    """A check of so many positions, chosen by the bot's seed and asked once each. Raises the first Fault."""
    boards = sorted(Random(bot.seed).sample(positions(), size), key=_stage)
    seen = {}
    for board in boards:
        seen[board] = [await bot.choose(board)]
        advance(0)
    return await _findings(bot, seen, tries=0)


async def _findings(bot: FileBot, seen: dict[Board, list[Cell]], tries: int) -> Check:
    """The mistakes among the first answers, and the lost games, for which the bot is asked up to `tries` times."""
    loses = {mark: await _shortest_loss(bot, mark, seen, tries) for mark in MARKS}
    answers = {board: cells[0] for board, cells in seen.items()}
    by_kind: dict[MistakeKind, list[Board]] = {kind: [] for kind in KINDS}
    for board, cell in answers.items():
        if kind := mistake_of(board, cell):
            by_kind[kind].append(board)
    counts = {kind: len(boards) for kind, boards in by_kind.items()}
    examples = [_explained(kind, board, answers[board]) for kind, board in _simplest(by_kind)]
    return Check(len(answers), sum(counts.values()), counts, examples, loses, random=tries != 1)


def _batches(boards: Sequence[Board]) -> Iterator[Sequence[Board]]:
    """They start small, so that a bot that fails at once is asked nothing more."""
    size = 1
    while boards:
        yield boards[:size]
        boards, size = boards[size:], min(2 * size, _LARGEST_BATCH)


async def _shortest_loss(
    bot: FileBot, mark: Mark, seen: dict[Board, list[Cell]], tries: int
) -> tuple[Cell, ...] | None:
    """Breadth first, over every move of the opponent's and every answer that the bot is seen to give."""
    games: dict[Board, tuple[Cell, ...]] = {board_of(EMPTY, "X"): ()}
    queue = deque(games)
    while queue:
        board = queue.popleft()
        if board.winner == OTHER[mark]:
            return games[board]
        while board.turn == mark and len(seen.get(board, ())) < tries:
            seen[board].append(await bot.choose(board))
        for cell in seen.get(board, ()) if board.turn == mark else board.legal_moves():
            if (after := board.play(cell)) not in games:
                games[after] = (*games[board], cell)
                queue.append(after)
    return None


def _simplest(by_kind: dict[MistakeKind, list[Board]]) -> list[tuple[MistakeKind, Board]]:
    """The first of each kind, and then further ones if those are too few."""
    shown = [(kind, boards[0]) for kind, boards in by_kind.items() if boards]
    further = [(kind, board) for kind, boards in by_kind.items() for board in boards[1:_FEWEST_EXAMPLES]]
    further.sort(key=lambda each: -each[1].text.count("."))
    return (shown + further)[: max(len(shown), _FEWEST_EXAMPLES)]


def _explained(kind: MistakeKind, board: Board, cell: Cell) -> Mistake:
    assert board.turn
    return Mistake(kind, board.text, board.turn, cell, best_cells(board), analyze(board).cells[cell]["why"])
