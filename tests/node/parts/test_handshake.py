"""The handshake's shortcut, held equal to the library."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple
from websockets.server import ServerProtocol

from noughts.node.http import header, parameter
from noughts.node.transport.handshake import usual_handshake

FIRST_LINE = b"GET /ws HTTP/1.1"
NEEDED = [
    b"Host: games.example:8765",
    b"Upgrade: websocket",
    b"Connection: Upgrade",
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
    b"Sec-WebSocket-Version: 13",
]
EXTRAS = [
    b"Origin: https://games.example:8765",
    b"X-Forwarded-For:  10.0.0.1, 10.0.0.2 ",
    b"Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits",
    b"Cookie: ",
]
ODD = [
    *NEEDED,
    b"origin: https://other.example",
    b"Content-Length: 5",
    b"Transfer-Encoding: chunked",
    b"Sec-WebSocket-Protocol: ,;",
    b"Sec-WebSocket-Key: c2hvcnQ=",
    b"Sec-WebSocket-Version: 8",
    b"Connection: keep-alive",
    b"Upgrade: h2c",
    b" folded: line",
    b"",
]


def request_of(lines):
    return b"\r\n".join([FIRST_LINE, *lines, b"", b""])


def check(data):
    usual = usual_handshake(data)
    if usual:
        library = ServerProtocol()
        library.receive_data(data)
        [request] = library.events_received()
        response = library.accept(request)
        del response.headers["Date"]
        assert astuple(usual) == (
            *(header(request, name) for name in ("Origin", "Host", "X-Forwarded-For")),
            parameter(request, "lang"),
            response.serialize(),
        )
    return usual


@pytest.mark.parametrize("connection", [b"Upgrade", b"upgrade", b"keep-alive, Upgrade"])
def test_what_browsers_and_proxies_send_takes_the_shortcut(connection):
    assert check(request_of(NEEDED + EXTRAS).replace(b": Upgrade", b": " + connection))
    assert check(request_of(NEEDED).replace(b"/ws", b"/ws?lang=es")).lang == "es"


@pytest.mark.parametrize("odd", ODD)
def test_an_odd_header_beside_or_in_place_of_a_usual_one_is_read_as_the_library_reads_it(odd):
    assert check(request_of([*NEEDED, *EXTRAS, odd])) is None
    for at in range(len(NEEDED)):
        check(request_of([*NEEDED[:at], odd, *NEEDED[at + 1 :]]))


@given(st.permutations(NEEDED + EXTRAS), st.data())
def test_a_damaged_handshake_is_never_taken_where_the_library_would_differ(lines, data):
    whole = request_of(lines)
    at, cut = data.draw(st.integers(0, len(whole))), data.draw(st.integers(0, 2))
    put = data.draw(st.sampled_from([b"", b" ", b"\t", b"\r", b"\n", b"\r\n", b":", b"=", b"\xe9", b"\x00", b"\x0b"]))
    check(whole[:at] + put + whole[at + cut :])
