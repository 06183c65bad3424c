"""Whoever is at the other end of one socket: where they are, what they have asked, and the way to answer them."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Literal, Protocol

from noughts.node.languages import Language
from noughts.node.shares import Share
from noughts.node.timers import Timeouts
from noughts.protocol.encoding import encode, with_id
from noughts.protocol.fields import RequestId

Closing = Literal["idle", "flood", "restart", "bug"]

_LAG_GOOD_FOR = 3.0


class Socket(Protocol):
    """What the rest of the node needs of the transport."""

    def send(self, body: bytes) -> None: ...

    def ping(self, payload: bytes = b"") -> None: ...

    def pause(self, paused: bool) -> None:
        """Stops reading, or starts again."""

    def close(self, why: Closing) -> None: ...


class Peer:
    """Its requests are answered one at a time, so `request_id` and `arrived` are those of the one in hand."""

    def __init__(
        self, address: str, share: Share, language: Language, socket: Socket, idlers: Timeouts["Peer"]
    ) -> None:
        self.address, self.share, self.language, self.socket = address, share, language, socket
        self.send: Callable[[bytes], None] = socket.send
        self.places: dict[str, str] = {}
        """The code of its "room" and of its "tournament", while it is in one."""
        self.request_id: RequestId = None
        self.arrived, self.is_waiting = 0.0, False
        self.has_gone = False
        """The socket has closed, and left no change to make. Work for it can be dropped."""
        self.lag = 0.0
        """The round trip in seconds, timed with the WebSocket's own pings. A client's word for it is never asked."""
        self._ping, self._pinged_at = b"", float("-inf")
        self._idlers = idlers
        idlers.start(self)

    def asks(self, request_id: RequestId, arrived: float) -> None:
        self.request_id, self.arrived, self.is_waiting = request_id, arrived, True

    def reply(self, frame: object) -> None:
        """Takes a reply, or one that is encoded already."""
        self.send(with_id(frame if isinstance(frame, bytes) else encode(frame), self.request_id))
        self.is_waiting = False
        if not self.places:
            self._idlers.start(self)

    def entered(self, kind: str, code: str) -> None:
        self.places[kind] = code
        self._idlers.stop(self)

    def left(self, kind: str) -> None:
        del self.places[kind]
        if not self.places:
            self._idlers.start(self)

    def measure_lag(self) -> None:
        now = asyncio.get_running_loop().time()
        if now - self._pinged_at > _LAG_GOOD_FOR:
            self._pinged_at, self._ping = now, secrets.token_bytes(4)
            self.socket.ping(self._ping)

    def ponged(self, payload: bytes) -> None:
        if self._ping and payload == self._ping:
            self.lag, self._ping = asyncio.get_running_loop().time() - self._pinged_at, b""
