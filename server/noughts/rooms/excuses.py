"""A node's fault is not its players'. From its last heartbeat until a player is back, their time stands still.

An excuse is given whole, by moving the seat's clock and deadlines on to its end. What is left of it when the
player comes back is taken off again. So any node can begin one, and any other can end it.
"""

from msgspec.structs import replace

from noughts.game.board import MARKS, Mark
from noughts.rooms.deadlines import GRACES_FOR_A_MOVE
from noughts.rooms.room import Moment, Room

LONGEST_MS = 10_000


def begin(room: Room, at: Moment) -> Room:
    """Excuses each seat whose nodes have all stopped."""
    for mark in MARKS:
        seat = room.seats[room.index_of(mark)]
        if seat and seat.nodes and seat.excused_until is None and not any(map(at.is_working, seat.nodes)):
            # A node that nobody remembers stopped longer ago than an excuse lasts.
            stopped = max(at.stopped.get(node, at.now - LONGEST_MS) for node in seat.nodes)
            room = _excused(room, mark, stopped, at.grace)
    return room


def end(room: Room, at: Moment) -> Room:
    """Lets time run for each seat that is on a working node, and forgets its stopped ones."""
    for seat in room.seats:
        if seat and (seat.excused_until is not None or len(seat.nodes) > 1):
            mark, working = MARKS[seat is not room.seats[room.x_seat]], tuple(filter(at.is_working, seat.nodes))
            if working and (seat.excused_until is not None or working != seat.nodes):
                room = _back(room, mark, at.now).with_player(mark, nodes=working, excused_until=None)
    return room


def _excused(room: Room, mark: Mark, stopped: int, grace: int) -> Room:
    until, timing = stopped + LONGEST_MS, room.timing
    if timing and timing.since is not None and timing.since < until and room.board.turn == mark:
        left = timing.left[mark] - max(0, stopped - timing.since)
        if left > 0:
            timing = replace(timing, left={**timing.left, mark: left}, since=until)

    def later(due: int, allowed: int) -> int:
        return due + max(0, until - max(stopped, due - allowed)) if due > stopped else due

    deadlines = tuple(replace(each, at=later(each.at, grace)) if each.mark == mark else each for each in room.deadlines)
    if room.move_due and room.board.turn == mark:
        room = replace(room, move_due=later(room.move_due, GRACES_FOR_A_MOVE * grace))
    return replace(room, timing=timing, deadlines=deadlines).with_player(mark, excused_until=until)


def _back(room: Room, mark: Mark, now: int) -> Room:
    unused, timing = room.player(mark).charged_from(now) - now, room.timing
    if timing and timing.since is not None and timing.since > now and room.board.turn == mark:
        timing = replace(timing, since=now)
    if room.move_due and room.board.turn == mark:
        room = replace(room, move_due=room.move_due - unused)
    deadlines = tuple(replace(each, at=each.at - unused) if each.mark == mark else each for each in room.deadlines)
    return replace(room, timing=timing, deadlines=deadlines)
