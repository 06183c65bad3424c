"""Whoever is at the other end of one socket. Each of their requests gets exactly one reply, in order.

A disconnect never cancels a request, so a change that was stored is always published to the rest of the room.
"""

import asyncio
import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from noughts.node.languages import Language
from noughts.node.quotas import Quota
from noughts.node.telemetry.metrics import Metrics
from noughts.node.timers import Timeouts
from noughts.protocol.errors import Code, Refused
from noughts.protocol.parsing import Rejected
from noughts.protocol.replies import Error, encode, with_id
from noughts.protocol.requests import AnyRequest, WriteRequest
from noughts.store.base import StoreDown
from noughts.words import t

Closing = Literal["idle", "flood", "restart", "bug"]
Request = AnyRequest | Rejected

_MAX_BACKLOG = 256
_LAG_GOOD_FOR = 3.0


class Socket(Protocol):
    """What the rest of the node needs of the transport."""

    @property
    def host(self) -> str:
        """The name by which the client reached this site."""

    @property
    def unread_since(self) -> float:
        """The arrival time of the oldest frame that is still waiting for its address's quota, or else infinity."""

    def send(self, body: bytes) -> None: ...

    def ping(self, payload: bytes = b"") -> None: ...

    def pause(self, paused: bool) -> None:
        """Stops reading, or starts again."""

    def close(self, why: Closing) -> None: ...


@dataclass(frozen=True, slots=True)
class PeerServices:
    """What all of a node's peers use."""

    answer: Callable[["Peer", Request], None]
    """The dispatcher's `answer`, which starts a request."""
    disconnect: Callable[["Peer"], None]
    idle: Timeouts["Peer"]
    """Closes the sockets that stay silent outside any room or tournament."""
    metrics: Metrics


class Peer:
    def __init__(self, socket: Socket, address: str, quota: Quota, language: Language, services: PeerServices) -> None:
        self.socket, self.address, self.quota, self.language = socket, address, quota, language
        self.send: Callable[[bytes], None] = socket.send
        self.subscribed_to: dict[str, str] = {}
        """The code of its "room" and of its "tournament", while it is in one."""
        self.seek_token: str | None = None
        """The token of this peer's seat in a quick match."""
        self.request: Request | None = None
        """The request in hand, which reached the node at `arrived`. It ends with its reply, and its `task` if any."""
        self.arrived, self.needs_reply = 0.0, False
        self.task: asyncio.Task[None] | None = None
        self.has_gone = False
        """The socket has closed, and left no change to make. Work for it can be dropped."""
        self.lag = 0.0
        """The round trip in seconds, timed with the WebSocket's own pings. A client's word for it is never asked."""
        self._services, self._loop = services, asyncio.get_running_loop()
        self._backlog: list[tuple[Request, float]] = []
        self._when_answered: Callable[[], None] | None = None
        self._is_stopping, self._ping, self._pinged_at = False, b"", -math.inf
        services.idle.start(self)

    @property
    def waiting_since(self) -> float:
        """The arrival time of the oldest request that the node has yet to answer, or else infinity."""
        return self.arrived if self.request else self.socket.unread_since

    def receive(self, request: Request, arrived: float) -> None:
        if self._is_stopping:
            return
        if self.request is None:
            self.request, self.arrived, self.needs_reply = request, arrived, True
            self._services.answer(self, request)
        else:
            self._backlog.append((request, arrived))
            if len(self._backlog) == _MAX_BACKLOG:
                self.socket.pause(True)

    def reply(self, frame: object) -> None:
        """Sends the reply to the request in hand. It may be encoded already."""
        assert self.request is not None
        self.send(with_id(frame if type(frame) is bytes else encode(frame), self.request.id))
        self.needs_reply = False
        if not self.subscribed_to:
            self._services.idle.start(self)
        if self.task is None:
            self.end_request()

    def refuse(self, error: Refused | StoreDown) -> None:
        """Refuses the request in hand, unless it has had its reply: a bug can come that late."""
        if isinstance(error, StoreDown):
            error = Refused(Code.UNAVAILABLE, t("The server cannot save just now. Try again shortly."))
        if self.needs_reply:
            self._services.metrics.refusals.labels(error.code).inc()
            self.reply(Error(error.code, self.language.say(error.message), error.retry_after))

    def end_request(self) -> None:
        if self._backlog or self._when_answered:
            # Other sockets go first.
            self._loop.call_soon(self._begin_next)
        else:
            self.request = None

    def _begin_next(self) -> None:
        self.request = None
        if self._backlog:
            if len(self._backlog) == _MAX_BACKLOG:
                self.socket.pause(False)
            (request, self.arrived), self.needs_reply = self._backlog.pop(0), True
            self.request = request
            self._services.answer(self, request)
        elif action := self._when_answered:
            self._when_answered = None
            action()

    def closed(self) -> None:
        """What the client sent to be stored is still stored, with whatever leads up to it. The rest is dropped."""
        while self._backlog and not isinstance(self._backlog[-1][0], WriteRequest):
            self._backlog.pop()
        self.has_gone = not (self._backlog or (self.request and isinstance(self.request, WriteRequest)))
        # A node that is stopping leaves its players marked online: they are on their way to another.
        if not self._is_stopping:
            self._once_answered(self._disconnect)

    def close_if_idle(self) -> None:
        """Closes an idle socket. One whose request is still waiting is not idle, and its reply restarts the time."""
        if self.request is None:
            self.socket.close("idle")

    def stop(self) -> None:
        """Answers what has been asked, and then sends the client off to connect again."""
        self._is_stopping = True
        self._once_answered(lambda: self.socket.close("restart"))

    def _once_answered(self, action: Callable[[], None]) -> None:
        if self.request is None:
            action()
        else:
            self._when_answered = action

    def _disconnect(self) -> None:
        self._services.disconnect(self)
        self._services.idle.stop(self)

    def entered(self, kind: str, code: str) -> None:
        self.subscribed_to[kind] = code
        self._services.idle.stop(self)

    def left(self, kind: str) -> None:
        del self.subscribed_to[kind]
        if not (self.subscribed_to or self.has_gone):
            self._services.idle.start(self)

    def measure_lag(self) -> None:
        now = self._loop.time()
        if now - self._pinged_at > _LAG_GOOD_FOR:
            self._pinged_at, self._ping = now, secrets.token_bytes(4)
            self.socket.ping(self._ping)

    def ponged(self, payload: bytes, arrived: float) -> None:
        if self._ping and payload == self._ping:
            self.lag, self._ping = arrived - self._pinged_at, b""
