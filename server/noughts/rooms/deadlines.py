"""What happens when nobody acts. Deadlines live in the room, so any node can make them fall."""

from msgspec.structs import replace

from noughts.game.board import MARKS, OTHER, Mark
from noughts.rooms import clocks, endings, seats
from noughts.rooms.room import Deadline, Moment, Room

# A player's own node makes their deadline fall. Any other waits this much longer, in which it would hear of a move
# that was made in time, or see that the node has stopped.
_OTHER_NODES_WAIT_MS = 1500


def restate(room: Room, at: Moment) -> Room:
    """Starts the grace periods that now apply, keeps those that still do, and drops the rest."""
    first, second = room.seats
    # The usual case: both are here, and nobody is timed to their first move.
    if first and second and first.nodes and second.nodes and not (room.deadlines or room.timing):
        return room
    wanted = _wanted(room, at) if room.status == "playing" else []
    if not wanted and not room.deadlines:
        return room
    # An absence is unbroken when the first move turns a freed seat into a lost game.
    running = {(each.mark, each.kind == "first_move"): each.at for each in room.deadlines}
    deadlines = tuple(replace(each, at=running.get((each.mark, each.kind == "first_move"), each.at)) for each in wanted)
    return room if deadlines == room.deadlines else replace(room, deadlines=deadlines)


def _wanted(room: Room, at: Moment) -> list[Deadline]:
    wanted = []
    for mark in MARKS:
        seat = room.player(mark)
        due = seat.charged_from(at.now) + at.grace
        if seat.nodes:
            if room.timing and len(room.moves) < 2 and room.board.turn == mark:
                wanted.append(Deadline(mark, "first_move", due))
        elif not seat.bot and room.player(OTHER[mark]).nodes:
            if not room.untouched:
                wanted.append(Deadline(mark, "abandoned", due))
            elif room.public or not seat.host:
                wanted.append(Deadline(mark, "seat_freed", due))
    return wanted


def next_due(room: Room, node: str) -> int | None:
    """When `node` is to make the earliest deadline fall."""
    first = _earliest(room)
    if first is None:
        return None
    due, mark, _ = first
    nodes = room.player(mark).nodes
    return due + _OTHER_NODES_WAIT_MS if nodes and node not in nodes else due


def settle(room: Room, at: Moment) -> Room | None:
    """Applies the earliest deadline, if it has passed. That makes all the others void."""
    first, falls = _earliest(room), next_due(room, at.node)
    if first is None or falls is None or at.arrived < falls:
        return room
    due, mark, kind = first
    room = replace(room, deadlines=())
    if kind == "seat_freed":
        return seats.free(room, mark)
    return endings.forfeit(room, mark, "abandoned" if kind == "abandoned" else "timeout", due)


def _earliest(room: Room) -> tuple[int, Mark, str] | None:
    """Its time, whom it threatens, and its kind."""
    if not (room.timing or room.deadlines):
        return None
    timers: list[tuple[int, Mark, str]] = [(each.at, each.mark, each.kind) for each in room.deadlines]
    if (flag := clocks.flag_falls_at(room)) is not None and room.board.turn:
        timers.append((flag, room.board.turn, "flag"))
    # In a tie, being away counts before being slow against someone who is away.
    return min(timers, key=lambda timer: (timer[0], timer[2] in ("first_move", "flag")), default=None)
