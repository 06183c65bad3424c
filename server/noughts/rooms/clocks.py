"""Game clocks. They start once both sides have moved."""

from msgspec.structs import replace

from noughts.game.board import OTHER, Mark
from noughts.rooms.room import Moment, Room, Timing


def fresh(initial: int, increment: int) -> Timing:
    return Timing(initial, increment, {"X": initial, "O": initial})


def time_left(timing: Timing, turn: Mark | None, now: int) -> dict[Mark, int]:
    if timing.since is None or turn is None:
        return timing.left
    used = max(0, now - timing.since)
    return {**timing.left, turn: max(0, timing.left[turn] - used)}


def flag_falls_at(room: Room) -> int | None:
    if room.timing is None or room.timing.since is None or room.board.turn is None:
        return None
    return room.timing.since + room.timing.left[room.board.turn]


def stopped(room: Room, now: int) -> Timing | None:
    timing = room.timing
    return timing and replace(timing, left=time_left(timing, room.board.turn, now), since=None)


def pressed(room: Room, mark: Mark, at: Moment) -> Timing | None:
    """The clocks after `mark` moves in this room."""
    timing = room.timing
    if timing is None or not room.played:
        return timing
    left = time_left(timing, mark, at.arrived)
    if timing.since is not None:
        left = {**left, mark: left[mark] + timing.increment}
    return replace(timing, left=left, since=room.player(OTHER[mark]).charged_from(at.now))
