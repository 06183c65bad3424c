"""What the server sends about a tournament."""

from msgspec import Raw, Struct

from noughts.game.analysis import Result
from noughts.game.board import Cell, Mark
from noughts.game.mistakes import MistakeKind
from noughts.protocol.replies import State, TimeControl


class Entrant(Struct, frozen=True):
    player: int
    name: str
    online: bool
    points: float
    rank: int | None
    """The place in the standings, which equals share. None for one who has left."""
    left: bool
    program: bool


class Pairing(Struct, frozen=True):
    room: str
    players: tuple[int, int | None]
    """The two players, of whom the first has X in the first game. None is the Easy bot."""
    games: int
    """How many of its two games are in the standings."""
    unplayed: bool
    """Neither player moved in either game, so neither scored."""


class Standing(Struct, frozen=True):
    """A whole snapshot of a tournament, the same for everyone in it."""

    code: str
    title: str
    version: int
    status: str
    round: int
    players: list[Entrant]
    """The entrants, best first."""
    pairings: list[Pairing]
    open: bool
    """Whether newcomers are let in."""
    time_control: TimeControl
    """Each game's clock: zero and zero if the games are untimed."""
    nicknames: bool
    untimed: bool


class OwnRoom(Struct):
    room: str
    round: int
    mark: Mark
    """The player's mark in its first game."""


class Entered(Struct, tag="entered"):
    token: str | None
    player: int | None
    host: bool
    tournament: Raw
    """A `Standing`, encoded once for all subscribers."""
    rooms: list[OwnRoom]
    """The room of each round in which this player has been paired so far."""


class TournamentFrame(Struct, tag="tournament"):
    tournament: Standing


class Boards(Struct, tag="boards"):
    boards: list[State]
    """The states of the round's rooms that have changed since this socket was last sent them."""
    now: int


class LeftTournament(Struct, tag="left_tournament"):
    reason: str


class ReportedGame(Struct, omit_defaults=True):
    round: int
    X: int | None
    O: int | None  # noqa: E741
    moves: tuple[Cell, ...]
    given: int
    result: Result
    link: str
    cause: str | None = None


class ReportedPlayer(Struct):
    player: int
    name: str
    points: float
    mistakes: dict[MistakeKind, int]
    rank: int | None
    moves: int
    real_name: str | None
    accuracy: float | None
    """The share of their moves that were no mistake."""


class HardPosition(Struct):
    """A position that players found hard. It stands for its rotated and mirrored forms too."""

    board: str
    kind: str
    """The commonest mistake there."""
    wrong: int
    reached: int


class Report(Struct, tag="report"):
    games: list[ReportedGame]
    players: list[ReportedPlayer]
    positions: list[HardPosition]
    title: str
    date: str | None
    """The day on which the tournament was made, as 2026-03-14. None if its record has no date."""
