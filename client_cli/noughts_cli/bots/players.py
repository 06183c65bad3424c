"""What the commands need of a bot, the three bots that need no file, and their seeds."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Literal, Protocol

from noughts.game import bots
from noughts.game.board import Board, Cell

Level = Literal["perfect", "easy", "random"]
LEVELS: dict[str, Level] = {"perfect": "perfect", "easy": "easy", "random": "random"}


class Bot(Protocol):
    async def choose(self, board: Board) -> Cell:
        """A legal move, or else it raises Fault. One call at a time."""


@dataclass(frozen=True, slots=True)
class BuiltInBot:
    level: Level
    rng: Random

    async def choose(self, board: Board) -> Cell:
        if self.level == "random":
            return self.rng.choice(board.legal_moves())
        return bots.choose(board, self.level, self.rng)


def seeds_from(seed: int | None) -> Iterator[int | None]:
    """A seed for each bot, so that two copies of a file do not roll the same dice."""
    rng = Random(seed)
    while True:
        yield None if seed is None else rng.getrandbits(32)
