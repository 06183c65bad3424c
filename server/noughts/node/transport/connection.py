"""One TCP connection: a page request, or a WebSocket from its handshake to its end.

This drives websockets' sans-I/O protocol, which costs about half the CPU and memory of its asyncio server.
In return, keepalive, timeouts and back-pressure are ours to do.
"""

import asyncio
import math
import sys
from dataclasses import dataclass, field
from typing import Literal, cast

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from noughts.batcher import Spawn
from noughts.node.core.peer import Closing, Peer, PeerServices
from noughts.node.fair_queue import FairQueue
from noughts.node.http import header
from noughts.node.languages import language
from noughts.node.limits import RateLimit
from noughts.node.quotas import Quotas
from noughts.node.site.routes import Site, is_probe
from noughts.node.transport.admission import Admission
from noughts.node.transport.framing import Closed, Event, Framer, Pong, ping_frame, text_header
from noughts.node.transport.handshake import Handshake, RequestReader, usual_handshake
from noughts.protocol.errors import Code
from noughts.protocol.parsing import BadRequest, Rejected, read_request
from noughts.protocol.requests import AnyRequest
from noughts.words import t

MAX_UNSENT = 256 * 1024
# Timeouts are counted in sweeps of this many seconds, so a pause of our own process counts as only one.
SWEEP_EVERY = 0.5
# Together the first two notice a silent drop within the 15 s that the opponent is promised. The third is for a
# handshake, a page, or a close.
_PING_AFTER, _PONG_WITHIN, _FINISH_WITHIN = 19, 8, 21

_LARGE = MAX_UNSENT // 2
# A socket may send this many seconds' worth of requests at once.
_BURST_SECONDS = 4
_MAX_STRIKES = 1000
# More than this is parsed a slice at a time, so one sender cannot hold up the event loop.
_SLICE, _MOST_UNREAD_SLICES = 2048, 8
_REQUEST_COST, _CLOSING_COST, _BYTES_FOR_A_UNIT_OF_COST = 2, 2, 32
_LINGER_FOR = 1.0
_CLOSINGS: dict[Closing, tuple[int, str]] = {
    "idle": (CloseCode.NORMAL_CLOSURE, "Idle for too long outside a room."),
    "flood": (CloseCode.POLICY_VIOLATION, "Too many requests."),
    "bug": (CloseCode.INTERNAL_ERROR, "The server failed in this room. Connect again."),
    "restart": (CloseCode.SERVICE_RESTART, "The server is restarting. Connect again."),
}

# Nothing has been read; the request is being read; its page is being made; it has been answered; it is a WebSocket.
_Phase = Literal["new", "request", "page", "answered", "socket"]


@dataclass(slots=True)
class Shared:
    """What all of a node's connections use."""

    admission: Admission
    services: PeerServices
    site: Site
    queue: FairQueue
    quotas: Quotas
    spawn: Spawn
    requests_per_second: float
    connections: dict["Connection", None] = field(default_factory=dict)
    sweeps: int = 0


