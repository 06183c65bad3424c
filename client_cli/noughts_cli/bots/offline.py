"""The bot commands that need no server: check, match and rank."""

import json
import sys
from contextlib import AsyncExitStack
from dataclasses import asdict
from pathlib import Path
from random import Random
from time import monotonic

from noughts.protocol.names import printable
from noughts.words import listed
from noughts_cli.bots import reports
from noughts_cli.bots.check import TRIES, check, check_sample, positions, steps
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.folder import passed_over, python_files
from noughts_cli.bots.match import match
from noughts_cli.bots.players import LEVELS, Bot, BuiltInBot
from noughts_cli.bots.process import FileBot, why_missing
from noughts_cli.bots.progress import Advance, showing_progress
from noughts_cli.bots.rank import rank
from noughts_cli.bots.seeds import seeds_from, warn_unless_it_repeats
from noughts_cli.bots.spreadsheet import require_a_place_for, write_csv
from noughts_cli.present.output import say

# A bot is slow if this many answers take it this many seconds, as its check would then take minutes.
_FIRST_CALLS, _SLOW = 30, 0.5


async def run_check(file: str, sample: int | None, time_limit: float, seed: int | None, as_json: bool) -> None:
    sample = sample and min(sample, len(positions()))
    async with FileBot(file, time_limit, next(seeds_from(seed))) as bot:
        with showing_progress() as progress, progress.task("Checking", [sample] if sample else steps()) as advance:
            advance = _warning_if_slow(advance, sample)
            found = await (check_sample(bot, sample, advance) if sample else check(bot, advance))
    if not sample:
        await warn_unless_it_repeats(bot)
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        say(reports.of_check(file, found, bool(sample)))


def _warning_if_slow(advance: Advance, sample: int | None) -> Advance:
    """`advance`, which also says once how many calls are coming if the first are slow, as each may cost money."""
    began, calls, every = monotonic(), 0, len(positions())
    coming = (
        f"{sample:,} calls."
        if sample
        else f"{2 * every:,} calls, or {every:,} to {TRIES * every:,} if its answers vary. For fewer, use --sample N."
    )

    def advance_and_warn(stage: int) -> None:
        nonlocal calls
        calls += 1
        if calls <= _FIRST_CALLS and monotonic() - began > _SLOW:
            print(f"This bot is slow, and its check makes {coming}", file=sys.stderr, flush=True)
            calls = _FIRST_CALLS
        advance(stage)

    return advance_and_warn


async def run_match(
    a: str, b: str, games: int, forfeit: bool, time_limit: float, seed: int | None, as_json: bool
) -> None:
    seeds = seeds_from(seed)
    async with AsyncExitStack() as stack:

        async def bot(name: str) -> Bot:
            if level := LEVELS.get(name.lower()):
                return BuiltInBot(level, Random(next(seeds)))
            if absence := why_missing(name):
                raise Fault(f"{absence} The built-in bots are {listed([*LEVELS])}.")
            return await stack.enter_async_context(FileBot(name, time_limit, next(seeds)))

        bots = await bot(a), await bot(b)
        with showing_progress() as progress, progress.task("Playing", [games]) as advance:
            played = await match(*bots, games, advance, forfeit)
    for each, forfeits in zip(bots, played.forfeits.values(), strict=True):
        # A replay would leave out the calls that failed.
        if isinstance(each, FileBot) and not forfeits:
            await warn_unless_it_repeats(each)
    print(json.dumps(asdict(played)) if as_json else reports.of_match(a, b, played))


async def run_rank(
    folder: str, time_limit: float, seed: int | None, as_json: bool, csv: str | None, confined: bool
) -> None:
    files = python_files(folder)
    if csv:
        require_a_place_for(Path(csv))
    if others := passed_over(folder, files):
        print(printable(f"Passed over, as not .py files straight in the folder: {', '.join(others)}"), file=sys.stderr)
    with showing_progress() as progress:
        # Each gets the seed that `check` would give it, whatever else is in the folder.
        rows = await rank(files, time_limit, next(seeds_from(seed)), confined, progress)
    try:
        print(json.dumps({"bots": [asdict(row) for row in rows]}) if as_json else reports.of_ranking(rows))
    finally:
        if csv:
            write_csv(Path(csv), rows)
