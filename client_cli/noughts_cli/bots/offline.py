"""The bot commands that need no server: check and match."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import asdict
from random import Random

import click

from noughts.game.wording import listed
from noughts_cli.bots import reports
from noughts_cli.bots.check import check, positions
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.match import match
from noughts_cli.bots.players import LEVELS, Bot, BuiltInBot
from noughts_cli.bots.process import FileBot, why_missing
from noughts_cli.present.output import say

_BAR_STEPS = 100


async def run_check(file: str, time_limit: float, seed: int | None, as_json: bool) -> None:
    async with FileBot(file, time_limit, next(_seeds(seed))) as bot:
        with _progress("Checking", 2 * len(positions())) as advance:
            found = await check(bot, advance)
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        say(reports.of_check(file, found))


async def run_match(a: str, b: str, games: int, time_limit: float, seed: int | None, as_json: bool) -> None:
    seeds = _seeds(seed)
    async with AsyncExitStack() as stack:

        async def bot(name: str) -> Bot:
            if level := LEVELS.get(name.lower()):
                return BuiltInBot(level, Random(next(seeds)))
            if absence := why_missing(name):
                raise Fault(f"{absence} The built-in bots are {listed([*LEVELS])}.")
            return await stack.enter_async_context(FileBot(name, time_limit, next(seeds)))

        bots = await bot(a), await bot(b)
        with _progress("Playing", games) as advance:
            played = await match(*bots, games, advance)
    print(json.dumps(asdict(played)) if as_json else reports.of_match(a, b, played))


def _seeds(seed: int | None) -> Iterator[int | None]:
    """One for each bot, so that two copies of a file do not roll the same dice."""
    rng = Random(seed)
    while True:
        yield None if seed is None else rng.getrandbits(32)


@contextmanager
def _progress(label: str, steps: int) -> Iterator[Callable[[int], None]]:
    hidden, stride = not sys.stderr.isatty(), max(1, steps // _BAR_STEPS)
    with click.progressbar(length=steps, label=label, file=sys.stderr, hidden=hidden, update_min_steps=stride) as bar:
        yield bar.update
