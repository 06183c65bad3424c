"""One TCP connection: a page request, or a WebSocket from its handshake to its end.

This drives websockets' sans-I/O protocol, which costs about half the CPU and memory of its asyncio server.
In return, keepalive, timeouts and back-pressure are ours to do.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, cast

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from noughts.batcher import Spawn
from noughts.node.handlers.session import Session, Sessions
from noughts.node.http import header
from noughts.node.limits import Allowance
from noughts.node.live.peer import Closing
from noughts.node.shares import Shares
from noughts.node.site.routes import Site, is_probe
from noughts.node.telemetry.metrics import Metrics
from noughts.node.transport.admission import Admission
from noughts.node.transport.framing import Closed, Framer, Pong, ping_frame, text_frame
from noughts.node.transport.handshake import Handshake, RequestReader, usual_handshake
from noughts.node.transport.keepalive import Keepalive
from noughts.node.work_queue import WorkQueue

MAX_UNSENT = 256 * 1024
_LARGE = MAX_UNSENT // 2
# A socket may send this many seconds' worth of requests at once.
_BURST_SECONDS = 4
_MAX_STRIKES = 1000
# More than this is parsed a slice at a time, so one sender cannot hold up the event loop.
_SLICE = 2048
_REQUEST_COST = 2
_BYTES_FOR_EACH_UNIT_OF_WORK, _CLOSING_WORK = 32, 2
_LINGER_FOR = 1.0
_CLOSINGS: dict[Closing, tuple[int, str]] = {
    "idle": (CloseCode.NORMAL_CLOSURE, "Idle for too long outside a room."),
    "flood": (CloseCode.POLICY_VIOLATION, "Too many requests."),
    "bug": (CloseCode.INTERNAL_ERROR, "The server failed in this room. Connect again."),
    "restart": (CloseCode.SERVICE_RESTART, "The server is restarting. Connect again."),
}

# Nothing has been read; the request is being read; its page is being made; it has been answered; it is a WebSocket;
# and it was turned away unread.
_Phase = Literal["new", "request", "page", "answered", "socket", "refused"]
_Notice = Callable[["Connection"], None]


@dataclass(frozen=True, slots=True)
class Shared:
    """What all of a node's connections use."""

    admission: Admission
    keepalive: Keepalive
    sessions: Sessions
    site: Site
    queue: WorkQueue
    shares: Shares
    metrics: Metrics
    spawn: Spawn
    requests_per_second: float


