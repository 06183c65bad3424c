"""What requests are made of: each field reads its value as people type it."""

from contextlib import suppress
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

from noughts.game.board import Board, Mark, board_of, replay
from noughts.game.bots import Level
from noughts.game.diagrams import read_board
from noughts.game.notation import read_cell
from noughts.protocol.games import Game, read_game, read_position
from noughts.protocol.invitations import read_code
from noughts.protocol.names import has_ink, read_name, read_title
from noughts.protocol.replies import ReactionName
from noughts.words import t

MAX_FRAME = 4096
SHORTEST_TOKEN, LONGEST_TOKEN = 22, 64
RequestId = str | int | None


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: object) -> object:
    return "random" if _lower(value) == "random" else value.strip().upper() if isinstance(value, str) else value


def _move_list(value: object) -> object:
    return list(read_game(value).moves) if isinstance(value, str) else value


def _name_or_none(text: str) -> str | None:
    return read_name(text) if has_ink(text) else None


def _stored_name(text: str) -> str:
    if not has_ink(text):
        raise ValueError(t("Give the name to look for."))
    return read_name(text)


def _game(value: object) -> Game:
    if isinstance(value, str):
        return read_game(value)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return Game(tuple(map(read_cell, value)))
    raise ValueError(t("The moves should be a list of squares, or text."))


Name = Annotated[str, AfterValidator(read_name)]
RoomCode = Annotated[str, AfterValidator(read_code)]
TypedCell = Annotated[str, AfterValidator(read_cell)]
TypedMark = Annotated[Mark, BeforeValidator(_upper)]
TypedLevel = Annotated[Level, BeforeValidator(_lower)]
MarkChoice = Annotated[Literal["X", "O", "random"], BeforeValidator(_upper)]
TypedReaction = Annotated[ReactionName, BeforeValidator(_lower)]
Topic = Annotated[str, BeforeValidator(_lower)]
OwnToken = Annotated[str, Field(min_length=SHORTEST_TOKEN, max_length=LONGEST_TOKEN)]
TypedGame = Annotated[Game, PlainValidator(_game, json_schema_input_type=list[str] | str)]
NameOrNone = Annotated[str, AfterValidator(_name_or_none)] | None
StoredName = Annotated[str, AfterValidator(_stored_name)]
SeatNumber = Annotated[int, Field(ge=0, le=1)]
Title = Annotated[str, AfterValidator(read_title)]
Moves = Annotated[list[TypedCell], BeforeValidator(_move_list)]


class Model(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


class Request(Model):
    id: RequestId = None


class TimeControl(Model):
    initial: float = Field(ge=5, le=3600)
    increment: float = Field(default=0, ge=0, le=60)


class Terms(Model):
    clock: TimeControl | None = None
    sharp: bool = False


class Start(Model):
    """A position. `position` is either of the other two, as a person typed or pasted it."""

    board: Annotated[str, AfterValidator(read_board)] | None = None
    moves: Moves | None = None
    position: str | None = None
    first: TypedMark = "X"

    @model_validator(mode="before")
    @classmethod
    def _first_as_written(cls, fields: object) -> object:
        """Moves that say who started win over `first`, or their marks would be exchanged without a word."""
        if isinstance(fields, dict) and isinstance(moves := fields.get("moves"), str):
            # Unreadable moves are refused by their own field.
            with suppress(ValueError):
                if written := read_position(moves).first:
                    return fields | {"first": written}
        return fields

    @model_validator(mode="after")
    def _one_position(self) -> Self:
        if [self.board, self.moves, self.position].count(None) != 2:
            raise ValueError(t("Give either a board or moves."))
        if self.position is None:
            return self
        read = read_position(self.position)
        return self.model_copy(update={"board": read.board, "moves": read.moves, "first": read.first or self.first})

    def reached(self) -> Board:
        """Raises Impossible."""
        return board_of(self.board, self.first) if self.board else replay(self.moves or [], self.first)[-1]


def check_start(start: Start | None, sharp: bool) -> None:
    if sharp and start:
        # Translators: a start is a position to begin from. A tricky one is random, and one slip in it can lose.
        raise ValueError(t("Give either a start or tricky starts, not both."))
