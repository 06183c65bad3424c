"""The one HTTP request that a connection makes (RFC 9112), which may be a WebSocket's handshake (RFC 6455).

The handshake that nearly every client sends has a shortcut, which saves 10% of a game. The library reads all others.
"""

import io
import re
from itertools import repeat

from msgspec import Struct
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.utils import accept_key

from noughts.node.http import header, not_allowed, parameter, plain
from noughts.node.transport.framing import new_protocol

_WHOLE_REQUEST = re.compile(rb"GET /ws(?:\?lang=([a-z]{2,3}))? HTTP/1\.1\r\n((?:[A-Za-z0-9-]+: [ -~]*\r\n){1,64})\r\n")
_KEY = re.compile("[A-Za-z0-9+/]{22}==")
_NEED_THE_LIBRARY = frozenset(("content-length", "transfer-encoding", "sec-websocket-protocol"))
_ABSOLUTE_TARGET = re.compile(r"(?:http|ws)s?://([^/?]*)/?(.*)", re.IGNORECASE)
_SWITCHING = b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"


class Handshake(Struct, frozen=True):
    origin: str
    host: str
    forwarded_for: str
    lang: str
    reply: bytes


def usual_handshake(data: bytes) -> Handshake | None:
    """The handshake in `data`, or None unless that is exactly one valid handshake, in ASCII, with no header twice."""
    whole = _WHOLE_REQUEST.fullmatch(data)
    if whole is None:
        return None
    lines = whole[2].decode().splitlines()
    headers = {name.lower(): value.strip() for name, _, value in map(str.partition, lines, repeat(":"))}
    get = headers.get
    if (
        len(headers) == len(lines)
        and _NEED_THE_LIBRARY.isdisjoint(headers)
        and get("connection", "").lower() in ("upgrade", "keep-alive, upgrade")
        and "host" in headers
        and get("upgrade") == "websocket"
        and get("sec-websocket-version") == "13"
        and _KEY.fullmatch(key := get("sec-websocket-key", ""))
    ):
        reply = b"%bSec-WebSocket-Accept: %b\r\n\r\n" % (_SWITCHING, accept_key(key).encode())
        lang = (whole[1] or b"").decode()
        return Handshake(get("origin", ""), headers["host"], get("x-forwarded-for", ""), lang, reply)
    return None


class RequestReader:
    """The library would take whatever follows a request for frames, so it is given one line at a time."""

    def __init__(self) -> None:
        self.rest = b""
        """What came behind the request."""
        self._library = new_protocol(State.CONNECTING)
        self._has_begun = self._has_body = False

    def receive(self, data: bytes) -> Request | Response | None:
        """The request once it is whole, or the response that refuses it. Blank lines around it are ignored."""
        for line in (lines := io.BytesIO(data if self._has_begun else data.lstrip(b"\r\n"))):
            self._has_begun = True
            self._has_body |= line.lower().startswith((b"content-length:", b"transfer-encoding:"))
            self._library.receive_data(line)
            for request in self._library.events_received():
                assert isinstance(request, Request)
                self.rest = lines.read().lstrip(b"\r\n")
                return _with_one_host(request)
            if self._library.handshake_exc:
                return self._refusal()
        return None

    def _refusal(self) -> Response:
        """The response to an unreadable request. The library itself answers only one that is too long."""
        if sent := b"".join(self._library.data_to_send()):
            return plain(int(sent.split()[1]), "That request is too long.")
        return not_allowed() if self._has_body else plain(400, "That is not an HTTP request.")

    def handshake(self, request: Request) -> Handshake | Response:
        response = self._library.accept(request)
        if response.status_code == 101:
            names = ("Origin", "Host", "X-Forwarded-For")
            origin, host, forwarded_for = (header(request, name) for name in names)
            return Handshake(origin, host, forwarded_for, parameter(request, "lang"), response.serialize())
        if header(request, "Sec-WebSocket-Version") not in ("", "13"):
            wanted = {"Sec-WebSocket-Version": "13", "Upgrade": "websocket"}
            return plain(426, "Only version 13 of WebSocket is spoken here.", wanted)
        return response


def _with_one_host(request: Request) -> Request | Response:
    hosts = request.headers.get_all("Host")
    # A page needs no Host, as health checks that are written by hand often send none.
    if len(hosts) > 1 or (not hosts and "Upgrade" in request.headers):
        return plain(400, "A request must have one Host header.")
    # As in `GET http://host/path`, which a proxy may send. That host wins over the header.
    if absolute := _ABSOLUTE_TARGET.fullmatch(request.path):
        if hosts:
            del request.headers["Host"]
        request.headers["Host"], request.path = absolute[1], f"/{absolute[2]}"
    return request