class Connection(asyncio.Protocol):
    def __init__(self, shared: Shared, on_made: _Notice, on_lost: _Notice) -> None:
        self._shared, self._on_made, self._on_lost = shared, on_made, on_lost
        self._admission, self._keepalive = shared.admission, shared.keepalive
        self._allowance = Allowance(shared.requests_per_second, shared.requests_per_second * _BURST_SECONDS)
        self._loop, self._framer = asyncio.get_running_loop(), Framer()
        self._phase: _Phase = "new"
        self._reader: RequestReader | None = None
        self._session: Session | None = None
        """From a WebSocket's handshake until either side begins to close it."""
        self._pauses = self._strikes = 0

    # What the event loop calls.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(MAX_UNSENT)
        self._remote: str = (transport.get_extra_info("peername") or ("",))[0]
        # Whom a proxy speaks for is known only once its request has been read.
        shares, is_a_proxy = self._shared.shares, self._admission.is_a_proxy(self._remote)
        self._share = shares.unlimited if is_a_proxy else shares.of(self._admission.address_of(self._remote, ""))
        self._on_made(self)
        self._keepalive.must_finish(self)
        if not self._admission.begin(self._remote):
            self._phase = "refused"
            self.abort("sockets_per_address")

    def connection_lost(self, error: Exception | None) -> None:
        self._keepalive.forget(self)
        if self._phase not in ("socket", "refused"):
            self._admission.end(self._remote)
        self._end_session()
        self._free_reader()
        self._framer.free()
        self._on_lost(self)

    def eof_received(self) -> bool:
        """A client may shut its sending side after a request, and still wait for the page."""
        return self._phase == "page"

    def pause_writing(self) -> None:
        self.abort("slow_reader")

    def data_received(self, data: bytes) -> None:
        work = _REQUEST_COST if self._phase == "new" else len(data[:_SLICE]) // _BYTES_FOR_EACH_UNIT_OF_WORK or 1
        if self._share.take(work):
            self._receive(data)
        else:
            self._share.put(self._paused_until(self._receive, data), work)

    def _receive(self, data: bytes) -> None:
        if len(data) > _SLICE and self._phase != "new":
            self._loop.call_later(0.002, self._paused_until(self.data_received, data[_SLICE:]))
            data = data[:_SLICE]
        if self._phase == "socket":
            self._read_frames(data)
        elif self._phase == "request":
            self._read_request(data)
        elif self._phase == "new":
            self._phase = "request"
            if is_probe(data):
                self._receive(data)
            else:
                # Thousands of requests can come in one turn, and even parsing them would hold up the moves.
                self._shared.queue.put(self._paused_until(self._receive, data), _REQUEST_COST)

    def _paused_until(self, receive: Callable[[bytes], None], data: bytes) -> Callable[[], None]:
        """Nothing more is read until the result has been called, which passes `data` on."""

        def go_on() -> None:
            if not self._transport.is_closing():
                receive(data)
                self.pause(False)

        self.pause(True)
        return go_on

    # HTTP.

    def _read_request(self, data: bytes) -> None:
        if self._reader is None and (usual := usual_handshake(data)):
            self._upgrade(usual)
            return
        reader = self._reader = self._reader or RequestReader()
        request = reader.receive(data)
        if request is None:
            return
        if isinstance(request, Response):
            self._respond(request)
        elif request.path.partition("?")[0] != "/ws":
            self._phase = "page"
            self._shared.spawn(self._serve_page(request))
        elif isinstance(handshake := reader.handshake(request), Response):
            self._admission.note_malformed(request)
            self._respond(handshake)
        else:
            self._upgrade(handshake)
            self._receive(reader.rest)
        self._free_reader()

    async def _serve_page(self, request: Request) -> None:
        address = self._admission.address_of(self._remote, header(request, "X-Forwarded-For"))
        self._respond(await self._shared.site.respond(request, address))

    def _respond(self, response: Response) -> None:
        self._phase = "answered"
        if not self._transport.is_closing():
            self._transport.write(response.serialize())
            self._hang_up_gently()

    def _hang_up_gently(self) -> None:
        """The client may still be sending. Closing now would reset the connection, and lose what we have written."""
        if not self._transport.is_closing():
            self._transport.write_eof()
            self._loop.call_later(_LINGER_FOR, self._transport.close)

    def _free_reader(self) -> None:
        reader, self._reader = self._reader, None
        if reader:
            reader.free()

    # WebSocket.

    def _upgrade(self, handshake: Handshake) -> None:
        address = self._admission.address_of(self._remote, handshake.forwarded_for)
        if refusal := self._admission.admit(handshake.origin, handshake.host, address):
            self._respond(refusal)
            return
        self._share = self._shared.shares.of(address)
        self._phase = "socket"
        self._session = Session(self, address, self._share, handshake.lang, self._shared.sessions)
        self._transport.write(handshake.reply)
        self._admission.end(self._remote)
        self._keepalive.forget(self)
        self._keepalive.heard(self)

    def _read_frames(self, data: bytes) -> None:
        if self._session:
            self._keepalive.heard(self)
        for event in self._framer.receive(data):
            within_rate = self._spend()
            if self._session is None:
                break
            if isinstance(event, bytes) or event == "binary":
                message = event if isinstance(event, bytes) else None
                self._session.receive(message, None if within_rate else self._allowance.retry_after())
            elif isinstance(event, Closed):
                self._transport.write(event.answer)
                self._transport.close()
                self._wind_down()
            elif within_rate and isinstance(event, Pong):
                self._session.peer.ponged(event.payload)
        self._flush()

    def _spend(self) -> bool:
        """Whether a frame comes within the socket's rate. One that keeps going over it is closed."""
        if self._session is None or self._allowance.spend(self._loop.time()):
            self._strikes -= self._strikes > 0
            return True
        self._strikes += 1
        if self._strikes > _MAX_STRIKES:
            self._shared.metrics.dropped.labels("flood").inc()
            self.close("flood")
        return False

    def _flush(self) -> None:
        for data in self._framer.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
                continue
            if self._framer.peer_has_closed:
                self._transport.close()
            else:
                self._hang_up_gently()
            self._wind_down()

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            self._admission.release(session.peer.address)
            # Each may be a write, and thousands can close at once.
            self._share.do(session.closed, _CLOSING_WORK)

    def _wind_down(self) -> None:
        self._end_session()
        self._keepalive.must_finish(self)

    # What the rest of the node calls.

    def send(self, body: bytes) -> None:
        if self._session and not self._transport.is_closing():
            # A tournament's report may alone be more than a slow reader is allowed.
            if len(body) > _LARGE:
                self._transport.set_write_buffer_limits(MAX_UNSENT + len(body))
            self._transport.write(text_frame(body))

    def ping(self, payload: bytes = b"") -> None:
        if self._session and not self._transport.is_closing():
            self._transport.write(ping_frame(payload))

    def pause(self, paused: bool) -> None:
        self._pauses += 1 if paused else -1
        if not self._transport.is_closing():
            if self._pauses:
                self._transport.pause_reading()
            else:
                self._transport.resume_reading()

    def close(self, why: Closing) -> None:
        if self._session and self._framer.is_open:
            self._framer.close(*_CLOSINGS[why])
            self._flush()
            self._wind_down()

    def drain(self) -> None:
        if self._session:
            self._session.stop()

    def abort(self, reason: str) -> None:
        self._shared.metrics.dropped.labels(reason).inc()
        self._transport.abort()
