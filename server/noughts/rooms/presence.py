"""Who is connected. Each node declares its own part whole, so declaring it again is harmless."""

from collections.abc import Container

from msgspec.structs import replace

from noughts.rooms.room import Moment, Room, Seat


def declare(room: Room, node: str, keys: Container[str | None], spectators: int) -> Room:
    """The room in which `node` has sockets for just these seats, and this many spectators."""
    first, second = room.seats
    seats = (first and _seat_on(first, node, keys), second and _seat_on(second, node, keys))
    if seats[0] is not first or seats[1] is not second:
        room = replace(room, seats=seats)
    if (spectators or room.spectators) and dict(room.spectators).get(node, 0) != spectators:
        counts = {**dict(room.spectators), node: spectators}
        room = replace(room, spectators=tuple(entry for entry in counts.items() if entry[1]))
    return room


def drop_dead_nodes(room: Room, at: Moment) -> Room:
    """The sockets of a dead node count as closed. Until a stopped one is dead, its players have time to move."""
    for node in room.nodes:
        if not at.is_working(node):
            keys = [seat.key for seat in room.seats if seat and node in seat.nodes and node in at.living]
            room = declare(room, node, keys, 0)
    return room


def _seat_on(seat: Seat, node: str, keys: Container[str | None]) -> Seat:
    here = seat.key is not None and seat.key in keys
    if here == (node in seat.nodes):
        return seat
    return replace(seat, nodes=(*seat.nodes, node) if here else tuple(filter(node.__ne__, seat.nodes)))
