"""Bytes to messages and back (RFC 6455), with no I/O.

websockets' sans-I/O protocol does the work, but for two shortcuts: `short_frame` and `text_frame`. Going through the
library for every frame costs 22% more instructions for a move. The library is set up only once it is needed.
"""

import logging
import re
import struct
from typing import Literal, NamedTuple

from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request, Response
from websockets.protocol import CONNECTING, OPEN
from websockets.server import ServerProtocol

from noughts.node.http import not_allowed
from noughts.protocol.fields import MAX_FRAME

_WHOLE_TEXT, _WHOLE_PING, _WHOLE_PONG, _MASKED = 0x81, 0x89, 0x8A, 0x80

_HAS_A_BODY = re.compile("request body|transfer codings")
_LOGGER = logging.getLogger("noughts.websockets")
_LOGGER.disabled = True


class Pong(NamedTuple):
    payload: bytes


# Each frame is one event. Bytes are a whole text message, in UTF-8.
Event = bytes | Pong | Literal["binary", "no message"] | Request


def text_frame(body: bytes) -> bytes:
    size = len(body)
    if size < 126:
        return struct.pack("!BB", _WHOLE_TEXT, size) + body
    if size < 65536:
        return struct.pack("!BBH", _WHOLE_TEXT, 126, size) + body
    return struct.pack("!BBQ", _WHOLE_TEXT, 127, size) + body


def ping_frame(payload: bytes) -> bytes:
    return struct.pack("!BB", _WHOLE_PING, len(payload)) + payload


def short_frame(data: bytes) -> Event | None:
    """The event, if `data` is exactly one short frame of ASCII text, or a pong. Nearly every read is."""
    size = len(data) - 6
    if 0 <= size < 126 and data[1] == _MASKED | size:
        if data[0] == _WHOLE_PONG:
            return Pong(apply_mask(data[6:], data[2:6]))
        if data[0] == _WHOLE_TEXT and (text := apply_mask(data[6:], data[2:6])).isascii():
            return text
    return None


class Framer:
    """One connection's side of HTTP and WebSocket."""

    __slots__ = ("_fragments", "_library", "_not_text", "_start", "_unparsed")

    def __init__(self) -> None:
        self._library: ServerProtocol | None = None
        self._start = CONNECTING
        self._fragments: list[Frame] = []
        # At least the bytes that the library holds of an unfinished frame. The shortcut needs there to be none.
        self._unparsed = 1
        self._not_text = False

    def skip_handshake(self) -> None:
        """For a connection whose handshake has been read and answered elsewhere."""
        self._start, self._unparsed = OPEN, 0

    @property
    def _ws(self) -> ServerProtocol:
        if self._library is None:
            self._library = ServerProtocol(state=self._start, max_size=MAX_FRAME, logger=_LOGGER)
        return self._library

    @property
    def is_open(self) -> bool:
        return (self._library.state if self._library else self._start) is OPEN

    @property
    def has_failed(self) -> bool:
        return self._not_text or self._ws.parser_exc is not None or self._ws.handshake_exc is not None

    def receive(self, data: bytes) -> list[Event]:
        if not (self._unparsed or self._fragments) and (short := short_frame(data)) is not None and self.is_open:
            return [short]
        ws = self._ws
        self._unparsed += len(data)
        ws.receive_data(data)
        events: list[Event] = []
        for parsed in ws.events_received():
            if isinstance(parsed, Request):
                self._unparsed = 0 if 0 <= data.find(b"\r\n\r\n") == len(data) - 4 else self._unparsed
                events.append(parsed)
            elif isinstance(parsed, Frame):
                self._unparsed -= len(parsed.data) + (6 if len(parsed.data) < 126 else 8)
                try:
                    events.append(self._assemble(parsed))
                except UnicodeDecodeError:
                    self._fail()
                    break
        return events

    def _assemble(self, frame: Frame) -> Event:
        if frame.opcode is Opcode.PONG:
            return Pong(bytes(frame.data))
        if frame.opcode in (Opcode.PING, Opcode.CLOSE):
            return "no message"
        # Empty fragments are not kept, so the size limit bounds this list.
        if frame.data or not self._fragments:
            self._fragments.append(frame)
        if not frame.fin:
            return "no message"
        fragments, self._fragments = self._fragments, []
        if fragments[0].opcode is not Opcode.TEXT:
            return "binary"
        text = b"".join(each.data for each in fragments)
        text.decode()
        return text

    def _fail(self) -> None:
        self._not_text = True
        if not self._ws.eof_sent:
            self._ws.fail(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")

    def accept(self, request: Request) -> Response:
        """The response to a WebSocket handshake, not yet sent."""
        return self._ws.accept(request)

    def respond(self, response: Response) -> None:
        # Rubbish after the request has already ended the connection.
        if not self._ws.eof_sent:
            self._ws.send_response(response)

    def close(self, code: int, reason: str) -> None:
        self._ws.send_close(code, reason)

    def data_to_send(self) -> list[bytes]:
        """An empty item means that nothing more will follow."""
        if self._library is None:
            return []
        data, fault = self._library.data_to_send(), self._library.handshake_exc
        # The library hangs up without a word on a request that has a body.
        if data == [b""] and fault and _HAS_A_BODY.search(str(fault.__cause__)):
            return [not_allowed().serialize(), b""]
        return data

    def free(self) -> None:
        """The parser is a generator that refers to its protocol. Ending it frees both with no collection."""
        if self._library:
            self._library.parser.close()
