"""A shortcut for the WebSocket handshake that nearly every client sends. Any other request goes to the library."""

import re
from typing import NamedTuple

from websockets.utils import accept_key

_WHOLE_REQUEST = re.compile(rb"GET /ws HTTP/1\.1\r\n((?:[A-Za-z0-9-]+: [ -~]*\r\n){1,64})\r\n")
_KEY = re.compile("[A-Za-z0-9+/]{22}==")
_NEED_THE_LIBRARY = frozenset(("content-length", "transfer-encoding", "sec-websocket-protocol"))
_SWITCHING = b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"


class Handshake(NamedTuple):
    origin: str
    host: str
    forwarded_for: str
    reply: bytes


def usual_handshake(data: bytes) -> Handshake | None:
    """None unless `data` is exactly one valid handshake, in ASCII, with no header twice."""
    whole = _WHOLE_REQUEST.fullmatch(data)
    if whole is None:
        return None
    lines = [line.split(":", 1) for line in whole[1].decode().splitlines()]
    headers = {name.lower(): value.strip() for name, value in lines}
    get = headers.get
    if (
        len(headers) == len(lines)
        and _NEED_THE_LIBRARY.isdisjoint(headers)
        and get("connection", "").lower() in ("upgrade", "keep-alive, upgrade")
        and get("upgrade") == "websocket"
        and get("sec-websocket-version") == "13"
        and _KEY.fullmatch(key := get("sec-websocket-key", ""))
    ):
        reply = b"%bSec-WebSocket-Accept: %b\r\n\r\n" % (_SWITCHING, accept_key(key).encode())
        return Handshake(get("origin", ""), get("host", ""), get("x-forwarded-for", ""), reply)
    return None
