"""An arranged match: a room in which an admin has seated two known people, and each game leaves a result."""

import base64
import hmac
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from noughts.game.board import MARKS, Cell, Mark
from noughts.protocol.admin import AdminArrange
from noughts.protocol.names import ANONYMOUS
from noughts.protocol.requests import Create
from noughts.rooms import history, seats
from noughts.rooms.room import Arranged, Ending, Moment, Room, Seat

RESULT_FORMAT = 1


class Contestant(msgspec.Struct, frozen=True):
    id: str | None
    name: str


class GameRecord(msgspec.Struct, frozen=True):
    """One finished game, as it is stored. `created` is its room's."""

    format: int
    kind: str
    room: str
    created: int
    reference: str | None
    game: int
    players: dict[Mark, Contestant]
    moves: tuple[Cell, ...]
    given: int
    result: Ending


_decode_result = msgspec.json.Decoder(GameRecord).decode


def tokens_for(secret: str, reference: str) -> list[str]:
    """The two players' tokens, which the same secret and reference always give again."""
    digests = (hmac.digest(secret.encode(), f"seat {seat} of {reference}".encode(), "sha256") for seat in (0, 1))
    return [base64.urlsafe_b64encode(each[:18]).decode() for each in digests]


def create(code: str, request: AdminArrange, keys: list[str], at: Moment) -> Room:
    """A new room for an arranged match. Each seat is a host's, so neither is ever freed."""
    first, second = request.players
    terms = {"clock": request.clock, "start": request.start, "sharp": request.sharp, "patient": request.clock is None}
    room = seats.create(code, Create.model_construct(None, name=first.name, mark="X", **terms), keys[0], at)
    arranged = Arranged(keys[0], request.reference, (first.id, second.id), awaited=(0, 1))
    return replace(room.with_seat("O", Seat(second.name, keys[1], host=True)), arranged=arranged, created=at.now)


def follow_presence(room: Room, arranged: Arranged) -> Room:
    """A player is awaited until they come. One who looks in and goes before any move is awaited again."""
    away = [index for index, seat in enumerate(room.seats) if seat and seat.key and not seat.nodes]
    awaited = tuple(index for index in away if index in arranged.awaited or not (room.played or room.result))
    return room if awaited == arranged.awaited else replace(room, arranged=replace(arranged, awaited=awaited))


def games_finished(room: Room) -> int:
    return room.game - (room.result is None)


def new_results(before: Room | None, after: Room) -> tuple[str, ...]:
    """The records of the games that have ended between the two, if the room is arranged."""
    if not (after.arranged and before and games_finished(after) > games_finished(before)):
        return ()
    results = []
    for game in history.finished_games(after)[games_finished(before) - games_finished(after) :]:
        # The first seat has X in the first game, and the marks swap after each.
        ids = after.arranged.ids[:: 1 if game.game % 2 else -1]
        players = {mark: Contestant(id_, game.players[mark]) for mark, id_ in zip(MARKS, ids, strict=True)}
        ending = msgspec.convert(game.result, Ending, from_attributes=True)
        facts = after.code, after.created, after.arranged.reference, game.game, players, game.moves, game.given, ending
        results.append(msgspec.json.encode(GameRecord(RESULT_FORMAT, "result", *facts)).decode())
    return tuple(results)


def read_result(data: bytes) -> GameRecord | None:
    """The result that a record holds, or None if the record is damaged or from a newer version."""
    with suppress(msgspec.DecodeError, UnicodeError):
        result = _decode_result(data)
        return result if result.format <= RESULT_FORMAT else None
    return None


def erase(result: GameRecord, is_the_name: Callable[[str], bool]) -> GameRecord:
    """Makes a name Anonymous in a result. An id that is the name is dropped."""

    def erased(it: Contestant) -> Contestant:
        name = ANONYMOUS if is_the_name(it.name) else it.name
        return Contestant(None if it.id and is_the_name(it.id) else it.id, name)

    return replace(result, players={mark: erased(each) for mark, each in result.players.items()})
