"""One TCP connection: a page request, or a WebSocket from its handshake to its end.

This drives websockets' sans-I/O protocol, which costs about half the CPU and memory of its asyncio server.
In return, keepalive, timeouts, fragments and back-pressure are ours to do.
"""

import asyncio
import logging
from typing import TYPE_CHECKING, cast

from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request, Response
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from noughts.node.limits import Allowance, client_address, is_trusted
from noughts.node.session import Session
from noughts.node.site import plain
from noughts.protocol.requests import MAX_FRAME

if TYPE_CHECKING:
    from noughts.node.node import Node

MAX_UNSENT = 256 * 1024
# A socket may send this many seconds' worth of requests at once.
_BURST_SECONDS = 4
_MAX_STRIKES = 1000
# More than this is parsed a slice at a time, so one sender cannot hold up the event loop.
_SLICE = 8192
_WHOLE_TEXT, _WHOLE_PONG = 0x81, 0x8A

_LOGGER = logging.getLogger("noughts.websockets")
_LOGGER.disabled = True


class Connection(asyncio.Protocol):
    __slots__ = (
        "_allowance",
        "_between_frames",
        "_holds",
        "_node",
        "_opening",
        "_owes_page",
        "_parts",
        "_peer",
        "_session",
        "_strikes",
        "_transport",
        "_ws",
    )

    def __init__(self, node: "Node") -> None:
        self._node = node
        self._ws = ServerProtocol(max_size=MAX_FRAME, logger=_LOGGER)
        self._session: Session | None = None
        self._opening: str | None = None
        self._parts: list[Frame] | None = None
        self._holds = self._strikes = 0
        self._between_frames = self._owes_page = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        node = self._node
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(MAX_UNSENT)
        self._peer: str = (transport.get_extra_info("peername") or ("",))[0]
        node.connections.add(self)
        node.unfinished.start(self)
        # Connections that never send a request must not use up the node. A proxy's stand for many people.
        if not is_trusted(self._peer, node.settings.trusted_proxies):
            address = client_address(self._peer, (), ())
            if node.opening.enter(address):
                self._opening = address
            else:
                self.abort("sockets_per_address")

    def connection_lost(self, error: Exception | None) -> None:
        node = self._node
        node.connections.discard(self)
        node.unfinished.stop(self)
        self._opened()
        self._end_session()
        # The parser is a generator that refers to its protocol. Ending it frees both with no collection.
        self._ws.parser.close()

    def eof_received(self) -> bool:
        """A client may shut its sending side after a request, and still wait for the page."""
        return self._owes_page

    def _opened(self) -> None:
        if self._opening is not None:
            self._node.opening.leave(self._opening)
            self._opening = None

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            self._node.quiet.stop(self)
            self._node.pinged.stop(self)
            self._node.release(session.address)
            session.closed()

    def data_received(self, data: bytes) -> None:
        if self._session and self._between_frames and self._take_short_frame(data):
            return
        if len(data) > _SLICE:
            self.hold(True)
            self._node.hall.loop.call_later(0.002, self._receive_rest, data[_SLICE:])
            data = data[:_SLICE]
        if self._session:
            self._heard()
        ws = self._ws
        ws.receive_data(data)
        for event in ws.events_received():
            if isinstance(event, Frame):
                self._on_frame(event)
            elif isinstance(event, Request):
                self._on_request(event)
                self._between_frames = 0 <= data.find(b"\r\n\r\n") == len(data) - 4
        if ws.writes:
            self._flush()

    def _take_short_frame(self, data: bytes) -> bool:
        """Nearly every read is one whole masked text frame or pong (RFC 6455, section 5.2), which needs no parser."""
        size = len(data) - 6
        if 0 <= size < 126 and data[1] == 0x80 | size:
            if data[0] not in (_WHOLE_TEXT, _WHOLE_PONG) or self._parts:
                return False
            self._heard()
            allowed = self._spend()
            if data[0] == _WHOLE_TEXT and self._session:
                self._session.receive(apply_mask(data[6:], data[2:6]), allowed)
            return True
        # Unless this is one whole longer frame, only the parser knows from now on where a frame begins.
        self._between_frames = size > 126 and data[1] == 0xFE and int.from_bytes(data[2:4]) == size - 2
        return False

    def _heard(self) -> None:
        self._node.pinged.stop(self)
        self._node.quiet.start(self)

    def _receive_rest(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self.data_received(data)
            self.hold(False)

    def _on_request(self, request: Request) -> None:
        node = self._node
        address = client_address(self._peer, request.headers.get_all("X-Forwarded-For"), node.settings.trusted_proxies)
        if request.path.partition("?")[0] != "/ws":
            self._owes_page = True
            node.hall.spawn(self._serve_page(request, address))
            return
        response = self._ws.accept(request)
        if response.status_code == 101:
            response = node.admit(request, address) or response
        self._respond(response)
        if response.status_code == 101:
            rate = node.settings.limits.requests_per_second
            self._allowance = Allowance(rate, rate * _BURST_SECONDS)
            self._session = Session(node, self, address)
            self._opened()
            node.unfinished.stop(self)
            node.quiet.start(self)
            # The parser's frame would keep these alive for as long as the socket lasts.
            request.headers.clear()

    async def _serve_page(self, request: Request, address: str) -> None:
        try:
            response = await self._node.site.respond(request, address)
        except Exception:
            self._node.hall.log.exception("page_failed")
            response = plain(500, "The server failed on that request.")
        if not self._transport.is_closing():
            self._respond(response)
            self._flush()

    def _respond(self, response: Response) -> None:
        # Rubbish after the request has already ended the connection.
        if not self._ws.eof_sent:
            self._ws.send_response(response)

    def _on_frame(self, frame: Frame) -> None:
        if frame.opcode in (Opcode.PING, Opcode.PONG, Opcode.CLOSE):
            self._spend()
            return
        # Empty fragments are not kept, so the size limit bounds this list.
        parts = self._parts = self._parts or []
        if frame.data or not parts:
            parts.append(frame)
        allowed = self._spend()
        if frame.fin and self._session:
            self._parts = None
            is_text = parts[0].opcode is Opcode.TEXT
            self._session.receive(b"".join(part.data for part in parts) if is_text else None, allowed)

    def _spend(self) -> bool:
        """Whether a frame comes within the socket's rate. One that keeps going over it is closed."""
        if self._session is None or self._allowance.spend(self._node.hall.loop.time()):
            self._strikes -= self._strikes > 0
            return True
        self._strikes += 1
        if self._strikes > _MAX_STRIKES:
            self._node.hall.metrics.dropped.labels("flood").inc()
            self.close(CloseCode.POLICY_VIOLATION, "Too many requests.")
        return False

    def _flush(self) -> None:
        for data in self._ws.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
            elif self._ws.parser_exc:
                # The peer may still be sending. Closing now would reset the connection and lose our reason.
                self._transport.write_eof()
                self._wind_down()
            else:
                self._transport.close()
                self._wind_down()

    def _wind_down(self) -> None:
        self._end_session()
        self._node.unfinished.start(self)

    def pause_writing(self) -> None:
        self.abort("slow_reader")

    def send(self, data: bytes) -> None:
        if self._session and not self._transport.is_closing():
            self._transport.write(data)

    def hold(self, held: bool) -> None:
        self._holds += 1 if held else -1
        if not self._transport.is_closing():
            if self._holds:
                self._transport.pause_reading()
            else:
                self._transport.resume_reading()

    def ping(self) -> None:
        self._node.pinged.start(self)
        self.send(b"\x89\x00")

    def close(self, code: int, reason: str) -> None:
        if self._ws.state is OPEN and self._session:
            self._ws.send_close(code, reason)
            self._flush()
            self._wind_down()

    def abort(self, reason: str) -> None:
        self._node.hall.metrics.dropped.labels(reason).inc()
        self._transport.abort()
