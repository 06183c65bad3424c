"""Every request. `parsing` turns a frame into one."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    model_validator,
)

from noughts.game.analysis import Result
from noughts.game.board import Board, Mark, board_of, replay
from noughts.game.bots import Level
from noughts.game.diagrams import read_board
from noughts.game.notation import read_cell
from noughts.protocol.games import Game, read_game, read_position
from noughts.protocol.invitations import read_code
from noughts.protocol.names import ANONYMOUS, read_name

MAX_FRAME = 4096
RequestId = str | int | None


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: object) -> object:
    return "random" if _lower(value) == "random" else value.strip().upper() if isinstance(value, str) else value


def _move_list(value: object) -> object:
    return list(read_game(value).moves) if isinstance(value, str) else value


def _game(value: object) -> Game:
    if isinstance(value, str):
        return read_game(value)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return Game(tuple(map(read_cell, value)))
    raise ValueError("The moves should be a list of cells, or text.")


Name = Annotated[str, AfterValidator(read_name)]
RoomCode = Annotated[str, AfterValidator(read_code)]
TypedCell = Annotated[str, AfterValidator(read_cell)]
TypedMark = Annotated[Mark, BeforeValidator(_upper)]
TypedLevel = Annotated[Level, BeforeValidator(_lower)]
OwnToken = Annotated[str, Field(min_length=22, max_length=64)]
Moves = Annotated[list[TypedCell], BeforeValidator(_move_list)]


class Model(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


class Request(Model):
    id: RequestId = None


class TimeControl(Model):
    initial: float = Field(ge=5, le=3600)
    increment: float = Field(default=0, ge=0, le=60)


class Start(Model):
    """A position. `position` is either of the other two, as a person typed or pasted it."""

    board: Annotated[str, AfterValidator(read_board)] | None = None
    moves: Moves | None = None
    position: str | None = None
    first: TypedMark = "X"

    @model_validator(mode="after")
    def _one_position(self) -> Self:
        if [self.board, self.moves, self.position].count(None) != 2:
            raise ValueError("Give either a board or moves.")
        if self.position is None:
            return self
        read = read_position(self.position)
        return self.model_copy(update={"board": read.board, "moves": read.moves, "first": read.first or self.first})

    def reached(self) -> Board:
        """Raises Impossible."""
        return board_of(self.board, self.first) if self.board else replay(self.moves or [], self.first)[-1]


class Create(Request):
    type: Literal["create"] = "create"
    name: Name = ANONYMOUS
    mark: Annotated[Literal["X", "O", "random"], BeforeValidator(_upper)] | None = None
    bot: TypedLevel | None = None
    clock: TimeControl | None = None
    public: bool = False
    start: Start | None = None
    token: OwnToken | None = None


class Join(Request):
    type: Literal["join"] = "join"
    room: RoomCode
    name: Name = ANONYMOUS
    token: OwnToken | None = None


class Resume(Request):
    type: Literal["resume"] = "resume"
    room: RoomCode
    token: str


class Watch(Request):
    type: Literal["watch"] = "watch"
    room: RoomCode


class QuickMatch(Request):
    type: Literal["quick_match"] = "quick_match"
    name: Name = ANONYMOUS
    token: OwnToken | None = None


class ListRooms(Request):
    type: Literal["list_rooms"] = "list_rooms"


class SeatToken(Model):
    room: str
    token: str


class ListSeats(Request):
    type: Literal["list_seats"] = "list_seats"
    seats: list[SeatToken] = Field(max_length=30)


class ListGames(Request):
    type: Literal["list_games"] = "list_games"


class Leave(Request):
    type: Literal["leave"] = "leave"


class Ping(Request):
    type: Literal["ping"] = "ping"


class InRoom(Request):
    """A player's request, which may say what they were looking at."""

    def is_stale(self, game: int, ply: int) -> bool:
        return False


class AddBot(InRoom):
    type: Literal["add_bot"] = "add_bot"
    level: TypedLevel = "perfect"


class Rename(InRoom):
    type: Literal["rename"] = "rename"
    name: Name = ANONYMOUS


class InGame(InRoom):
    """A request about one game of a room."""

    game: int | None = None

    def is_stale(self, game: int, ply: int) -> bool:
        return self.game not in (None, game)


class InPosition(InGame):
    """A request about one position of a game."""

    ply: int | None = None

    def is_stale(self, game: int, ply: int) -> bool:
        return self.game not in (None, game) or self.ply not in (None, ply)


class Move(InPosition):
    type: Literal["move"] = "move"
    cell: TypedCell


class OfferDraw(InPosition):
    type: Literal["offer_draw"] = "offer_draw"


class AcceptDraw(InPosition):
    type: Literal["accept_draw"] = "accept_draw"


class DeclineDraw(InPosition):
    type: Literal["decline_draw"] = "decline_draw"


class Resign(InPosition):
    type: Literal["resign"] = "resign"


class Rematch(InGame):
    type: Literal["rematch"] = "rematch"


class DeclineRematch(InGame):
    type: Literal["decline_rematch"] = "decline_rematch"


class Analyze(Request, Start):
    type: Literal["analyze"] = "analyze"


class Ending(Model):
    winner: TypedMark | None = None
    reason: str


class ReviewGame(Request):
    """It takes the fields of one of a room's `games`, or else a game's link in place of the moves."""

    type: Literal["review"] = "review"
    moves: Annotated[Game, PlainValidator(_game)]
    first: TypedMark | None = None
    given: int | None = None
    result: Ending | None = None
    players: dict[Mark, Name] | None = None

    @property
    def game(self) -> Game:
        game = self.moves
        result = Result(self.result.winner, self.result.reason) if self.result else game.result
        given = game.given if self.given is None else self.given
        return Game(game.moves, given, result, self.players or game.players, self.first or game.first)


class Practice(Request):
    type: Literal["practice"] = "practice"
    topic: Annotated[str, BeforeValidator(_lower)] = "lines"
    task: str | None = None


class Answer(Request):
    type: Literal["answer"] = "answer"
    task: str
    answer: str


Entry = Create | Join | Resume | Watch | QuickMatch
Action = AddBot | Rename | Move | OfferDraw | AcceptDraw | DeclineDraw | Resign | Rematch | DeclineRematch
Change = Action | Leave
Question = Analyze | ReviewGame | Practice | Answer
AnyRequest = Entry | Action | Question | ListRooms | ListSeats | ListGames | Leave | Ping
