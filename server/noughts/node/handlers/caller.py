"""Who is at the other end of a socket: their address, their room and their tournament, and the way to answer them."""

from collections.abc import Callable
from typing import Protocol

from noughts.node.live.audience import RoundTrip
from noughts.node.live.room import LiveRoom
from noughts.node.live.tournament import LiveTournament
from noughts.node.telemetry.metrics import Metrics
from noughts.node.timers import Timeouts
from noughts.protocol.encoding import encode, with_id
from noughts.protocol.errors import Refused
from noughts.protocol.fields import RequestId
from noughts.protocol.replies import Departure, Error, Left
from noughts.protocol.tournament_replies import LeftTournament

# Holds the way to close each socket that is in no room and no tournament.
Idlers = Timeouts[Callable[[], None]]


class Socket(Protocol):
    """What the handlers need of the transport."""

    @property
    def round_trip(self) -> RoundTrip: ...

    def send(self, body: bytes) -> None: ...

    def hold(self, held: bool) -> None:
        """Stops reading, or starts again."""

    def close_idle(self) -> None: ...

    def close_for_restart(self) -> None: ...


class Caller:
    __slots__ = (
        "_close",
        "_idlers",
        "_metrics",
        "address",
        "has_gone",
        "room",
        "round_trip",
        "send",
        "tournament",
        "waiting_since",
    )

    def __init__(self, address: str, socket: Socket, idlers: Idlers, metrics: Metrics) -> None:
        self.address, self.round_trip = address, socket.round_trip
        self.send: Callable[[bytes], None] = socket.send
        self.room: LiveRoom | None = None
        self.tournament: LiveTournament | None = None
        self.waiting_since: float | None = None
        self.has_gone = False
        """The socket has closed, and left no change to make. Work for it can be dropped."""
        self._close, self._idlers, self._metrics = socket.close_idle, idlers, metrics
        idlers.start(self._close)

    def asked(self, arrived: float) -> None:
        self.waiting_since = arrived

    def answered(self) -> None:
        self.waiting_since = None
        if self.room is None:
            self._idle()

    def _idle(self) -> None:
        if self.room is None and self.tournament is None:
            self._idlers.start(self._close)

    def reply(self, reply: object, request_id: RequestId) -> None:
        self.send(with_id(encode(reply), request_id))

    def refuse(self, refusal: Refused, request_id: RequestId) -> None:
        self._metrics.refusals.labels(refusal.code).inc()
        self.reply(Error(refusal.code, refusal.message, refusal.retry_after), request_id)

    def entered(self, room: LiveRoom) -> None:
        self.room = room
        self._idlers.stop(self._close)

    def left(self) -> None:
        self.room = None
        self._idle()

    def evict(self, reason: Departure) -> None:
        self.left()
        self.reply(Left(reason), None)

    def entered_tournament(self, tournament: LiveTournament) -> None:
        self.tournament = tournament
        self._idlers.stop(self._close)

    def left_tournament(self) -> None:
        self.tournament = None
        self._idle()

    def evict_from_tournament(self, reason: str) -> None:
        self.left_tournament()
        self.reply(LeftTournament(reason), None)

    def go(self) -> None:
        self.has_gone = True

    def disconnect(self) -> None:
        self._idlers.stop(self._close)
        room, self.room = self.room, None
        if room:
            room.disconnect(self)
        tournament, self.tournament = self.tournament, None
        if tournament:
            tournament.disconnect(self)
