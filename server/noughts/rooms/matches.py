"""A tournament's room: two games with the marks swapped, which get finished whoever is there."""

from msgspec.structs import replace

from noughts.game.board import Cell, Mark, replay
from noughts.rooms import clocks, endings, rematches
from noughts.rooms.moves import let_bot_move
from noughts.rooms.room import Ending, Match, Moment, Room, Seat

# A tournament lasts this long after its last change. So does each of its rooms, which must not go uncollected.
KEPT_FOR_MS = 30 * 86_400_000
GAMES = 2
_SECOND_GAME_AFTER_MS = 5000


def create(
    code: str,
    match: Match,
    seats: tuple[Seat, Seat | None],
    clock: tuple[int, int] | None,
    start: tuple[Cell, ...],
    at: Moment,
) -> Room:
    """A room for one pairing. An empty second seat is the Easy bot's."""
    room = Room(
        code,
        seats=(seats[0], seats[1] or Seat("Easy bot", bot="easy")),
        x_seat=0,
        moves=start,
        given=len(start),
        marks=replay(start)[-1].text,
        timing=clocks.fresh(*clock) if clock else None,
        match=match,
    )
    return let_bot_move(room, at)


def is_over(room: Room) -> bool:
    return room.game >= GAMES and room.result is not None


def schedule_second_game(room: Room, at: Moment) -> Room:
    """Between the games, sets the time of the second."""
    if room.result and not is_over(room) and room.next_game_at is None:
        return replace(room, next_game_at=at.now + _SECOND_GAME_AFTER_MS)
    return room


def leave(room: Room, mark: Mark, at: Moment) -> Room:
    """Resigns the game in hand, and keeps the seat."""
    return room if room.result else endings.forfeit(room, mark, "resignation", at.now)


def withdraw(room: Room, key: str, at: Moment) -> Room:
    """Forfeits every game that is left, and gives the seat up."""
    while (mark := room.mark_of(key)) and not is_over(room):
        room = rematches.next_game(room, at) if room.result else endings.forfeit(room, mark, "abandoned", at.now)
    return room.with_player(mark, key=None, nodes=()) if mark else room


def cut_short(room: Room, at: Moment) -> Room:
    """Draws every game that is left."""
    if not is_over(room):
        room = replace(room, cut_short_from=room.game + (room.result is not None))
    while not is_over(room):
        room = rematches.next_game(room, at) if room.result else endings.finish(room, Ending(None, "agreement"), at.now)
    return room
