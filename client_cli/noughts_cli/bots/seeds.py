"""What `--seed` gives each bot, and a warning for one that it cannot make repeat."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from time import monotonic

from noughts.protocol.names import printable
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.process import FileBot

_SECONDS_OF_REPLAY = 2.0
_WHY_NOT = (
    "--seed reaches the functions of random and numpy.random, but not the time, SystemRandom, "
    "a seed() or a Random() of the bot's own, or another library's chance."
)


def seeds_from(seed: int | None) -> Iterator[int | None]:
    """One for each bot, so that two copies of a file do not roll the same dice."""
    rng = Random(seed)
    while True:
        yield None if seed is None else rng.getrandbits(32)


async def warn_unless_it_repeats(bot: FileBot) -> None:
    """Chance has too many sources to list, so a second process with the same seed is asked the same questions."""
    if not bot.first_answers:
        return
    # The run itself went well, and its result stands.
    with suppress(Fault):
        async with FileBot(bot.file, bot.time_limit, bot.seed, "nothing", bot.confined) as twin:
            until = monotonic() + _SECONDS_OF_REPLAY
            for board, cell in bot.first_answers:
                if await twin.choose(board) != cell:
                    print(f"{printable(bot.file)} does not repeat. {_WHY_NOT}", file=sys.stderr, flush=True)
                    return
                if monotonic() > until:
                    return
