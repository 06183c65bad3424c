"""What a room's subscribers are sent, and the time for which they are not charged."""

import asyncio

from msgspec import Raw

from noughts.node.core.clock import ServiceClock
from noughts.node.core.copy import Copy
from noughts.node.core.peer import Peer
from noughts.node.core.subscribers import Later, Subscribers, Subscription
from noughts.node.fair_queue import GIVE_UP_AFTER
from noughts.node.quotas import kept_from_strangers
from noughts.protocol.replies import Departure, Joined, Left, StateFrame, encode
from noughts.protocol.requests import QuickMatch
from noughts.rooms import presence, seats
from noughts.rooms.room import Room
from noughts.rooms.view import players, view

# In a bigger room, publishing each new spectator would cost the square of the subscribers.
_SMALL_ROOM = 32
_RECOUNT_AFTER = 1.0
# The most seconds that a move is refunded. Together they stay under the time for which other nodes wait for a flag.
_MOST_LAG, _MOST_COMMIT_WAIT = 1.0, 0.7
_SENDS_FOR_A_UNIT_OF_WORK = 4


class RoomSubscribers(Subscribers[Room]):
    def __init__(
        self, code: str, copy: Copy[Room], later: Later, clock: ServiceClock, site: str, seeks: dict[str, None]
    ) -> None:
        """The room adds its code to `seeks` whenever it is one."""
        super().__init__("room", code, later)
        self._copy, self._clock, self._site, self._seeks = copy, clock, site, seeks
        self._is_recount_due = False
        self._players_json: Raw | None = None
        self._commit_wait = 0.0
        """How long the clock of the side to move had been running when its start could be published."""

    def publish(self, room: Room | None, but: Peer | None = None) -> bytes | None:
        before, self.shown = self.shown, room
        if not (room and before and before.seats is room.seats and before.x_seat == room.x_seat):
            self._players_json = None
            if room and room.quick:
                self._seeks[room.code] = None
        if room is None or before is None or room.has_replaced(before):
            self._dismiss(but, before, self._copy.was_deleted or room is not None)
            self._sent_version = room.version if room else None
            return None
        if before.seats is not room.seats:
            for peer, key in list(self.players.items()):
                if peer is not but and not room.mark_of(key):
                    self.evict(peer, Left("left"))
        if room.timing is not before.timing:
            self._note_commit_wait(before, room)
        if room.version != self._sent_version or (before.watching != room.watching and len(self) <= _SMALL_ROOM):
            return self._send(room, but)
        if before.watching != room.watching and not self._is_recount_due:
            self._is_recount_due = True
            self._later(_RECOUNT_AFTER, self._send_count)
        return None

    def frame(self) -> bytes:
        room, now = self.shown, self._clock.now()
        assert room
        self._players_json = self._players_json or Raw(encode(players(room)))
        return encode(StateFrame(view(room, now, self._players_json), now))

    def _send(self, room: Room, but: Peer | None = None) -> bytes | None:
        self._sent_version = room.version
        if not (self.players or self.watchers):
            return None
        frame = self.frame()
        # The players first: spectators must not stand between a move and the opponent.
        for peer in self.players:
            if peer is not but:
                peer.send(frame)
        if self.watchers or len(self.players) > 2:
            self._send_gradually(self.watchers, frame)
            if but:
                but.quota.charge_work(len(self) // _SENDS_FOR_A_UNIT_OF_WORK)
        if room.timing:
            self._measure_lag()
        return frame

    def _send_count(self) -> None:
        self._is_recount_due = False
        if self.shown:
            self._send(self.shown)

    def welcome(self, subscription: Subscription) -> None:
        room, now, key = self.shown, self._clock.now(), subscription.key
        assert room
        mark = room.mark_of(key) if key else None
        seat = room.index_of(mark) if mark else None
        self.add(subscription)
        if room.quick:
            self._seeks[room.code], subscription.peer.seek_token = None, subscription.token
        subscription.peer.reply(
            Joined(room.code, subscription.token, seat, mark, view(room, now, self._players_json), now, self._site)
        )
        if room.timing:
            self._measure_lag()

    @property
    def is_seeking(self) -> bool:
        return bool(self.players and self.shown and seats.is_seeking(self.shown))

    def seek_again(self) -> None:
        """Sends `quick_match` on the player's behalf. Its reply has no id, so to them it is a push."""
        peer, key = next(iter(self.players.items()))
        if peer.request is None and self.shown and (mark := self.shown.mark_of(key)):
            seat = self.shown.player(mark)
            request = QuickMatch.model_construct(name=seat.name, token=peer.seek_token, program=seat.program)
            peer.receive(request, asyncio.get_running_loop().time())

    def _dismiss(self, but: Peer | None, room: Room | None, was_deleted: bool) -> None:
        # Unless an admin closes it, a match is deleted only with its tournament. Any other room is deleted when its
        # last player leaves, so any player still here is another socket of that seat.
        was_deleted = was_deleted and not (room and room.is_closing)
        for peer in [*self.players, *self.watchers]:
            if peer is not but:
                has_expired = self._copy.has_expired() or (was_deleted and room and room.match)
                reason: Departure = "left" if was_deleted and peer in self.players else "closed"
                left, mark = (
                    Left("expired" if has_expired else reason),
                    room and room.mark_of(self.players.get(peer, "")),
                )
                if room and mark and room.blocked and room.player(mark).address == room.blocked[0]:
                    why = kept_from_strangers(room.blocked[1] - self._clock.date())
                    left = Left("closed", peer.language.say(why.message), why.retry_after)
                self.evict(peer, left)

    def watching(self, room: Room) -> int:
        return room.watching

    def with_presence(self, room: Room, node: str) -> Room:
        keys = (*self.players.values(), *self.arriving)
        return presence.declare(room, node, keys, len(self.watchers) + self.arriving.count(""))

    def fair_time(self, room: Room, arrived: float, sender: Peer | None) -> float:
        """The side to move is charged neither for its lag, nor for the commit that started its clock.

        And its time does not end while its request still waits on this node.
        """
        key = room.player(room.board.turn).key if room.status == "playing" and room.board.turn else None
        if key and sender and self.players.get(sender) == key:
            return arrived - min(sender.lag, _MOST_LAG) - self._commit_wait
        movers = [peer for peer, held in self.players.items() if held == key]
        waiting_since = min((peer.waiting_since for peer in movers), default=arrived)
        lag = max((peer.lag for peer in movers), default=0)
        return min(arrived, max(waiting_since, arrived - GIVE_UP_AFTER)) - min(lag, _MOST_LAG) - self._commit_wait

    def _note_commit_wait(self, before: Room, room: Room) -> None:
        since = room.timing and room.timing.since
        if not since:
            self._commit_wait = 0
        elif not before.timing or since != before.timing.since:
            self._commit_wait = min(max(0, self._clock.now() - since) / 1000, _MOST_COMMIT_WAIT)

    def _measure_lag(self) -> None:
        """Measures each player's lag, which is worth the frames only in a room with a clock."""
        for peer in self.players:
            peer.measure_lag()