class Connection(asyncio.Protocol):
    def __init__(self, shared: Shared) -> None:
        self._shared, self._loop, self._framer = shared, asyncio.get_running_loop(), Framer()
        self._rate_limit = RateLimit(shared.requests_per_second * _BURST_SECONDS, _BURST_SECONDS)
        self._phase: _Phase = "new"
        self._reader: RequestReader | None = None
        self._peer: Peer | None = None
        """The WebSocket's peer, from its handshake until either side begins to close it."""
        # The slices that wait in the fair queue, each with the time of its arrival. An empty one ends the input.
        self._unread: list[tuple[bytes, float]] = []
        self._pauses = self._strikes = 0
        self.timeout = shared.sweeps + _FINISH_WITHIN
        """The sweep at which `time_out` is called."""
        self._pinged_until = 0

    # What the event loop calls.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(MAX_UNSENT)
        self._remote: str = (transport.get_extra_info("peername") or ("",))[0]
        shared = self._shared
        shared.connections[self] = None
        # Whom a proxy speaks for is known only once its request has been read.
        self._opening = shared.admission.begin(self._remote)
        self._quota = shared.quotas.of(self._opening) if self._opening else shared.quotas.unlimited
        if self._opening is None:
            self.abort("sockets_per_address")

    def connection_lost(self, error: Exception | None) -> None:
        if self._opening:
            self._shared.admission.end(self._opening)
        self._end_peer()
        del self._shared.connections[self]

    def eof_received(self) -> bool:
        """A client may shut its sending side after a request, and still wait for the answer."""
        if self._unread:
            self._unread.append((b"", self._loop.time()))
        return bool(self._unread) or self._phase == "page"

    def pause_writing(self) -> None:
        self.abort("slow_reader")

    def data_received(self, data: bytes) -> None:
        now = self._loop.time()
        if self._unread or len(data) > _SLICE or not (self._peer or (self._phase == "new" and is_probe(data))):
            self._queue(data, now)
        elif not self._peer:
            self._read(data, now)
        elif (due := self._quota.book(cost := len(data) // _BYTES_FOR_A_UNIT_OF_COST or 1, now)) <= now:
            self._read_frames(data, now)
        else:
            self._unread.append((data, now))
            self._shared.queue.put(due, cost, self._read_next)

    def _queue(self, data: bytes, arrived: float) -> None:
        """Thousands of handshakes can come at once, and even parsing them would hold up the moves."""
        was_waiting = len(self._unread)
        for start in range(0, len(data), _SLICE):
            self._unread.append((data[start : start + _SLICE], arrived))
        if was_waiting < _MOST_UNREAD_SLICES <= len(self._unread):
            self.pause(True)
        if not was_waiting:
            self._queue_next()

    def _queue_next(self) -> None:
        size = len(self._unread[0][0])
        cost = _REQUEST_COST if self._phase == "new" else size // _BYTES_FOR_A_UNIT_OF_COST or 1
        self._shared.queue.put(self._quota.book(cost, self._loop.time()), cost, self._read_next)

    def _read_next(self) -> None:
        if not self._transport.is_closing():
            if len(self._unread) == _MOST_UNREAD_SLICES:
                self.pause(False)
            self._read(*self._unread.pop(0))
            if self._unread:
                self._queue_next()

    def _read(self, data: bytes, arrived: float) -> None:
        if not data:
            if self._phase != "page":
                self._transport.close()
        elif self._phase == "socket":
            self._read_frames(data, arrived)
        elif self._phase in ("new", "request"):
            self._phase = "request"
            self._read_request(data, arrived)

    # HTTP.

    def _read_request(self, data: bytes, arrived: float) -> None:
        if self._reader is None and (usual := usual_handshake(data)):
            self._upgrade(usual)
            return
        reader = self._reader = self._reader or RequestReader()
        request = reader.receive(data)
        if request is None:
            return
        self._reader = None
        if isinstance(request, Response):
            self._respond(request)
        elif request.path.partition("?")[0] != "/ws":
            self._phase = "page"
            self._shared.spawn(self._serve_page(request))
        elif isinstance(handshake := reader.handshake(request), Response):
            self._shared.admission.note_malformed(request)
            self._respond(handshake)
        else:
            self._upgrade(handshake)
            if reader.rest:
                self._read(reader.rest, arrived)

    async def _serve_page(self, request: Request) -> None:
        address = self._opening or self._shared.admission.address_of(self._remote, header(request, "X-Forwarded-For"))
        self._respond(await self._shared.site.respond(request, address))

    def _respond(self, response: Response) -> None:
        self._phase = "answered"
        if not self._transport.is_closing():
            self._write_large(response.serialize())
            self._hang_up_gently()

    def _write_large(self, data: bytes) -> None:
        """A page or a tournament's report may alone be more than a slow reader is allowed."""
        self._transport.set_write_buffer_limits(MAX_UNSENT + len(data))
        self._transport.write(data)

    def _hang_up_gently(self) -> None:
        """The client may still be sending. Closing now would reset the connection, and lose what we have written."""
        if not self._transport.is_closing():
            self._transport.write_eof()
            self._loop.call_later(_LINGER_FOR, self._transport.close)

    # WebSocket.

    def _upgrade(self, handshake: Handshake) -> None:
        shared = self._shared
        address = self._opening or shared.admission.address_of(self._remote, handshake.forwarded_for)
        if refusal := shared.admission.admit(handshake.origin, handshake.host, address):
            self._respond(refusal)
            return
        self._phase, self._quota, self.timeout = "socket", shared.quotas.of(address), shared.sweeps + _PING_AFTER
        self.host = sys.intern(handshake.host)
        self._peer = Peer(self, address, self._quota, language(handshake.lang), shared.services)
        self._transport.write(handshake.reply)
        if self._opening:
            if handshake.forwarded_for:
                shared.admission.note_forwarding(address)
            shared.admission.end(self._opening)
            self._opening = None

    def _read_frames(self, data: bytes, arrived: float) -> None:
        if self._peer:
            self.timeout = self._shared.sweeps + _PING_AFTER
        for event in self._framer.receive(data):
            if self._peer is None:
                break
            retry_after = self._rate_limit.charge(arrived)
            if retry_after or self._strikes or not isinstance(event, bytes):
                self._take_unusual(self._peer, event, arrived, retry_after)
            else:
                self._peer.receive(read_request(event), arrived)
        if self._framer.is_in_use:
            self._flush()

    def _take_unusual(self, peer: Peer, event: Event, arrived: float, retry_after: int) -> None:
        """Any frame but a request from a socket that has kept to its rate. One that keeps going over it is closed."""
        self._strikes = self._strikes + 1 if retry_after else max(0, self._strikes - 1)
        if self._strikes > _MAX_STRIKES:
            self._shared.services.metrics.dropped.labels("flood").inc()
            self.close("flood")
        elif isinstance(event, bytes):
            request: AnyRequest | Rejected = read_request(event)
            if retry_after and not isinstance(request, BadRequest):
                too_many = t("That was too fast. Slow down, then try again.")
                request = Rejected(Code.RATE_LIMITED, too_many, request.id, retry_after)
            peer.receive(request, arrived)
        elif isinstance(event, Closed):
            self._transport.write(event.answer)
            self._transport.close()
            self._end_peer()
        elif event == "binary":
            peer.receive(BadRequest(t("Send JSON in a text frame, not a binary one.")), arrived)
        elif isinstance(event, Pong) and not retry_after:
            peer.ponged(event.payload, arrived)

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
            self._end_peer()

    def _end_peer(self) -> None:
        peer, self._peer = self._peer, None
        if peer:
            self.timeout = self._shared.sweeps + _FINISH_WITHIN
            self._shared.admission.release(peer.address)
            # Each may be a write, and thousands can close at once.
            now = self._loop.time()
            if (due := self._quota.book(_CLOSING_COST, now)) <= now:
                peer.closed()
            else:
                self._shared.queue.put(due, _CLOSING_COST, peer.closed)

    # What the rest of the node calls.

    @property
    def unread_since(self) -> float:
        return self._unread[0][1] if self._unread else math.inf

    def send(self, body: bytes) -> None:
        if self._peer and not self._transport.is_closing():
            if (size := len(body)) > _LARGE:
                self._write_large(text_header(size) + body)
            else:
                self._transport.write(text_header(size) + body)

    def ping(self, payload: bytes = b"") -> None:
        if self._peer and not self._transport.is_closing():
            self._transport.write(ping_frame(payload))

    def pause(self, paused: bool) -> None:
        self._pauses += 1 if paused else -1
        if not self._transport.is_closing():
            if self._pauses:
                self._transport.pause_reading()
            else:
                self._transport.resume_reading()

    def close(self, why: Closing) -> None:
        if self._peer and self._framer.is_open:
            self._framer.close(*_CLOSINGS[why])
            self._flush()
            self._end_peer()

    def time_out(self) -> None:
        """A quiet socket is pinged. One that stays silent is cut off, and so is whatever has not finished."""
        if self._peer and self.timeout != self._pinged_until:
            self.timeout = self._pinged_until = self._shared.sweeps + _PONG_WITHIN
            self.ping()
        else:
            self.abort("silent" if self._peer else "unfinished")

    def drain(self) -> None:
        if self._peer:
            self._peer.stop()

    def abort(self, reason: str) -> None:
        self._shared.services.metrics.dropped.labels(reason).inc()
        self._transport.abort()
