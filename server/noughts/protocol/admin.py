"""An admin's requests and their replies. Each request carries the site's admin token, so a socket has no login."""

from typing import Annotated, Literal, Self

from msgspec import Struct
from pydantic import Field, model_validator

from noughts.game.analysis import Result
from noughts.game.board import Cell, Mark
from noughts.protocol.fields import (
    Model,
    Name,
    Request,
    RoomCode,
    SeatNumber,
    Start,
    StoredName,
    TimeControl,
    check_start,
)
from noughts.words import t

BLOCK_DAYS, LONGEST_WAIT = 7, 25
# An app's own name for something. No player is sent it.
OwnString = Annotated[str, Field(max_length=200)]


class ByAdmin(Request):
    admin_token: str = Field(repr=False)


class AdminStatus(ByAdmin):
    type: Literal["admin_status"] = "admin_status"


class AdminRooms(ByAdmin):
    type: Literal["admin_rooms"] = "admin_rooms"


class AdminReports(ByAdmin):
    type: Literal["admin_reports"] = "admin_reports"


class AdminBlocks(ByAdmin):
    type: Literal["admin_blocks"] = "admin_blocks"


class AdminClose(ByAdmin):
    type: Literal["admin_close"] = "admin_close"
    code: RoomCode


class AdminBlock(ByAdmin):
    type: Literal["admin_block"] = "admin_block"
    code: RoomCode
    seat: SeatNumber | None = None
    report: str | None = None
    name: StoredName | None = None
    days: float = Field(default=BLOCK_DAYS, gt=0, le=3650)


class AdminUnblock(ByAdmin):
    type: Literal["admin_unblock"] = "admin_unblock"
    block: str


class AdminErase(ByAdmin):
    """Looks through one page of the store, or only at `code`."""

    type: Literal["admin_erase"] = "admin_erase"
    name: StoredName
    code: RoomCode | None = None
    dry_run: bool = False
    cursor: int = Field(default=0, ge=0, le=2**64 - 1)


class AdminHost(ByAdmin):
    type: Literal["admin_host"] = "admin_host"
    code: RoomCode


class Invitee(Model):
    name: Name
    id: OwnString | None = None


class AdminArrange(ByAdmin):
    """Arranges a match. The first of the players is X."""

    type: Literal["admin_arrange"] = "admin_arrange"
    players: list[Invitee] = Field(min_length=2, max_length=2)
    reference: OwnString | None = None
    clock: TimeControl | None = None
    start: Start | None = None
    sharp: bool = False

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        check_start(self.start, self.sharp)
        if self.reference == "":
            raise ValueError(t("A reference cannot be empty. Leave it out instead."))
        return self


class AdminResults(ByAdmin):
    type: Literal["admin_results"] = "admin_results"
    after: int = Field(default=0, ge=0, lt=2**53, strict=False)
    wait: float = Field(default=0, ge=0, le=LONGEST_WAIT)


AdminQuery = AdminStatus | AdminRooms | AdminReports | AdminBlocks | AdminResults
AdminRequest = AdminQuery | AdminArrange | AdminClose | AdminBlock | AdminUnblock | AdminErase | AdminHost


class NodeStatus(Struct, frozen=True):
    """One node of the site. Of one that holds a lease but does not answer, only the name is known."""

    name: str
    version: str | None = None
    sockets: int | None = None
    rooms: int | None = None
    healthy: bool = False
    players: int | None = None
    """Sockets that have a seat in a room."""
    games: int | None = None
    """The games in play. One that spans nodes is counted by only one of them."""
    tournaments: int | None = None


class StoredCounts(Struct):
    rooms: int
    tournaments: int


class SiteStatus(Struct, tag="site_status"):
    nodes: list[NodeStatus]
    players: int
    games: int
    store_up: bool
    """Without its store, a node can speak only for itself."""
    stored: StoredCounts | None
    """All rooms and tournaments, empty or not. Null while the store is down, or a very large one is first counted."""


class ReportedSeat(Struct):
    id: str
    room: str
    seat: int
    name: str
    count: int
    at: str
    """When it was last reported, in ISO 8601."""


class Reports(Struct, tag="reports"):
    reports: list[ReportedSeat]


class Block(Struct):
    id: str
    room: str
    seat: int
    name: str
    until: str


class Blocks(Struct, tag="blocks"):
    blocks: list[Block]
    closed: list[str] = []
    """The rooms that `admin_block` has closed."""


class Closed(Struct, tag="closed"):
    code: str
    kind: str
    """A room or a tournament."""


class Erasure(Struct):
    kind: str
    """A room or a tournament, or the report, the block or the result that names a room."""
    code: str


class Erased(Struct, tag="erased"):
    found: list[Erasure]
    searched: int
    """How many records this page held."""
    cursor: int
    """The cursor with which to ask for the next page, or 0 after the last."""


class HostKey(Struct, tag="host_key"):
    code: str
    token: str
    key: str
    """The key of a link that works once."""
    site: str
    """The address to put in links, or empty if the server has not been given one."""


class Invited(Struct, frozen=True):
    id: str | None
    name: str
    token: str
    link: str


class Arranged(Struct, tag="arranged", frozen=True):
    room: str
    players: list[Invited]
    """The two players, of whom the first is X in the first game."""


class Contestant(Struct, frozen=True):
    id: str | None
    name: str


class MatchResult(Struct, frozen=True):
    """One finished game of an arranged match."""

    cursor: int
    room: str
    reference: str | None
    game: int
    players: dict[Mark, Contestant]
    moves: tuple[Cell, ...]
    given: int
    result: Result
    ended: str
    """When the game ended, in ISO 8601 and UTC."""
    link: str
    """The path of its review."""


class Results(Struct, tag="results"):
    results: list[MatchResult]
    """The results, oldest first."""
    cursor: int
    """The cursor from which to read on."""
