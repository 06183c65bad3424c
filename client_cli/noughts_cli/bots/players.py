"""What the commands need of a bot, and the three that need no file."""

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

    async def aclose(self) -> None: ...


@dataclass(frozen=True, slots=True)
class BuiltInBot:
    level: Level
    rng: Random

    async def choose(self, board: Board) -> Cell:
        if self.level == "random":
            return self.rng.choice(board.legal_moves())
        return bots.choose(board, self.level, self.rng)

    async def aclose(self) -> None:
        pass
