"""`bot check`: a bot's mistakes in every position, and the games that it loses. `Check` is what `--json` prints."""

import json
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from random import Random
from time import monotonic

from noughts.game.analysis import analyze
from noughts.game.board import EMPTY, MARKS, OTHER, Board, Cell, Mark, board_of
from noughts.game.mistakes import KINDS, MistakeKind, mistake_of
from noughts.game.solver import best_cells
from noughts.protocol.names import printable
from noughts.words import listed
from noughts_cli.bots.process import FileBot, seeds_from
from noughts_cli.bots.progress import Advance, note, showing_progress
from noughts_cli.present.coach import drawing
from noughts_cli.present.output import say

# How often a bot whose answers may vary is asked in each position that its own games reach.
_TRIES = 5
_FEWEST_EXAMPLES = 3
_LARGEST_BATCH = 256
# A bot is slow if this many answers take it this many seconds, as its check would then take minutes.
_FIRST_CALLS, _SLOW = 30, 0.5
_A_SAMPLE = (
    "This bot uses chance, or its answers vary, so this is only a sample and another run may differ.\n"
    f"The count is of one answer in each position. The search for a lost game asked {_TRIES} times in each."
)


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
    """The mistakes among the first answers, one for each position."""
    kinds: dict[MistakeKind, int]
    examples: list[Mistake]
    loses: dict[Mark, tuple[Cell, ...] | None]
    """A shortest game that the bot loses, for each mark that it may have."""
    random: bool
    """Whether this is only a sample: the bot's answers vary, or it was not asked everything."""


async def run_check(file: str, sample: int | None, time_limit: float, seed: int | None, as_json: bool) -> None:
    sample = sample and min(sample, len(_positions()))
    async with FileBot(file, time_limit, next(seeds_from(seed))) as bot:
        with showing_progress() as progress, progress.task("Checking", [sample] if sample else steps()) as advance:
            advance = _warning_if_slow(advance, sample)
            found = await (_check_sample(bot, sample, advance) if sample else check(bot, advance))
    if not sample:
        await bot.warn_unless_it_repeats()
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        say(_report(file, found, bool(sample)))


def _warning_if_slow(advance: Advance, sample: int | None) -> Advance:
    """An `advance` that also says once how many calls are coming if the first are slow, as each may cost money."""
    began, calls, every = monotonic(), 0, len(_positions())
    coming = (
        f"{sample:,} calls."
        if sample
        else f"{2 * every:,} calls, or {every:,} to {_TRIES * every:,} if its answers vary. For fewer, use --sample N."
    )

    def advance_and_warn(stage: int) -> None:
        nonlocal calls
        calls += 1
        if calls <= _FIRST_CALLS and monotonic() - began > _SLOW:
            note(f"This bot is slow, and its check makes {coming}")
            calls = _FIRST_CALLS
        advance(stage)

    return advance_and_warn


@cache
def _positions() -> tuple[Board, ...]:
    """Every unfinished position, those with the fewest marks first."""
    found: list[Board] = []
    layer = [board_of(EMPTY, "X")]
    while layer:
        found += layer
        following = dict.fromkeys(board.play(cell) for board in layer for cell in board.legal_moves())
        layer = [board for board in following if board.turn]
    return tuple(found)


def steps() -> list[int]:
    """The steps of a check's progress: two for each position, in a stage for each number of marks."""
    return [2 * count for count in Counter(map(_stage, _positions())).values()]


def _stage(board: Board) -> int:
    return len(board.text) - board.text.count(".")


async def check(bot: FileBot, advance: Advance) -> Check:
    """A check of every position. Raises the first Fault."""

    def on_answer(board: Board) -> None:
        advance(_stage(board))

    answers: dict[Board, Cell] = {}
    for boards in _batches(_positions()):
        answers.update(zip(boards, await bot.choose_each(boards, on_answer), strict=True))
    seen = {board: [cell] for board, cell in answers.items()}
    # Chance need not come from `random`, and a bot may remember what it was asked. Only asking again shows those.
    varies = await bot.has_used_random()
    for boards in _batches(_positions()[::-1]):
        if varies:
            break
        for board, cell in zip(boards, await bot.choose_each(boards, on_answer), strict=True):
            seen[board].append(cell)
            varies |= cell != answers[board]
    return await _findings(bot, seen, _TRIES if varies else 1)


async def _check_sample(bot: FileBot, size: int, advance: Advance) -> Check:
    """A check of so many positions, chosen by the bot's seed and asked once each. Raises the first Fault."""
    boards = sorted(Random(bot.seed).sample(_positions(), size), key=_stage)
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
    """Batches of positions. They start small, so that a bot that fails at once is asked nothing more."""
    size = 1
    while boards:
        yield boards[:size]
        boards, size = boards[size:], min(2 * size, _LARGEST_BATCH)


async def _shortest_loss(
    bot: FileBot, mark: Mark, seen: dict[Board, list[Cell]], tries: int
) -> tuple[Cell, ...] | None:
    """A shortest lost game, by a breadth-first search of the opponent's moves and the answers that the bot gives."""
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
    """The mistakes to show: the first of each kind, and then further ones if those are too few."""
    shown = [(kind, boards[0]) for kind, boards in by_kind.items() if boards]
    further = [(kind, board) for kind, boards in by_kind.items() for board in boards[1:_FEWEST_EXAMPLES]]
    further.sort(key=lambda each: -each[1].text.count("."))
    return (shown + further)[: max(len(shown), _FEWEST_EXAMPLES)]


def _explained(kind: MistakeKind, board: Board, cell: Cell) -> Mistake:
    assert board.turn
    return Mistake(kind, board.text, board.turn, cell, best_cells(board), analyze(board).cells[cell]["why"])


def _report(file: str, check: Check, is_sampled: bool) -> str:
    mistakes = {0: "no mistakes", 1: "1 mistake"}.get(check.mistakes, f"{check.mistakes:,} mistakes")
    count = [f"{printable(file)}: {mistakes} in {check.positions:,} positions."]
    if check.mistakes:
        count += [f"  {words:<15} {check.kinds[kind]:>5,}" for kind, words in KINDS.items()]
    verdicts = [_verdict(mark, game, check.random) for mark, game in check.loses.items()]
    if check.mistakes and not (check.random or any(check.loses.values())):
        verdicts.append("Its mistakes only pass up wins, or are in positions that its own games never reach.")
    parts = ["\n".join(count), *map(_example, check.examples), "\n".join(verdicts)]
    if check.random:
        parts.append("Each position was asked once, so this is only a sample." if is_sampled else _A_SAMPLE)
    return "\n\n".join(parts)


def _example(mistake: Mistake) -> str:
    heading = f'{KINDS[mistake.kind]}: choose("{mistake.board}", "{mistake.mark}") played {mistake.cell}.'
    return f"{heading} Better: {listed(mistake.better, 'or')}.\n{drawing.board(mistake.board)}\n{mistake.why}"


def _verdict(mark: Mark, lost: tuple[Cell, ...] | None, is_a_sample: bool) -> str:
    if lost:
        return f"As {mark} it can be beaten: noughts review {' '.join(lost)}"
    if is_a_sample:
        return f"As {mark} it may still be beatable: only some of its play was seen."
    return f"As {mark} it cannot be beaten."
