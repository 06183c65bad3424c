"""`bot rank`: a check of each bot in a folder, and then a round robin. `Row` is what `--json` prints for each."""

import asyncio
import csv
import json
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Coroutine, Iterable
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, fields
from itertools import combinations, count
from pathlib import Path
from random import Random

from noughts.game.board import EMPTY, MARKS, OTHER, Board, Cell, Mark, board_of
from noughts.protocol.names import printable
from noughts_cli.bots import CHECKING_FACTOR, TIME_LIMIT
from noughts_cli.bots.check import check, steps
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.folder import likely_helpers, passed_over, python_files
from noughts_cli.bots.process import FileBot, seeds_from
from noughts_cli.bots.progress import Advance, Meter, note, showing_progress
from noughts_cli.errors import Problem

# A position with this many empty cells is an opening.
_OPENING = 7
# Where the separator is a semicolon, a cell also begins after one. The last four are the full-width signs.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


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
        self.results: dict[_Entrant, Counter[str]] = defaultdict(Counter)
        self._openings: dict[Board, Cell] = {}

    async def choose(self, board: Board) -> Cell:
        cell = self._openings.get(board) or await self.bot.choose(board)
        # A search spends nearly all its time on these, and every opponent would ask for them again.
        if not self.varies and board.text.count(".") >= _OPENING:
            self._openings[board] = cell
        return cell

    async def drop_out(self, fault: Fault) -> None:
        self.fault = fault
        await self.bot.aclose()


async def run_rank(
    folder: str, time_limit: float, seed: int | None, as_json: bool, csv_name: str | None, confined: bool
) -> None:
    files, csv_file = python_files(folder), Path(csv_name) if csv_name else None
    # A slip is found before the wait, and not after it.
    if csv_file and csv_file.suffix.lower() == ".py":
        raise Problem(f"--csv would write over {csv_file}. Give a name such as ranking.csv.", 2)
    if csv_file and not os.access(csv_file, os.W_OK) and not os.access(csv_file.parent, os.W_OK | os.X_OK):
        raise Problem(f"{csv_file} cannot be written: its folder is missing or read-only.", 2)
    if others := passed_over(folder, files):
        note(f"Passed over, as not .py files straight in the folder: {', '.join(others)}")
    with showing_progress() as progress:
        # Each gets the seed that `check` would give it, whatever else is in the folder.
        rows = await rank(files, time_limit, next(seeds_from(seed)), confined, progress)
    try:
        print(json.dumps({"bots": [asdict(row) for row in rows]}) if as_json else _report(rows))
    finally:
        if csv_file:
            _write_csv(csv_file, rows)


async def rank(files: list[Path], time_limit: float, seed: int | None, confined: bool, progress: Meter) -> list[Row]:
    """The ranking: best first, and then the broken bots."""
    # Even a run that need not repeat gives every bot the same chance.
    shared = Random().getrandbits(32) if seed is None else seed
    entrants = [_Entrant(file.name, FileBot(str(file), time_limit, shared, "nothing", confined)) for file in files]
    helpers = {file.name for file in likely_helpers(files)}
    checked = count(1)

    def is_a_helper(entrant: _Entrant) -> bool:
        return entrant.name in helpers and not entrant.has_loaded

    async def admit(entrant: _Entrant) -> None:
        await _check(entrant, progress)
        if seed is not None and entrant.varies:
            await entrant.bot.warn_unless_it_repeats()
        verdict = "is broken" if entrant.fault else "works"
        if is_a_helper(entrant):
            verdict = "is not an entrant: others import it"
        note(f"{next(checked)} of {len(files)}: {entrant.name} {verdict}.")

    async with AsyncExitStack() as stack:
        for entrant in entrants:
            stack.push_async_callback(entrant.bot.aclose)
        await _on_every_core(map(admit, entrants))
        await _round_robin([each for each in entrants if not each.fault], progress)
    return _rows([each for each in entrants if not is_a_helper(each)])


async def _check(entrant: _Entrant, progress: Meter) -> None:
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


