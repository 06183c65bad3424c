"""One TCP connection: a page request, or a WebSocket from its handshake to its end.

This drives websockets' sans-I/O protocol, which costs about half the CPU and memory of its asyncio server.
In return, keepalive, timeouts and back-pressure are ours to do.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

from websockets.frames import CloseCode
from websockets.http11 import Request

from noughts.batcher import Spawn
from noughts.node.handlers.session import Session, Sessions
from noughts.node.http import header
from noughts.node.limits import Allowance
from noughts.node.site.routes import Site, is_probe
from noughts.node.telemetry.metrics import Metrics
from noughts.node.transport.admission import Admission
from noughts.node.transport.framing import Framer, Pong, ping_frame, text_frame
from noughts.node.transport.handshake import Handshake, usual_handshake
from noughts.node.transport.keepalive import Keepalive
from noughts.node.transport.round_trip import RoundTrip
from noughts.node.work_queue import WorkQueue

MAX_UNSENT = 256 * 1024
_LARGE = MAX_UNSENT // 2
# A socket may send this many seconds' worth of requests at once.
_BURST_SECONDS = 4
_MAX_STRIKES = 1000
# More than this is parsed a slice at a time, so one sender cannot hold up the event loop.
_SLICE = 2048
_REQUEST_COST = 2

_Notice = Callable[["Connection"], None]


@dataclass(frozen=True, slots=True)
class Shared:
    """What all of a node's connections use."""

    admission: Admission
    keepalive: Keepalive
    sessions: Sessions
    site: Site
    queue: WorkQueue
    metrics: Metrics
    spawn: Spawn
    requests_per_second: float


