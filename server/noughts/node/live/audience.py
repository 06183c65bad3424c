"""The sockets that one node has in one room, and what they are told."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Protocol

from noughts.node.live.clock import ServiceClock
from noughts.protocol.encoding import encode
from noughts.protocol.replies import Departure, StateFrame
from noughts.rooms import presence
from noughts.rooms.room import Room
from noughts.rooms.view import view

# In a bigger room, telling everyone of each new spectator would cost the square of the audience.
_SMALL_ROOM = 32
_RECOUNT_AFTER = 1.0
_MOST_LAG = 1.0
# A crowd is told a few at a time, with pauses in which other rooms' moves go through.
_AT_A_TIME, _PAUSE = 12, 0.001


class RoundTrip(Protocol):
    @property
    def seconds(self) -> float:
        """As the server last measured it."""

    def measure(self) -> None:
        """Measures it again, unless that was done lately."""


class Member(Protocol):
    @property
    def send(self) -> Callable[[bytes], None]: ...

    @property
    def waiting_since(self) -> float | None:
        """When its oldest unanswered request came."""

    @property
    def round_trip(self) -> RoundTrip: ...

    def evict(self, reason: Departure) -> None: ...


class RoomAudience:
    def __init__(self, clock: ServiceClock, has_expired: Callable[[], bool]) -> None:
        self.shown: Room | None = None
        self._clock, self._has_expired = clock, has_expired
        # Each player has the hash of their seat's token.
        self._players: dict[Member, str] = {}
        self._spectators: dict[Member, None] = {}
        # Spectators who have yet to be sent the latest state, longest wait first.
        self._owed: dict[Member, None] = {}
        self._is_catching_up = False
        self._body: bytes | None = None
        self._recount: asyncio.TimerHandle | None = None
        self._was_deleted = False

    def __len__(self) -> int:
        return len(self._players) + len(self._spectators)

    def __contains__(self, member: Member) -> bool:
        return member in self._players or member in self._spectators

    def key_of(self, member: Member) -> str | None:
        return self._players.get(member)

    def add(self, member: Member, key: str) -> None:
        if key:
            self._players[member] = key
        else:
            self._spectators[member] = None

    def remove(self, member: Member) -> None:
        self._players.pop(member, None)
        self._spectators.pop(member, None)
        self._owed.pop(member, None)

    def attend(self, room: Room, node: str, newcomers: Iterable[str] = ()) -> Room:
        """Each newcomer is a seat's key, which is empty for a spectator."""
        keys = [*self._players.values(), *newcomers]
        return presence.attend(room, node, keys, len(self._spectators) + keys.count(""))

    def waiting_since(self, now: float) -> float:
        return min((since for member in self._players if (since := member.waiting_since) is not None), default=now)

    def lag(self, sender: object) -> float:
        """That of the side to move: of the socket that is asking, or else of its slowest."""
        room = self.shown
        key = room.player(room.board.turn).key if room and room.status == "playing" and room.board.turn else None
        sockets = [member for member, held in self._players.items() if held == key]
        asking = [member for member in sockets if member is sender]
        return min(_MOST_LAG, max((member.round_trip.seconds for member in asking or sockets), default=0))

    def measure_lag(self) -> None:
        """Only a clock makes it worth the frames."""
        if self.shown and self.shown.timing:
            for member in self._players:
                member.round_trip.measure()

    def expect_deletion(self) -> None:
        self._was_deleted = True

    def tell(self, room: Room | None, but: object = None) -> None:
        before, self.shown, self._body = self.shown, room, None
        if room is None:
            self._dismiss(but)
            return
        if before is None or before.seats is not room.seats:
            for member in [each for each, key in self._players.items() if each is not but and not room.mark_of(key)]:
                self._evict(member, "left")
        if before is None or before.version != room.version:
            self._send(but)
        elif before.audience != room.audience:
            if len(self) <= _SMALL_ROOM:
                self._send(but)
            elif self._recount is None:
                self._recount = asyncio.get_running_loop().call_later(_RECOUNT_AFTER, self._tell_count)

    def retell(self, room: Room | None) -> None:
        self.shown = None
        self.tell(room)

    def reply(self) -> bytes:
        """The `state` frame for the one whom `tell` has just left out."""
        body, self._body = self._body, None
        return body or self._encoded()

    def _encoded(self) -> bytes:
        assert self.shown
        now = self._clock.now()
        return encode(StateFrame(view(self.shown, now), now))

    def _send(self, but: object) -> None:
        if self._players or self._spectators:
            body = self._encoded()
            # The players first: a crowd must not stand between a move and the opponent.
            for member in self._players:
                if member is not but:
                    member.send(body)
            if self._spectators:
                self._owed |= self._spectators
                if not self._is_catching_up:
                    self._catch_up(body)
            self._body = body if but else None
            self.measure_lag()

    def _catch_up(self, body: bytes | None = None) -> None:
        """A spectator whose turn comes after a further change is sent only the later state."""
        if self._owed:
            body = body or self._encoded()
            for member in list(islice(self._owed, _AT_A_TIME)):
                del self._owed[member]
                member.send(body)
        self._is_catching_up = bool(self._owed)
        if self._owed:
            asyncio.get_running_loop().call_later(_PAUSE, self._catch_up)

    def _tell_count(self) -> None:
        self._recount = None
        if self.shown:
            self._send(None)

    def _dismiss(self, but: object) -> None:
        # A room is deleted when its last player leaves, so any player still here is another socket of that seat.
        deleted = self._was_deleted or but is not None
        reason: Departure = "expired" if self._has_expired() and not deleted else "closed"
        for member in [*self._players, *self._spectators]:
            if member is not but:
                self._evict(member, "left" if deleted and member in self._players else reason)

    def _evict(self, member: Member, reason: Departure) -> None:
        self.remove(member)
        member.evict(reason)