async def _round_robin(entrants: list[_Entrant], progress: Meter) -> None:
    """Plays every pairing. Nobody plays twice in a round, so its pairings can run at once and a seed still repeats."""
    pairs = list(combinations(range(len(entrants)), 2))
    note(f"Playing {len(MARKS) * len(pairs):,} games.")
    with progress.task("Playing", [len(MARKS) * len(pairs)]) as advance:
        for number in range(len(entrants)):
            its_pairs = [(entrants[a], entrants[b]) for a, b in pairs if (a + b) % len(entrants) == number]
            await _on_every_core(_play_pairing(a, b, advance) for a, b in its_pairs)


async def _play_pairing(a: _Entrant, b: _Entrant, advance: Advance) -> None:
    for x, o in ((a, b), (b, a)):
        if not (a.fault or b.fault):
            await _play_game({"X": x, "O": o})
        advance(0)


async def _play_game(sides: dict[Mark, _Entrant]) -> None:
    board = board_of(EMPTY, "X")
    try:
        for mark, entrant in sides.items():
            if entrant.varies:
                # A seed for each mark, so that opponents that play alike meet the same dice and score alike.
                await entrant.bot.reseed(Random(f"{entrant.bot.seed} {mark}").getrandbits(32))
        while board.turn:
            entrant = sides[board.turn]
            board = board.play(await entrant.choose(board))
    except Fault as fault:
        await entrant.drop_out(fault)
        return
    for mark, entrant in sides.items():
        outcome = "drawn" if board.winner is None else "won" if board.winner == mark else "lost"
        entrant.results[sides[OTHER[mark]]][outcome] += 1


async def _on_every_core(jobs: Iterable[Coroutine[None, None, None]]) -> None:
    """Runs one job at a time on each core, so that one bot's thinking does not use up another's time limit."""
    waiting, cores = iter(jobs), len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

    async def work() -> None:
        for job in waiting:
            await job

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(cores):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _rows(entrants: list[_Entrant]) -> list[Row]:
    """The scores. Only games between bots that worked to the end count, so all have had the same opponents."""
    working = [each for each in entrants if not each.fault]
    games = {each: sum((each.results[it] for it in working if it is not each), Counter[str]()) for each in working}
    points = {each: games[each]["won"] + games[each]["drawn"] / 2 for each in working}
    merit = {each: (points[each], -each.mistakes) for each in working}
    ranks = {each: 1 + sum(other > merit[each] for other in merit.values()) for each in working}
    working.sort(key=ranks.__getitem__)
    rows = [Row(each.name, ranks[each], points[each], each.mistakes, None, **games[each]) for each in working]
    return rows + [Row(each.name, None, 0.0, None, each.fault.summary) for each in entrants if each.fault]


def _report(rows: list[Row]) -> str:
    """The ranking as a table. The name comes last, where its width upsets no column."""
    table = ["Rank  Points  Won  Drawn  Lost  Mistakes  File"]
    for row in rows:
        games = row.won, row.drawn, row.lost
        figures = ("-",) * 6 if row.error else (row.rank, f"{row.points:g}", *games, f"{row.mistakes:,}")
        table.append("{:>4}  {:>6}  {:>3}  {:>5}  {:>4}  {:>8}  {}".format(*figures, printable(row.file)))
    return "\n\n".join(["\n".join(table), *(row.error for row in rows if row.error)])


def _write_csv(file: Path, rows: list[Row]) -> None:
    """Saves the ranking so that a spreadsheet opens it with its accents, and runs nothing in it."""
    try:
        # The mark at its start tells Excel that it is UTF-8.
        with file.open("w", encoding="utf-8-sig", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(field.name for field in fields(Row))
            for row in rows:
                verdict = row.rank, f"{row.points:g}", row.mistakes, _text(row.error or "")
                writer.writerow([_text(row.file), *verdict, row.won, row.drawn, row.lost])
    except OSError as error:
        raise Problem(f"{file} could not be written: {error.strerror}. Is it open in a spreadsheet?") from None


def _text(text: str) -> str:
    return _FORMULA.sub(r"\1'", printable(text))