class Connection(asyncio.Protocol):
    def __init__(self, shared: Shared, on_made: _Notice, on_lost: _Notice) -> None:
        self._on_made, self._on_lost = on_made, on_lost
        self._admission, self._keepalive, self._sessions = shared.admission, shared.keepalive, shared.sessions
        self._site, self._queue, self._metrics, self._spawn = shared.site, shared.queue, shared.metrics, shared.spawn
        self._allowance = Allowance(shared.requests_per_second, shared.requests_per_second * _BURST_SECONDS)
        self._loop = asyncio.get_running_loop()
        self._framer, self.round_trip = Framer(), RoundTrip(self.ping)
        self._session: Session | None = None
        self._holds = self._strikes = 0
        self._is_opening = self._has_spoken = self._owes_page = False
        self._peer = self._address = ""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(MAX_UNSENT)
        self._peer = (transport.get_extra_info("peername") or ("",))[0]
        self._on_made(self)
        self._keepalive.must_finish(self)
        self._is_opening = self._admission.begin(self._peer)
        if not self._is_opening:
            self.abort("sockets_per_address")

    def connection_lost(self, error: Exception | None) -> None:
        self._keepalive.forget(self)
        self._opened()
        self._end_session()
        self._framer.free()
        self.round_trip.stop()
        self._on_lost(self)

    def eof_received(self) -> bool:
        """A client may shut its sending side after a request, and still wait for the page."""
        return self._owes_page

    def data_received(self, data: bytes) -> None:
        if not self._has_spoken:
            self._has_spoken = True
            # Thousands of requests can come in one turn, and even parsing them would hold up the moves.
            if not is_probe(data):
                self.hold(True)
                self._queue.put(partial(self._receive_first, data), _REQUEST_COST)
                return
        if len(data) > _SLICE:
            self.hold(True)
            self._loop.call_later(0.002, self._receive_rest, data[_SLICE:])
            data = data[:_SLICE]
        if self._session:
            self._keepalive.heard(self)
        for event in self._framer.receive(data):
            if isinstance(event, bytes):
                self._on_message(event)
            elif isinstance(event, Request):
                self._on_request(event)
            elif event == "binary":
                self._on_message(None)
            elif self._spend() and isinstance(event, Pong):
                self.round_trip.answered(event.payload)
        self._flush()

    def pause_writing(self) -> None:
        self.abort("slow_reader")

    def _receive_first(self, data: bytes) -> None:
        if len(data) <= _SLICE and not self._transport.is_closing() and (handshake := usual_handshake(data)):
            self._on_usual_handshake(handshake)
            self.hold(False)
        else:
            self._receive_rest(data)

    def _receive_rest(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self.data_received(data)
            self.hold(False)

    def _on_message(self, text: bytes | None) -> None:
        within_rate = self._spend()
        if self._session:
            self._session.receive(text, None if within_rate else self._allowance.retry_after)

    def _on_usual_handshake(self, handshake: Handshake) -> None:
        self._address = self._admission.address_of(self._peer, handshake.forwarded_for)
        if refusal := self._admission.admit(handshake.origin, handshake.host, self._address):
            self._framer.respond(refusal)
            self._flush()
        else:
            self._framer.skip_handshake()
            self._transport.write(handshake.reply)
            self._start_session()

    def _on_request(self, request: Request) -> None:
        self._address = self._admission.address_of(self._peer, header(request, "X-Forwarded-For"))
        if request.path.partition("?")[0] != "/ws":
            self._owes_page = True
            self._spawn(self._serve_page(request))
            return
        response = self._framer.accept(request)
        if response.status_code != 101:
            self._admission.note_malformed(request)
        elif refusal := self._admission.admit(header(request, "Origin"), header(request, "Host"), self._address):
            response = refusal
        else:
            self._start_session()
        self._framer.respond(response)
        # The parser's frame would keep these alive for as long as the socket lasts.
        request.headers.clear()

    def _start_session(self) -> None:
        self._opened()
        self._session = self._sessions.start(self, self._address)
        self._keepalive.forget(self)
        self._keepalive.heard(self)

    async def _serve_page(self, request: Request) -> None:
        response = await self._site.respond(request, self._address)
        if not self._transport.is_closing():
            self._framer.respond(response)
            self._flush()

    def _spend(self) -> bool:
        """Whether a frame comes within the socket's rate. One that keeps going over it is closed."""
        if self._session is None or self._allowance.spend(self._loop.time()):
            self._strikes -= self._strikes > 0
            return True
        self._strikes += 1
        if self._strikes > _MAX_STRIKES:
            self._metrics.dropped.labels("flood").inc()
            self._close(CloseCode.POLICY_VIOLATION, "Too many requests.")
        return False

    def _flush(self) -> None:
        for data in self._framer.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
                continue
            if self._framer.has_failed:
                # The peer may still be sending. Closing now would reset the connection and lose our reason.
                self._transport.write_eof()
            else:
                self._transport.close()
            self._wind_down()

    def _opened(self) -> None:
        if self._is_opening:
            self._is_opening = False
            self._admission.end(self._peer)

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            self._admission.release(self._address)
            session.closed()

    def _wind_down(self) -> None:
        self._end_session()
        self._keepalive.must_finish(self)

    def _close(self, code: int, reason: str) -> None:
        if self._session and self._framer.is_open:
            self._framer.close(code, reason)
            self._flush()
            self._wind_down()

    def send(self, body: bytes) -> None:
        if self._session and not self._transport.is_closing():
            # A tournament's report may alone be more than a slow reader is allowed.
            if len(body) > _LARGE:
                self._transport.set_write_buffer_limits(MAX_UNSENT + len(body))
            self._transport.write(text_frame(body))

    def ping(self, payload: bytes = b"") -> None:
        if self._session and not self._transport.is_closing():
            self._transport.write(ping_frame(payload))

    def hold(self, held: bool) -> None:
        self._holds += 1 if held else -1
        if not self._transport.is_closing():
            if self._holds:
                self._transport.pause_reading()
            else:
                self._transport.resume_reading()

    def close_idle(self) -> None:
        self._close(CloseCode.NORMAL_CLOSURE, "Idle for too long outside a room.")

    def close_for_restart(self) -> None:
        self._close(CloseCode.SERVICE_RESTART, "The server is restarting. Connect again.")

    def drain(self) -> None:
        if self._session:
            self._session.stop()

    def abort(self, reason: str) -> None:
        self._metrics.dropped.labels(reason).inc()
        self._transport.abort()
