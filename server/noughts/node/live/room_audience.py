"""What the peers in a room are told."""

from collections.abc import Sequence

from noughts.node.live.audience import Audience, Entry, Later
from noughts.node.live.kind import Services
from noughts.node.live.peer import Peer
from noughts.node.live.stored_copy import StoredCopy
from noughts.node.work_queue import DEADLINE
from noughts.protocol.encoding import encode
from noughts.protocol.replies import Departure, Joined, Left, StateFrame
from noughts.rooms import presence
from noughts.rooms.room import Room
from noughts.rooms.view import view

# In a bigger room, telling everyone of each new spectator would cost the square of the audience.
_SMALL_ROOM = 32
_RECOUNT_AFTER = 1.0
_MOST_LAG = 1.0
_SENDS_FOR_EACH_UNIT_OF_WORK = 4


class RoomAudience(Audience[Room]):
    def __init__(self, copy: StoredCopy[Room], services: Services, later: Later) -> None:
        super().__init__(copy, services, later)
        self._is_recount_due = False

    def watching(self, room: Room) -> int:
        return room.watching

    def with_presence(self, room: Room, node: str, entries: Sequence[Entry] = ()) -> Room:
        keys = [*self.players.values(), *[each.key for each in entries]]
        return presence.declare(room, node, keys, len(self.watchers) + keys.count(""))

    def fair_time(self, arrived: float, sender: Peer | None) -> float:
        """The side to move gets its lag back. And its time does not end while its request still waits on this node."""
        room = self.shown
        key = room.player(room.board.turn).key if room and room.status == "playing" and room.board.turn else None
        if key and sender and self.players.get(sender) == key:
            return arrived - min(sender.lag, _MOST_LAG)
        movers = [peer for peer, held in self.players.items() if held == key]
        waiting_since = min((peer.arrived for peer in movers if peer.is_waiting), default=arrived)
        lag = max((peer.lag for peer in movers), default=0)
        return min(arrived, max(waiting_since, arrived - DEADLINE)) - min(lag, _MOST_LAG)

    def welcome(self, entries: Sequence[Entry]) -> None:
        room, now, site = self.shown, self._services.clock.now(), self._services.settings.public_url
        assert room
        state = view(room, now)
        for each in entries:
            mark = room.mark_of(each.key) if each.key else None
            self.add(each)
            each.peer.reply(
                Joined(room.code, each.token, room.index_of(mark) if mark else None, mark, state, now, site)
            )
        if room.timing:
            self._measure_lag()

    def tell(self, room: Room | None, but: Peer | None = None) -> bytes | None:
        before, self.shown = self.shown, room
        if room is None or before is None or room.has_replaced(before):
            self._dismiss(but, before, was_deleted=self._copy.was_deleted or room is not None)
            self._sent_version = room.version if room else None
            return None
        if before.seats is not room.seats:
            for peer in [each for each, key in self.players.items() if each is not but and not room.mark_of(key)]:
                self.evict(peer, Left("left"))
        if room.version != self._sent_version or (before.watching != room.watching and len(self) <= _SMALL_ROOM):
            return self._send(room, but)
        if before.watching != room.watching and not self._is_recount_due:
            self._is_recount_due = True
            self._later(_RECOUNT_AFTER, self._send_count)
        return None

    def frame(self) -> bytes:
        assert self.shown
        now = self._services.clock.now()
        return encode(StateFrame(view(self.shown, now), now))

    def _send(self, room: Room, but: Peer | None = None) -> bytes | None:
        self._sent_version = room.version
        if not (self.players or self.watchers):
            return None
        frame = self.frame()
        # The players first: a crowd must not stand between a move and the opponent.
        for peer in self.players:
            if peer is not but:
                peer.send(frame)
        if self.watchers or len(self.players) > 2:
            self._send_to_crowd(self.watchers, frame)
            if but:
                but.share.charge(len(self) // _SENDS_FOR_EACH_UNIT_OF_WORK)
        if room.timing:
            self._measure_lag()
        return frame

    def _send_count(self) -> None:
        self._is_recount_due = False
        if self.shown:
            self._send(self.shown)

    def _measure_lag(self) -> None:
        """Only a clock makes it worth the frames."""
        for peer in self.players:
            peer.measure_lag()

    def _dismiss(self, but: Peer | None, room: Room | None, was_deleted: bool) -> None:
        # Unless an admin closes it, a match is deleted only with its tournament. Any other room is deleted when its
        # last player leaves, so any player still here is another socket of that seat.
        was_deleted = was_deleted and not (room and room.is_closing)
        has_expired = self._copy.has_expired() or (was_deleted and room and room.match)
        for peer in [*self.players, *self.watchers]:
            if peer is not but:
                reason: Departure = "left" if was_deleted and peer in self.players else "closed"
                self.evict(peer, Left("expired" if has_expired else reason))
