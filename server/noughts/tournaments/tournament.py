"""The tournament as it is stored. It shares no struct with a reply, so only this file sets the format."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from noughts.game.analysis import Reason
from noughts.game.board import Cell, Mark
from noughts.rooms.matches import GAMES
from noughts.rooms.room import Link
from noughts.words import ENGLISH

MAX_PLAYERS = 200
MAX_ROUNDS = 20
Status = Literal["open", "playing", "between", "finished"]
# A round's rooms are yet to be made, and nobody is shown it; its games are on; the host has had them cut short; and
# all its results are in the standings.
Phase = Literal["paired", "playing", "ending", "over"]


class Entrant(Struct, frozen=True, omit_defaults=True, gc=False):
    number: int
    name: str
    key: str
    """The hash of their token, which is also the key of their seat in each round."""
    program: bool = False
    nodes: tuple[str, ...] = ()
    left: bool = False
    # These three sum their collected games up.
    half_points: int = 0
    moves: int = 0
    mistakes: int = 0
    real_name: str | None = None
    """What they typed, if `name` is a nickname. Only the host's report may show it."""
    revised_at: int = 0
    """The tournament's `writes` when the host last changed their name or key."""
    restored_from: int | None = None
    """The newcomer who was last given this place."""


class Played(Struct, frozen=True, array_like=True, gc=False):
    moves: str
    winner: Mark | None
    reason: Reason
    cut_short: bool = False
    unplayed: bool = False
    """Neither of the pairing's games had a move, so neither scores."""


class Pairing(Struct, frozen=True, array_like=True, gc=False):
    room: str
    players: tuple[int, int | None]
    """The two players, of whom the first has X in the first game. None is the bot."""
    games: tuple[Played, ...] = ()
    """The pairing's games, as far as they have been collected from its room."""

    def sides(self, index: int) -> dict[Mark, int | None]:
        return {"X": self.players[index % 2], "O": self.players[1 - index % 2]}


class Round(Struct, frozen=True, omit_defaults=True, gc=False):
    pairings: tuple[Pairing, ...]
    start: tuple[Cell, ...] = ()
    # These two are how `phase` is stored.
    has_rooms: bool = False
    is_ending: bool = False
    late: tuple[Pairing, ...] = ()
    """The pairings of latecomers, until their rooms are made and they join the rest."""

    @property
    def phase(self) -> Phase:
        if not self.has_rooms:
            return "paired"
        if not self.late and all(len(pairing.games) == GAMES for pairing in self.pairings):
            return "over"
        return "ending" if self.is_ending else "playing"


class Tournament(Struct, frozen=True, omit_defaults=True, gc=False):
    code: str
    title: str
    host_key: str
    initial: int
    increment: int
    """Each game's clock, in ms. Both are 0 if the games have none."""
    nicknames: bool = False
    date: str | None = None
    created: int = 0
    """The service time at which it was made. It tells two tournaments of one code apart."""
    writes: int = 0
    version: int = 0
    entrants: tuple[Entrant, ...] = ()
    last_number: int = 0
    rounds: tuple[Round, ...] = ()
    entry_closed: bool = False
    is_finishing: bool = False
    nodes: tuple[str, ...] = ()
    """Every node with a socket here."""
    spent_keys: tuple[str, ...] = ()
    """The keys of earlier hosts' links, and of the last entrants who went unplayed and so left no other trace."""
    unrevised: tuple[int, ...] = ()
    """The players whose rooms may still have an old name or key."""
    is_deleting: bool = False
    language: str = ENGLISH
    """The language of the tournament's creator, for nicknames and previews."""
    links: tuple[Link, ...] = ()

    @property
    def keys(self) -> set[str]:
        """The hashes of the tokens that hold a place, the host's too."""
        return {self.host_key, *(each.key for each in self.entrants if not each.left)}

    @property
    def by_number(self) -> dict[int, Entrant]:
        return {each.number: each for each in self.entrants}

    @property
    def last_pairings(self) -> tuple[Pairing, ...]:
        """The last round's pairings, whether or not their rooms have been made."""
        return self.rounds[-1].pairings + self.rounds[-1].late if self.rounds else ()

    @property
    def room_count(self) -> int:
        return sum(len(each.pairings) + len(each.late) for each in self.rounds)

    @property
    def phase(self) -> Phase | None:
        """The phase of the last round."""
        return self.rounds[-1].phase if self.rounds else None

    @property
    def shown_rounds(self) -> tuple[Round, ...]:
        return self.rounds[:-1] if self.phase == "paired" else self.rounds

    @property
    def is_in_a_round(self) -> bool:
        return self.phase not in (None, "over")

    @property
    def status(self) -> Status:
        if self.is_finishing and not self.is_in_a_round:
            return "finished"
        if not (rounds := self.shown_rounds):
            return "open"
        return "between" if rounds[-1].phase == "over" else "playing"

    def entrant(self, key: str) -> Entrant | None:
        """The one who holds this key, unless they have left."""
        return next((each for each in self.entrants if each.key == key and not each.left), None)

    def has_replaced(self, earlier: "Tournament") -> bool:
        """Whether this is another tournament under the same code."""
        return self.created != earlier.created

    def has_paired(self, number: int) -> bool:
        return any(number in pairing.players for each in self.rounds[::-1] for pairing in each.pairings + each.late)

    def with_entrant(self, entrant: Entrant) -> "Tournament":
        return replace(
            self, entrants=tuple(entrant if each.number == entrant.number else each for each in self.entrants)
        )

    def with_last_round(self, **changes: object) -> "Tournament":
        return replace(self, rounds=(*self.rounds[:-1], replace(self.rounds[-1], **changes)))
