"""All the rooms that a node has a use for just now, by code."""

from noughts.node.live.live_value import Services
from noughts.node.live.room import LiveRoom
from noughts.rooms.room import Room
from noughts.store.base import Stored


class Registry:
    def __init__(self, services: Services[Room]) -> None:
        self._services = services
        self._rooms: dict[str, LiveRoom] = {}

    def __len__(self) -> int:
        return len(self._rooms)

    def timers(self) -> int:
        return sum(room.live.has_timer for room in self._rooms.values())

    def room(self, code: str) -> LiveRoom:
        """Use it at once: it is dropped when its last user leaves it empty."""
        room = self._rooms.get(code)
        if room is None:
            room = self._rooms[code] = LiveRoom(code, self._services, self._rooms.__delitem__)
        return room

    def hear(self, code: str, stored: Stored | None) -> None:
        if room := self._rooms.get(code):
            room.live.hear(stored)
        elif stored:
            # The room says that this node has a socket there, as it can after a write that landed late.
            self.room(code).live.sync()

    def resync(self) -> None:
        for room in self._rooms.values():
            room.live.resync()

    def nodes_stopped(self, nodes: frozenset[str]) -> None:
        for room in self._rooms.values():
            room.live.nodes_stopped(nodes)
