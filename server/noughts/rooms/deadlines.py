"""What happens when nobody acts. Deadlines live in the room, so any node can make them fall.

Once one has started, only the act that it waits for ends it: no reload of a page buys anybody time. In a patient
room's games with no clock, the deadline of one who is away falls only when the other claims it.
"""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from noughts.game.board import OTHER, Mark
from noughts.protocol.errors import Code, Refused
from noughts.rooms import clocks, endings, rematches, seats
from noughts.rooms.moves import let_bot_move
from noughts.rooms.room import Deadline, Moment, Room
from noughts.words import t

# In a public room or a match with no clock, a move may take this many grace periods.
GRACES_FOR_A_MOVE = 3
# A player's own node makes their deadline fall. Any other waits this much longer, in which it would receive a move
# that was made in time over a slow link, or see that the node has stopped.
_OTHER_NODES_WAIT_MS = 2000
# An absence counts only if the other player is there to claim it, or is back this soon, as from a reload.
_CLAIM_WITHIN_MS = 10_000


class _Timer(NamedTuple):
    at: int
    mark: Mark
    kind: Literal["abandoned", "seat_freed", "slow", "void", "next_game", "claimable"]
    deadline: Deadline | None = None


def update(room: Room, at: Moment) -> Room:
    """Starts the deadlines that now apply, keeps those that still do, and drops the rest."""
    first, second = room.seats
    # The usual case: both are here, and nobody is timed.
    is_timed = room.deadlines or room.timing or room.public or room.match
    if first and second and first.nodes and second.nodes and not is_timed:
        return room
    turn = room.board.turn if room.status == "playing" and not (room.arranged and room.arranged.awaited) else None
    if not (turn or room.deadlines or room.move_due):
        return room
    # In a match with no clock, the time for a move is the only one, whoever is there.
    is_untimed_match = room.match and not room.timing
    deadlines = (*_deadlines_of(room, "X", at), *_deadlines_of(room, "O", at)) if turn and not is_untimed_match else ()
    move_due = None
    if turn and (is_untimed_match or (room.public and not room.timing and not room.player(OTHER[turn]).bot)):
        move_due = room.move_due or room.player(turn).charged_from(at.now) + GRACES_FOR_A_MOVE * at.grace
    if deadlines == room.deadlines and move_due == room.move_due:
        return room
    return replace(room, deadlines=deadlines, move_due=move_due, is_claimable=room.is_claimable and bool(deadlines))


def _deadlines_of(room: Room, mark: Mark, at: Moment) -> list[Deadline]:
    seat, to_move, wanted = room.player(mark), room.board.turn == mark, []
    # An absence is unbroken when the first move turns a freed seat into a lost game.
    running = {each.kind == "first_move": each.at for each in room.deadlines if each.mark == mark}
    from_now = seat.charged_from(at.now) + at.grace
    can_start = room.match or (seat.nodes and not _waits_for_host(room, mark))
    if room.timing and to_move and room.played < 2 and (can_start or True in running):
        wanted.append(Deadline(mark, "first_move", running.get(True, from_now)))
    if not (seat.nodes or seat.bot) and (room.player(OTHER[mark]).nodes or False in running):
        # Each game of a match waits for its first move in the same way, whoever is there.
        if to_move and (room.played if room.match else room.arranged or not room.untouched):
            wanted.append(Deadline(mark, "abandoned", running.get(False, from_now)))
        elif room.untouched and not room.match and (room.public or not seat.host):
            wanted.append(Deadline(mark, "seat_freed", running.get(False, from_now)))
    return wanted


def _waits_for_host(room: Room, mark: Mark) -> bool:
    """A private room's creator keeps the seat while away. Their guest, who waits for them, is not being slow."""
    opponent = room.player(OTHER[mark])
    return room.untouched and opponent.host and not (room.public or room.arranged or opponent.nodes)


def next_due(room: Room, node: str) -> int | None:
    """The time at which `node` is to enforce the room's earliest deadline."""
    is_timed = room.timing or room.deadlines or room.move_due or room.next_game_at
    first = _earliest(room) if is_timed else None
    if first is None:
        return None
    nodes = () if first.kind == "next_game" else room.player(first.mark).nodes
    return first.at + _OTHER_NODES_WAIT_MS if nodes and node not in nodes else first.at


def apply_earliest(room: Room, at: Moment) -> Room | None:
    """Applies the earliest deadline, if it has passed. That makes all the others void."""
    falls = next_due(room, at.node)
    if falls is None or at.arrived < falls or (first := _earliest(room)) is None:
        return room
    if first.kind == "next_game":
        return let_bot_move(rematches.next_game(room, at), at)
    if first.kind == "claimable":
        return replace(room, is_claimable=True)
    if first.kind == "void":
        return apply_earliest(
            replace(room, deadlines=tuple(each for each in room.deadlines if each != first.deadline)), at
        )
    return _fall(room, first)


def claim(room: Room, mark: Mark, at: Moment) -> Room | None:
    deadline = room.waits_for_a_claim
    if deadline is None or deadline.mark == mark:
        # Translators: one claims the win, or the seat, from an opponent who has been away for too long.
        raise Refused(Code.TOO_EARLY, t("There is nothing to claim: your opponent is not keeping you waiting."))
    if at.now < deadline.at:
        raise Refused(Code.TOO_EARLY, t("Your opponent has not been away for long enough. Wait a little longer."))
    return _fall(room, _Timer(at.now, deadline.mark, "abandoned"))


def _fall(room: Room, first: _Timer) -> Room | None:
    absent = [each.mark for each in room.deadlines if each.kind == "seat_freed"]
    room = replace(room, deadlines=(), move_due=None, is_claimable=False)
    # Before the room's first move nobody wins by being away, and nobody who may lose their seat loses a game.
    if first.kind == "seat_freed" or first.mark in absent:
        return seats.free(room, first.mark)
    if absent:
        return seats.free(room, absent[0])
    return endings.forfeit(room, first.mark, "abandoned" if first.kind == "abandoned" else "timeout", first.at)


def _earliest(room: Room) -> _Timer | None:
    if room.next_game_at is not None:
        return _Timer(room.next_game_at, "X", "next_game")
    if room.is_claimable and room.waits_for_a_claim:
        return None
    timers, turn = [], room.board.turn
    for each in room.deadlines:
        if each.kind == "first_move":
            timers.append(_Timer(each.at, each.mark, "void" if _waits_for_host(room, each.mark) else "slow", each))
        elif room.player(OTHER[each.mark]).nodes:
            timers.append(_Timer(each.at, each.mark, "claimable" if room.waits_for_a_claim else each.kind))
        else:
            timers.append(_Timer(each.at + _CLAIM_WITHIN_MS, each.mark, "void", each))
    if turn and (flag := clocks.flag_falls_at(room)) is not None:
        timers.append(_Timer(flag, turn, "slow"))
    if turn and room.move_due and (room.match or room.player(OTHER[turn]).nodes):
        timers.append(_Timer(room.move_due, turn, "slow"))
    # In a tie, being away counts before being slow.
    return min(timers, key=lambda timer: (timer.at, timer.kind == "slow"), default=None)
