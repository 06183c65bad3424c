"""What happens when nobody acts. Deadlines live in the room, so any node can make them fall."""

from msgspec.structs import replace

from noughts.game.board import MARKS, OTHER
from noughts.rooms import clocks, endings, seats
from noughts.rooms.room import Deadline, Moment, Room


def restate(room: Room, at: Moment) -> Room:
    """Starts the grace periods that now apply, keeps those that still do, and drops the rest."""
    first, second = room.seats
    # The usual case: both are here, and nobody is timed to their first move.
    if first and second and first.nodes and second.nodes and not (room.deadlines or room.timing):
        return room
    wanted = _wanted(room, at.now + at.grace) if room.status == "playing" else []
    if not wanted and not room.deadlines:
        return room
    # An absence is unbroken when the first move turns a freed seat into a lost game.
    running = {(each.mark, each.kind == "first_move"): each.at for each in room.deadlines}
    deadlines = tuple(replace(each, at=running.get((each.mark, each.kind == "first_move"), each.at)) for each in wanted)
    return room if deadlines == room.deadlines else replace(room, deadlines=deadlines)


def _wanted(room: Room, due: int) -> list[Deadline]:
    wanted = []
    for mark in MARKS:
        seat = room.player(mark)
        if seat.nodes:
            if room.timing and len(room.moves) < 2 and room.board.turn == mark:
                wanted.append(Deadline(mark, "first_move", due))
        elif not seat.bot and room.player(OTHER[mark]).nodes:
            if not room.untouched:
                wanted.append(Deadline(mark, "abandoned", due))
            elif room.public or not seat.host:
                wanted.append(Deadline(mark, "seat_freed", due))
    return wanted


def next_due(room: Room) -> int | None:
    flag = clocks.flag_falls_at(room)
    if not room.deadlines:
        return flag
    grace = min(each.at for each in room.deadlines)
    return grace if flag is None else min(flag, grace)


def settle(room: Room, now: int) -> Room | None:
    """Applies the earliest deadline, if it has passed. That makes all the others void."""
    due = next_due(room)
    if due is None or now < due:
        return room
    # In a tie, being away counts before being slow to start against someone who is away.
    passed = sorted((each for each in room.deadlines if each.at == due), key=lambda each: each.kind == "first_move")
    room = replace(room, deadlines=())
    if not passed:
        assert room.board.turn
        return endings.forfeit(room, room.board.turn, "timeout", due)
    if passed[0].kind == "seat_freed":
        return seats.free(room, passed[0].mark)
    return endings.forfeit(room, passed[0].mark, "abandoned" if passed[0].kind == "abandoned" else "timeout", due)
