"""Checks a folder's bots, and plays each against each with both marks. A `Row`'s fields are those of `--json`."""

import asyncio
import os
import sys
from collections import Counter
from collections.abc import Coroutine, Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from random import Random

from noughts.game.board import MARKS, Board, Cell, Mark
from noughts.protocol.names import printable
from noughts_cli.bots.check import check, steps
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.folder import likely_helpers
from noughts_cli.bots.limits import CHECKING_FACTOR, TIME_LIMIT
from noughts_cli.bots.match import match
from noughts_cli.bots.process import FileBot
from noughts_cli.bots.progress import Advance, Progress
from noughts_cli.bots.seeds import warn_unless_it_repeats

# A position with this many empty cells is an opening.
_OPENING = 7


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    rank: int | None
    points: float
    mistakes: int | None
    error: str | None
    won: int = 0
    drawn: int = 0
    lost: int = 0


class _Entrant:
    """A bot that keeps its own fault, and its results against each opponent."""

    def __init__(self, name: str, bot: FileBot) -> None:
        self.name, self.bot = name, bot
        self.has_loaded, self.varies, self.mistakes = False, False, 0
        self.fault: Fault | None = None
        self.results: dict[_Entrant, Counter[str]] = {}
        self._openings: dict[Board, Cell] = {}

    async def begin_game(self, mark: Mark) -> None:
        """All its opponents meet the same dice for a mark, so those that play alike score alike."""
        try:
            if self.varies:
                await self.bot.reseed(Random(f"{self.bot.seed} {mark}").getrandbits(32))
        except Fault as fault:
            await self.drop_out(fault)
            raise

    async def choose(self, board: Board) -> Cell:
        try:
            cell = self._openings.get(board) or await self.bot.choose(board)
        except Fault as fault:
            await self.drop_out(fault)
            raise
        # A search spends nearly all its time on these, and every opponent would ask for them again.
        if not self.varies and board.text.count(".") >= _OPENING:
            self._openings[board] = cell
        return cell

    async def drop_out(self, fault: Fault) -> None:
        self.fault = fault
        await self.aclose()

    async def aclose(self) -> None:
        await self.bot.aclose()


async def rank(files: list[Path], time_limit: float, seed: int | None, confined: bool, progress: Progress) -> list[Row]:
    """Best first, and then the broken ones."""
    # Even a run that need not repeat gives every bot the same chance.
    shared = Random().getrandbits(32) if seed is None else seed
    entrants = [_Entrant(file.name, FileBot(str(file), time_limit, shared, "nothing", confined)) for file in files]
    helpers = {file.name for file in likely_helpers(files)}
    left_out: list[_Entrant] = []
    checked = 0

    async def admit(entrant: _Entrant) -> None:
        nonlocal checked
        await _check(entrant, progress)
        if seed is not None and entrant.varies:
            await warn_unless_it_repeats(entrant.bot)
        verdict = "is broken" if entrant.fault else "works"
        if entrant.name in helpers and not entrant.has_loaded:
            verdict = "is not an entrant: others import it"
            left_out.append(entrant)
        checked += 1
        _tell(f"{checked} of {len(files)}: {entrant.name} {verdict}.")

    async with AsyncExitStack() as stack:
        for entrant in entrants:
            stack.push_async_callback(entrant.aclose)
        await _on_every_core(map(admit, entrants))
        await _round_robin([each for each in entrants if not each.fault], progress)
    return _rows([each for each in entrants if each not in left_out])


async def _check(entrant: _Entrant, progress: Progress) -> None:
    bot = entrant.bot
    # A bot that pauses before each move is within its time limit, and would keep the class waiting for hours.
    within = CHECKING_FACTOR * max(bot.time_limit, TIME_LIMIT)
    try:
        with progress.task(f"Checking {entrant.name}", steps()) as advance:
            await bot.load()
            entrant.has_loaded = True
            async with asyncio.timeout(within):
                found = await check(bot, advance)
    except Fault as fault:
        await entrant.drop_out(fault)
    except TimeoutError:
        problem = f"Its check did not end in {within:g} s. If it only needs longer, raise --time-limit."
        await entrant.drop_out(Fault.at(bot.file, (), problem, None))
    else:
        entrant.mistakes, entrant.varies = found.mistakes, found.random


async def _round_robin(entrants: list[_Entrant], progress: Progress) -> None:
    """Nobody plays twice in a round, so its pairings can run at once, and a seed still repeats."""
    pairs = list(combinations(range(len(entrants)), 2))
    _tell(f"Playing {len(MARKS) * len(pairs):,} games.")
    with progress.task("Playing", [len(MARKS) * len(pairs)]) as advance:
        for number in range(len(entrants)):
            await _on_every_core(
                _play(entrants[a], entrants[b], advance) for a, b in pairs if (a + b) % len(entrants) == number
            )


async def _play(a: _Entrant, b: _Entrant, advance: Advance) -> None:
    if not (a.fault or b.fault):
        # The one at fault has kept it.
        with suppress(Fault):
            for x, o in ((a, b), (b, a)):
                await x.begin_game("X")
                await o.begin_game("O")
                game = await match(x, o, 1, lambda stage: None)
                x.results.setdefault(o, Counter()).update(won=game.wins, drawn=game.draws, lost=game.losses)
                o.results.setdefault(x, Counter()).update(won=game.losses, drawn=game.draws, lost=game.wins)
    for _ in MARKS:
        advance(0)


async def _on_every_core(jobs: Iterable[Coroutine[None, None, None]]) -> None:
    """No more at once than that, so that one bot's thinking does not use up another's time limit."""
    waiting = iter(jobs)

    async def work() -> None:
        for job in waiting:
            await job

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(_cores()):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _rows(entrants: list[_Entrant]) -> list[Row]:
    """Only games between bots that worked to the end count, so all are scored against the same opponents."""
    working = [each for each in entrants if not each.fault]
    games = {each: sum((each.results[it] for it in working if it is not each), Counter[str]()) for each in working}
    points = {each: games[each]["won"] + games[each]["drawn"] / 2 for each in working}
    merit = {each: (points[each], -each.mistakes) for each in working}
    ranks = {each: 1 + sum(other > merit[each] for other in merit.values()) for each in working}
    return [
        *(
            Row(each.name, ranks[each], points[each], each.mistakes, None, **games[each])
            for each in sorted(ranks, key=ranks.__getitem__)
        ),
        *(Row(each.name, None, 0.0, None, each.fault.summary) for each in entrants if each.fault),
    ]


def _tell(news: str) -> None:
    print(printable(news), file=sys.stderr, flush=True)
