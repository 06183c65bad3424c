"""Bytes to messages and back (RFC 6455), with no I/O.

websockets' sans-I/O protocol does the work, but for the commonest frames. Going through the library for each would
add 22% to a move, and setting it up only to close a socket would add 5% to a game.
"""

import logging
import struct
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from noughts.protocol.fields import MAX_FRAME

_WHOLE_TEXT, _WHOLE_PING, _WHOLE_PONG, _WHOLE_CLOSE, _MASKED = 0x81, 0x89, 0x8A, 0x88, 0x80
# No code, "normal closure" and "going away", each with no reason.
_USUAL_CLOSES = (b"", b"\x03\xe8", b"\x03\xe9")

_number = int.from_bytes

_LOGGER = logging.getLogger("noughts.websockets")
_LOGGER.disabled = True


class Pong(Struct, frozen=True):
    payload: bytes


class Closed(Struct, frozen=True):
    """The peer has closed, and the library knows nothing of it. Send the answer, and hang up."""

    answer: bytes


# Each frame is one event. Bytes are a whole text message, in UTF-8.
Event = bytes | Pong | Closed | Literal["binary", "no message"]


def new_protocol(state: State) -> ServerProtocol:
    return ServerProtocol(state=state, max_size=MAX_FRAME, logger=_LOGGER)


@lru_cache(maxsize=4096)
def text_header(size: int) -> bytes:
    if size < 126:
        return struct.pack("!BB", _WHOLE_TEXT, size)
    return struct.pack("!BBH", _WHOLE_TEXT, 126, size) if size < 65536 else struct.pack("!BBQ", _WHOLE_TEXT, 127, size)


def ping_frame(payload: bytes) -> bytes:
    return struct.pack("!BB", _WHOLE_PING, len(payload)) + payload


def short_frame(data: bytes) -> Event | None:
    """The event, if `data` is exactly one short frame of ASCII text, a pong or a usual close. Nearly every read is."""
    size = len(data) - 6
    if 0 <= size < 126 and data[1] == _MASKED | size:
        payload = (_number(data[6:]) ^ _number((data[2:6] * 32)[:size])).to_bytes(size)
        if data[0] == _WHOLE_TEXT and payload.isascii():
            return payload
        if data[0] == _WHOLE_PONG:
            return Pong(payload)
        if data[0] == _WHOLE_CLOSE and payload in _USUAL_CLOSES:
            return Closed(bytes((_WHOLE_CLOSE, size)) + payload)
    return None


class Framer:
    """One open WebSocket's side of the protocol."""

    __slots__ = ("_fragments", "_library", "_unparsed", "is_in_use")

    def __init__(self) -> None:
        self._library: ServerProtocol | None = None
        self.is_in_use = False
        """The library has been given something, and so may have something to send."""
        self._fragments: list[Frame] = []
        # At least the bytes that the library holds of an unfinished frame. The shortcut needs there to be none.
        self._unparsed = 0

    @property
    def _ws(self) -> ServerProtocol:
        if self._library is None:
            self._library, self.is_in_use = new_protocol(State.OPEN), True
        return self._library

    @property
    def is_open(self) -> bool:
        return self._library is None or self._library.state is State.OPEN

    @property
    def peer_has_closed(self) -> bool:
        return self._ws.close_rcvd is not None

    def receive(self, data: bytes) -> list[Event]:
        if (not self.is_in_use or self._is_between_frames()) and (short := short_frame(data)) is not None:
            return [short]
        ws = self._ws
        self._unparsed += len(data)
        ws.receive_data(data)
        events: list[Event] = []
        for frame in ws.events_received():
            assert isinstance(frame, Frame)
            self._unparsed -= len(frame.data) + (6 if len(frame.data) < 126 else 8)
            try:
                events.append(self._assemble(frame))
            except UnicodeDecodeError:
                ws.fail(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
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

    def close(self, code: int, reason: str) -> None:
        self._ws.send_close(code, reason)

    def data_to_send(self) -> list[bytes]:
        """What the library has to send. An empty item means that nothing more will follow."""
        data = self._library.data_to_send() if self._library else []
        if self._is_between_frames():
            # The library's protocol is a reference cycle, which costs little to collect only while it is young.
            self._library, self.is_in_use = None, False
        return data

    def _is_between_frames(self) -> bool:
        return self.is_open and not (self._unparsed or self._fragments)
