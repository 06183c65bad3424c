"""What the server sends. These are made for every move, so they are msgspec structs, which encode fast.

The Python client reads states into the same structs. A word to which a later server may add values is a plain `str`.
"""

import json
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.json import Encoder

from noughts.game.analysis import Result
from noughts.game.board import Cell, Mark, empty_cells

Status = Literal["waiting", "playing", "finished"]
Departure = Literal["left", "closed", "expired"]
ReactionName = Literal["hello", "well_played", "oops", "thinking", "good_game", "thanks"]
# The cause of a draw that the players did not agree to.
CUT_SHORT = "round_ended"
# The cause of two lost games that give nobody a point.
UNPLAYED = "unplayed"

encode = Encoder().encode


def with_id(body: bytes, request_id: str | int | None) -> bytes:
    """Adds a request's id to an encoded reply, so that one encoding serves a whole room."""
    if request_id is None:
        return body
    # The standard library escapes a lone surrogate, where msgspec would refuse it.
    written = b"%d" % request_id if isinstance(request_id, int) else json.dumps(request_id).encode()
    return b'%b,"id":%b}' % (body[:-1], written)


class Player(Struct, frozen=True, gc=False):
    seat: int
    name: str
    bot: str | None
    online: bool
    score: int
    left: bool
    can_offer_draw: bool
    """False from a declined offer until this player's next move."""
    rematch_after: int | None
    """After a declined offer of a rematch, the service time from which this player can make another."""
    program: bool
    """Whether the player says that they are someone's own bot."""


class Clock(Struct, frozen=True):
    """The milliseconds that each side had left when the state was sent."""

    X: int
    O: int  # noqa: E741
    running: Mark | None
    held: int
    """The running clock stands still for this many ms more, as its player's node has stopped."""


class TimeControl(Struct, frozen=True):
    """A clock's settings, in seconds."""

    initial: float
    increment: float


class Deadline(Struct, frozen=True):
    """What happens to `mark` at service time `at` (ms), unless they come back or make their first move."""

    mark: Mark
    kind: str
    at: int


class Match(Struct, frozen=True):
    """What makes a room one of a tournament's."""

    tournament: str
    round: int
    next_game_at: int | None
    cause: str | None
    """Why the game was drawn, if the players did not agree to it."""


class Terms(Struct, frozen=True, omit_defaults=True):
    """The clock and the start of the games to come. With neither, a game is untimed and begins on the empty board."""

    clock: TimeControl | None = None
    sharp: bool = False


class Reaction(Struct, frozen=True):
    seat: int
    reaction: str
    number: int
    """A count that rises with each reaction in the room."""


class State(Struct, frozen=True, gc=False):
    """A whole snapshot of a room, the same for everyone in it."""

    room: str
    version: int
    status: str
    game: int
    board: str
    moves: tuple[Cell, ...]
    turn: Mark | None
    players: dict[Mark, Player | None]
    draw_offer: Mark | None
    rematch_offer: Mark | None
    clock: Clock | None
    result: Result | None
    draws: int
    spectators: int
    public: bool
    quick: bool
    time_control: TimeControl | None
    deadlines: tuple[Deadline, ...]
    move_due: int | None
    """In a public room or a tournament with no clock, the service time by which the side to move must move."""
    given: int
    """This many of the moves are the position from which the game started."""
    match: Match | None
    patient: bool
    """In its games with no clock, nobody loses just by being away."""
    claim_at: int | None
    """The service time from which the player who stayed may claim the game or the seat of the one who is away."""
    sharp: bool
    rematch_terms: Terms | None
    """The terms of the standing offer of a rematch, if it changes anything."""
    reaction: Reaction | None
    arranged: bool
    """An admin has seated its players."""
    awaited: tuple[Mark, ...]
    """The players of an arranged match who have yet to come. Until they have, no deadline or clock runs."""

    @property
    def empty_cells(self) -> list[Cell]:
        return empty_cells(self.board)


class StateFrame(Struct, tag="state", gc=False):
    state: State
    now: int
    """Service time in ms, against which to read the state's deadlines."""


class Joined(Struct, tag="joined", omit_defaults=True):
    room: str
    token: str | None
    seat: int | None
    mark: Mark | None
    state: State
    now: int
    site: str = ""
    """The address to put in links, if the server has been given one."""


class Rooms(Struct, tag="rooms"):
    rooms: list[State]
    strangers: bool = True
    """False if this server has no public rooms and no quick match."""
    ids: dict[str, list[str | None]] | UnsetType = UNSET
    """Only for an admin: by room and seat, an id for that player, which `admin_block` takes as a `report`."""


class HeldSeat(Struct):
    seat: int
    state: State


class HeldPlace(Struct):
    """What a token holds in a tournament. The host has no `player` and no `name`."""

    player: int | None
    host: bool
    name: str | None
    title: str
    status: str


class Seats(Struct, tag="seats"):
    seats: list[HeldSeat | None]
    """An item for each seat that was asked about, which is None if it is gone."""
    now: int
    places: list[HeldPlace | None]
    """The place that each token holds, if its code is a tournament's, in the same order."""


class FinishedGame(Struct, frozen=True):
    game: int
    moves: tuple[Cell, ...]
    given: int
    result: Result
    players: dict[Mark, str]
    link: str
    """The path of its review, which works for ever."""


class Games(Struct, tag="games"):
    games: list[FinishedGame]


class Left(Struct, tag="left", omit_defaults=True):
    reason: Departure
    message: str | None = None
    retry_after: int | None = None
    """`message` and `retry_after` are as in a `blocked` error, for the player whose block has closed the room."""


class LinkKey(Struct, tag="link"):
    key: str
    """The key goes after `#key=` in a personal link, and works once."""


class Reported(Struct, tag="reported"):
    pass


class Error(Struct, tag="error", omit_defaults=True):
    code: str
    message: str
    retry_after: int | None = None
    """If the request only came too soon, the ms after which it may be sent again."""


class QrCode(Struct, tag="qr_code"):
    rows: list[str]
    """A 1 for each dark square, and a 0 for each light one. The light border is left to the client."""


class Pong(Struct, tag="pong"):
    healthy: bool
    """False while this node cannot reach its store. Another node may."""
