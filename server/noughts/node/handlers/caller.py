"""Who is at the other end of a socket: their address, their room, and the way to answer them."""

from collections.abc import Callable

from noughts.node.live.room import LiveRoom
from noughts.node.telemetry.metrics import Metrics
from noughts.node.timers import Timeouts
from noughts.protocol.encoding import encode, with_id
from noughts.protocol.errors import Refused
from noughts.protocol.replies import Departure, Error, Left
from noughts.protocol.requests import RequestId

# Holds the way to close each socket that is in no room.
Idlers = Timeouts[Callable[[], None]]


class Caller:
    __slots__ = ("_close", "_idlers", "_metrics", "address", "has_gone", "room", "send", "waiting_since")

    def __init__(
        self, address: str, send: Callable[[bytes], None], close: Callable[[], None], idlers: Idlers, metrics: Metrics
    ) -> None:
        self.address, self.send = address, send
        self.room: LiveRoom | None = None
        self.waiting_since: float | None = None
        self.has_gone = False
        """The socket has closed, and left no change to make. Work for it can be dropped."""
        self._close, self._idlers, self._metrics = close, idlers, metrics
        idlers.start(close)

    def asked(self, arrived: float) -> None:
        self.waiting_since = arrived

    def answered(self) -> None:
        self.waiting_since = None
        if self.room is None:
            self._idlers.start(self._close)

    def reply(self, reply: object, request_id: RequestId) -> None:
        self.send(with_id(encode(reply), request_id))

    def refuse(self, refusal: Refused, request_id: RequestId) -> None:
        self._metrics.refusals.labels(refusal.code).inc()
        self.reply(Error(refusal.code, refusal.message), request_id)

    def entered(self, room: LiveRoom) -> None:
        self.room = room
        self._idlers.stop(self._close)

    def left(self) -> None:
        self.room = None
        self._idlers.start(self._close)

    def evict(self, reason: Departure) -> None:
        self.left()
        self.reply(Left(reason), None)

    def go(self) -> None:
        self.has_gone = True

    def disconnect(self) -> None:
        self._idlers.stop(self._close)
        room, self.room = self.room, None
        if room:
            room.disconnect(self)
