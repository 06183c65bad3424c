"""The room as it is stored. It shares no struct with a reply, so only this file sets the format: see `record`."""

from collections.abc import Callable, Container, Mapping
from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from noughts.game.analysis import Reason
from noughts.game.board import EMPTY, MARKS, OTHER, Board, Cell, Line, Mark, board_of
from noughts.game.bots import Level
from noughts.protocol.replies import Status
from noughts.words import ENGLISH


class Moment(Struct, frozen=True, gc=False):
    """All that a rule may know of the world outside its room. Times are service time, in ms."""

    now: int
    arrived: int
    """The time at which the request reached the node. Waiting in a queue costs its sender nothing."""
    grace: int
    node: str
    """The node that is deciding."""
    living: Container[str]
    stopped: Mapping[str, int]
    """The last heartbeat of each node whose lease has lately expired. It counts as living for a while yet."""
    rng: Random
    is_blocked: Callable[[str], bool] = lambda text: False
    """Whether a code or a nickname holds one of the site's blocked words."""

    def is_working(self, node: str) -> bool:
        return node in self.living and node not in self.stopped


class Terms(Struct, frozen=True, omit_defaults=True, gc=False):
    clock: tuple[int, int] | None = None
    """The initial time and the increment, in ms."""
    sharp: bool = False


