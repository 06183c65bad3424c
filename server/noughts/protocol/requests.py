"""Every request, and the parser that turns any frame into one of them or into a clear refusal."""

import json
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from noughts.game.board import Mark
from noughts.game.bots import Level
from noughts.game.diagrams import read_board
from noughts.game.notation import read_cell, read_cells
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import read_code
from noughts.protocol.names import ANONYMOUS, read_name

MAX_FRAME = 4096
RequestId = str | int | None


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: object) -> object:
    return "random" if _lower(value) == "random" else value.strip().upper() if isinstance(value, str) else value


def _move_list(value: object) -> object:
    return read_cells(value) if isinstance(value, str) else value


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


class Create(Request):
    type: Literal["create"] = "create"
    name: Name = ANONYMOUS
    mark: Annotated[Literal["X", "O", "random"], BeforeValidator(_upper)] = "X"
    bot: TypedLevel | None = None
    clock: TimeControl | None = None
    public: bool = False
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


class Analyze(Request):
    type: Literal["analyze"] = "analyze"
    board: Annotated[str, AfterValidator(read_board)] | None = None
    moves: Moves | None = None
    first: TypedMark = "X"

    @model_validator(mode="after")
    def _one_position(self) -> "Analyze":
        if (self.board is None) == (self.moves is None):
            raise ValueError("Give either a board or moves.")
        return self


class ReviewGame(Request):
    type: Literal["review"] = "review"
    moves: Moves
    first: TypedMark = "X"


class Practice(Request):
    type: Literal["practice"] = "practice"
    topic: Annotated[str, BeforeValidator(_lower)] = "lines"


class Answer(Request):
    type: Literal["answer"] = "answer"
    task: str
    answer: str


Entry = Create | Join | Resume | Watch | QuickMatch
Action = AddBot | Rename | Move | OfferDraw | AcceptDraw | DeclineDraw | Resign | Rematch | DeclineRematch
Change = Action | Leave
Question = Analyze | ReviewGame | Practice | Answer
AnyRequest = Entry | Action | Question | ListRooms | ListSeats | Leave | Ping

REQUESTS: dict[str, type[Request]] = {model.model_fields["type"].default: model for model in get_args(AnyRequest)}
_ADAPTER: TypeAdapter[AnyRequest] = TypeAdapter(Annotated[AnyRequest, Field(discriminator="type")])


class Rejected(Refused):
    """A request that is refused unread, or read no further than its `id`."""

    def __init__(self, code: Code, message: str, request_id: RequestId) -> None:
        super().__init__(code, message)
        self.id = request_id


class BadRequest(Rejected):
    def __init__(self, message: str, request_id: RequestId = None) -> None:
        super().__init__(Code.BAD_REQUEST, message, request_id)


def parse(frame: bytes) -> AnyRequest:
    try:
        request: AnyRequest = _ADAPTER.validator.validate_json(frame)
    except ValidationError:
        return _parse_slowly(frame)
    return request


def _parse_slowly(frame: bytes) -> AnyRequest:
    """Takes null for a field left out, and finds the `id` that a refusal must repeat."""
    try:
        fields: Any = json.loads(frame.decode())
    except (ValueError, RecursionError):
        raise BadRequest("A frame must be JSON, in UTF-8.") from None
    if not isinstance(fields, dict):
        raise BadRequest('A frame must be one JSON object, such as {"type": "create"}.')
    request_id = fields.get("id")
    if request_id is not None and type(request_id) not in (str, int):
        raise BadRequest("The id must be a string or an integer.")
    if not isinstance(fields.get("type"), str) or fields["type"] not in REQUESTS:
        raise BadRequest(f"The type must be one of: {', '.join(REQUESTS)}.", request_id)
    try:
        return _ADAPTER.validate_python({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        # Pydantic's own text repeats the input, which may be a token.
        fault = error.errors(include_input=False)[0]
        if fault["type"] == "value_error":
            raise BadRequest(str(fault["ctx"]["error"]), request_id) from None
        field = ".".join(map(str, fault["loc"][1:])) or "request"
        problem = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
        # Pydantic's messages begin with "Input should", "String should" or "Field required".
        _, should, rest = problem.partition(" should ")
        words = f"The {field} should {rest}." if should else f"The {field} is missing or wrong."
        raise BadRequest(words, request_id) from None
