"""Which of the store's indexes a room belongs on."""

from noughts.rooms import seats
from noughts.rooms.room import Room
from noughts.store.base import Shelf


def shelf_of(room: Room | None) -> Shelf | None:
    if room is None or not (room.public or room.quick):
        return None
    if room.quick:
        return "seek" if seats.is_seeking(room) else None
    if any(seat and seat.nodes for seat in room.seats):
        return "open" if room.status == "waiting" else "busy"
    return None