class Seat(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    key: str | None = None
    """The hash of the seat's token. A bot has none, and nor has a player who left."""
    bot: Level | None = None
    program: bool = False
    host: bool = False
    nodes: tuple[str, ...] = ()
    """The nodes on which the seat has a socket."""
    score: int = 0
    draw_declined: bool = False
    rematch_after: int | None = None
    """The time until which this player cannot offer a rematch, as their last offer was declined."""
    keeps_rematch: bool = False
    """Whether this player offered a rematch, and then went offline."""
    kept_terms: Terms | None = None
    """The terms of the rematch that they offered before going offline."""
    react_after: int | None = None
    revised_at: int = 0
    """The last of a tournament host's changes to this player that the seat has had."""
    excused_until: int | None = None
    """The end of the seat's excuse, set from when its nodes stop until the player is back: see `excuses`."""
    former_names: tuple[tuple[int, str], ...] = ()
    """The player's earlier names, oldest first, each with the last game that ended under it."""
    address: str = ""
    """A keyed hash of the address from which the seat was taken, kept only in a room with strangers."""

    def name_in(self, game: int) -> str:
        """A finished game keeps its names, as they are part of its link."""
        return next((name for last, name in self.former_names if game <= last), self.name)

    def charged_from(self, now: int) -> int:
        """The time at which a clock or a deadline that starts now begins to count."""
        return now if self.excused_until is None else max(now, self.excused_until)

    @property
    def left(self) -> bool:
        return self.key is None and self.bot is None


class Timing(Struct, frozen=True, gc=False):
    """A game's clocks, in ms. Once `since` is past, the side to move has `now - since` less than `left` says."""

    initial: int
    increment: int
    left: dict[Mark, int]
    since: int | None = None


class Deadline(Struct, frozen=True, gc=False):
    """What happens to `mark` at service time `at`, unless they come back or make their first move."""

    mark: Mark
    kind: Literal["abandoned", "seat_freed", "first_move"]
    at: int


class Ending(Struct, frozen=True, gc=False):
    winner: Mark | None
    reason: Reason
    lines: tuple[Line, ...] = ()


class PastGame(Struct, frozen=True, array_like=True, gc=False):
    """A finished game, kept short as every move writes it again. Who had X follows from its number."""

    game: int
    moves: str
    winner: Mark | None
    reason: Reason
    given: int | None = None
    """The length of this game's start, or None if that is the same as the room's."""


class Reaction(Struct, frozen=True, array_like=True, gc=False):
    seat: int
    name: str
    number: int
    version: int
    """The version that the reaction gave the room."""
    version_before: int
    """The room's version before the run of reactions that ends with this one."""


class Match(Struct, frozen=True, gc=False):
    """The pairing of a tournament that a room was made for."""

    tournament: str
    round: int
    table: int


class Arranged(Struct, frozen=True, gc=False):
    """What marks a room as an arranged match. The reference and each seat's id are the admin's own."""

    key: str
    """The first seat's key, as it was given. It tells this match from another under the same code."""
    reference: str | None
    ids: tuple[str | None, str | None]
    awaited: tuple[int, ...]
    """The seats whose players have yet to come."""


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A personal link: see `links`. `owner` and `secret` are the hashes of the token and of what it is sealed with."""

    owner: str
    secret: str
    sealed: bytes
    salt: bytes
    """The salt that, with the token, gives the key of an unused link. A used link has none."""


class Room(Struct, frozen=True, omit_defaults=True, gc=False):
    code: str
    seats: tuple[Seat | None, Seat | None]
    x_seat: int
    created: int = 0
    """The service time at which it was made, if it is a seek or its code can come again. It tells such rooms apart."""
    writes: int = 0
    """A count of every write, so it orders the copies that nodes send each other."""
    version: int = 0
    """A count of the writes that change the state on show, spectators apart."""
    game: int = 1
    draws: int = 0
    moves: tuple[Cell, ...] = ()
    given: int = 0
    """This many of the moves are the position from which this game started."""
    marks: str = EMPTY
    result: Ending | None = None
    draw_offer: Mark | None = None
    rematch_offer: Mark | None = None
    rematch_terms: Terms | None = None
    reaction: Reaction | None = None
    withdrawn_reaction: int = 0
    """The number of the last reaction that was removed when its sender left. Numbering goes on from it."""
    sharp: bool = False
    """Each game has a fresh sharp start. Otherwise each has the same start as the last."""
    patient: bool = False
    is_claimable: bool = False
    """A deadline that waits for a claim has passed with the claimant there, so it stays when they go."""
    timing: Timing | None = None
    deadlines: tuple[Deadline, ...] = ()
    move_due: int | None = None
    """The time at which the side to move loses, in a public room or a match with no clock."""
    public: bool = False
    quick: bool = False
    waits_behind: bool = False
    """Whether this room is the seek of an idler: a player who has lately failed to move."""
    seeking_since: int = 0
    """The time at which this room last became a seek."""
    is_closing: bool = False
    """Whether an admin is about to delete the room."""
    blocked: tuple[str, int] | None = None
    """The block for which the room is closing, if any: the address's hash, and the date in ms at which it ends."""
    spectators: tuple[tuple[str, int], ...] = ()
    """How many are watching on each node."""
    spent_keys: tuple[str, ...] = ()
    """The keys of the last players who gave a seat up, so that a late `join` cannot bring their token back."""
    earlier: tuple[PastGame, ...] = ()
    match: Match | None = None
    next_game_at: int | None = None
    """Between a match's games, when the second starts by itself."""
    cut_short_from: int | None = None
    """The first of a match's games that its host had drawn."""
    language: str = ENGLISH
    """The language of the room's creator, for its link's preview."""
    links: tuple[Link, ...] = ()
    arranged: Arranged | None = None

    @property
    def keys(self) -> set[str]:
        """The hashes of the tokens that hold a seat."""
        return {seat.key for seat in self.seats if seat and seat.key}

    @property
    def board(self) -> Board:
        return board_of(self.marks, "X")

    @property
    def status(self) -> Status:
        if self.result:
            return "finished"
        return "playing" if self.seats[0] and self.seats[1] else "waiting"

    @property
    def has_strangers(self) -> bool:
        return self.public or self.quick

    @property
    def first_address(self) -> str:
        """The hash of the address whose room it counts as, among strangers."""
        return next((seat.address for seat in self.seats if seat and seat.address), "")

    @property
    def played(self) -> int:
        """The moves that the players have made in this game."""
        return len(self.moves) - self.given

    @property
    def untouched(self) -> bool:
        """Whether nothing has been played here yet, so that outside a match a seat can be given up at no cost."""
        return self.game == 1 and not self.played and self.result is None

    @property
    def nodes(self) -> tuple[str, ...]:
        """Every node with a socket in the room."""
        first, second = self.seats
        if first and second and first.nodes == second.nodes and not self.spectators:
            return first.nodes
        nodes = (first.nodes if first else ()) + (second.nodes if second else ())
        if self.spectators:
            nodes += tuple(node for node, _ in self.spectators)
        return nodes if len(nodes) < 2 else tuple(dict.fromkeys(nodes))

    @property
    def watching(self) -> int:
        return sum(count for _, count in self.spectators) if self.spectators else 0

    @property
    def waits_for_a_claim(self) -> Deadline | None:
        """The deadline of one who is away, if it does not fall by itself."""
        if self.patient and self.deadlines and not self.timing:
            [deadline, *_] = self.deadlines
            return None if self.player(OTHER[deadline.mark]).program else deadline
        return None

    def has_replaced(self, earlier: "Room") -> bool:
        """Whether this is another room under the same code."""
        return self.created != earlier.created

    def was_cut_short(self, game: int) -> bool:
        return self.cut_short_from is not None and game >= self.cut_short_from

    def index_of(self, mark: Mark) -> int:
        return self.x_seat if mark == "X" else 1 - self.x_seat

    def player(self, mark: Mark) -> Seat:
        """The seat of a side that is known to be taken."""
        seat = self.seats[self.x_seat if mark == "X" else 1 - self.x_seat]
        assert seat
        return seat

    def mark_of(self, key: str) -> Mark | None:
        first, second = self.seats
        if first and first.key == key:
            return MARKS[self.x_seat]
        return MARKS[1 - self.x_seat] if second and second.key == key else None

    def with_seat(self, mark: Mark, seat: Seat | None) -> "Room":
        seats = (self.seats[0], seat) if self.index_of(mark) else (seat, self.seats[1])
        return replace(self, seats=seats)

    def with_player(self, mark: Mark, **changes: object) -> "Room":
        return self.with_seat(mark, replace(self.player(mark), **changes))
