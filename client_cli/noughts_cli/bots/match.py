"""`bot match`: games between two bots. `Match` is what `--json` prints."""

import json
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass
from random import Random
from typing import Literal

from noughts.game import bots
from noughts.game.board import EMPTY, MARKS, OTHER, Board, Cell, Mark, board_of
from noughts.game.mistakes import KINDS, MistakeKind, mistake_of
from noughts.protocol.names import printable
from noughts.words import listed
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.process import Bot, FileBot, seeds_from, why_missing
from noughts_cli.bots.progress import Advance, showing_progress

Level = Literal["perfect", "easy", "random"]
LEVELS: dict[str, Level] = {"perfect": "perfect", "easy": "easy", "random": "random"}


@dataclass(frozen=True, slots=True)
class BuiltInBot:
    level: Level
    rng: Random

    async def choose(self, board: Board) -> Cell:
        if self.level == "random":
            return self.rng.choice(board.legal_moves())
        return bots.choose(board, self.level, self.rng)


@dataclass(frozen=True, slots=True)
class Game:
    X: str
    """The side that had X: A or B."""
    moves: list[Cell]
    winner: Mark | None


@dataclass(frozen=True, slots=True)
class Match:
    """A match's result. The wins and the losses are A's."""

    games: int
    wins: int
    draws: int
    losses: int
    mistakes: dict[str, dict[MistakeKind, int]]
    """The mistakes of A and of B."""
    forfeits: dict[str, int]
    played: list[Game]


async def run_match(
    a: str, b: str, games: int, forfeit: bool, time_limit: float, seed: int | None, as_json: bool
) -> None:
    seeds = seeds_from(seed)
    async with AsyncExitStack() as stack:

        async def load(name: str) -> Bot:
            if level := LEVELS.get(name.lower()):
                return BuiltInBot(level, Random(next(seeds)))
            if absence := why_missing(name):
                raise Fault(f"{absence} The built-in bots are {listed([*LEVELS])}.")
            return await stack.enter_async_context(FileBot(name, time_limit, next(seeds)))

        sides = {"A": await load(a), "B": await load(b)}
        with showing_progress() as progress, progress.task("Playing", [games]) as advance:
            played = await _play(sides, games, advance, forfeit)
    for side, bot in sides.items():
        # A replay would leave out the calls that failed.
        if isinstance(bot, FileBot) and not played.forfeits[side]:
            await bot.warn_unless_it_repeats()
    print(json.dumps(asdict(played)) if as_json else _report(a, b, played))


async def _play(sides: dict[str, Bot], games: int, advance: Advance, forfeit: bool) -> Match:
    """A match in which A is X first, and the marks alternate. A Fault loses the game if `forfeit`, or is raised."""
    mistakes = {side: dict.fromkeys(KINDS, 0) for side in sides}
    forfeits, played = dict.fromkeys(sides, 0), []
    winners: Counter[str | None] = Counter()
    for game in range(games):
        mark = MARKS[game % 2]
        side_of, board, moves = {mark: "A", OTHER[mark]: "B"}, board_of(EMPTY, "X"), []
        while board.turn:
            side = side_of[board.turn]
            try:
                cell = await sides[side].choose(board)
            except Fault as fault:
                if not forfeit:
                    raise
                if not forfeits[side]:
                    fault.show()
                forfeits[side] += 1
                break
            if kind := mistake_of(board, cell):
                mistakes[side][kind] += 1
            board = board.play(cell)
            moves.append(cell)
        winner = OTHER[board.turn] if board.turn else board.winner
        winners[winner and side_of[winner]] += 1
        played.append(Game(side_of["X"], moves, winner))
        advance(0)
    return Match(games, winners["A"], winners[None], winners["B"], mistakes, forfeits, played)


def _report(a: str, b: str, match: Match) -> str:
    a, b = printable(a), printable(b)
    counts = [("Won", match.wins, match.losses)]
    if any(match.forfeits.values()):
        counts.append(("Forfeited", match.forfeits["A"], match.forfeits["B"]))
    counts += [(words, match.mistakes["A"][kind], match.mistakes["B"][kind]) for kind, words in KINDS.items()]
    rows = [("", a, b), *((label, f"{left:,}", f"{right:,}") for label, left, right in counts)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [f"{label:<{widths[0]}}  {left:>{widths[1]}}  {right:>{widths[2]}}" for label, left, right in rows]
    score = f"{a} won {match.wins:,}, drew {match.draws:,} and lost {match.losses:,}"
    return "\n".join([f"In {match.games:,} game{'s' * (match.games > 1)} against {b}, {score}.", "", *table])
