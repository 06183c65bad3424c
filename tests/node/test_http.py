"""Requests that are unusual, and yet allowed or foreseen by RFC 9112 and RFC 6455."""

import asyncio
import re
import socket
import sys

import pytest

from noughts.node.transport.connection import MAX_UNSENT
from tests.harness.processes import http

HEALTH = "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
HANDSHAKE = (
    "GET /ws HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
PING = b'\x81\x8f\0\0\0\0{"type":"ping"}'
CASES = {
    "blank lines first": (f"\r\n\r\n{HEALTH}", 200),
    "a blank line after": (f"{HEALTH}\r\n", 200),
    "an absolute target": (HEALTH.replace("/healthz", "http://b/healthz"), 200),
    "an absolute target with no path": (HEALTH.replace("/healthz", "HTTP://b?x"), 200),
    "two pipelined": (HEALTH.replace("healthz", "solve") * 2, 200),
    "HTTP/1.0 with no Host": ("GET /healthz HTTP/1.0\r\n\r\n", 200),
    "two Hosts": (HEALTH.replace("Host: a", "Host: a\r\nHost: b"), 400),
    "a handshake with no Host": (HANDSHAKE.replace("Host: a\r\n", ""), 400),
    "TLS": ("\x16\x03\x01\r\n", 400),
    "a body": ("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 50000\r\n\r\n" + "x" * 50_000, 405),
    "a long target": ("GET /" + "a" * 20_000, 414),
    "a long header": (HEALTH.replace("Host: a", "Host: " + "a" * 20_000), 431),
}


async def send(server, data, in_pieces=False):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    size = 1 + len(data) // 20 if in_pieces else len(data)
    for start in range(0, len(data), size):
        writer.write(data[start : start + size])
        if in_pieces:
            # Once another request has been answered, the node has read this piece.
            await server.health()
    return reader, writer


async def answer_to(server, request, in_pieces=False):
    reader, writer = await send(server, request.encode(), in_pieces)
    answer = await reader.read()
    writer.close()
    return answer


@pytest.mark.parametrize("case", CASES)
async def test_each_request_gets_one_answer_and_then_the_connection_closes(server, case):
    request, status = CASES[case]
    for in_pieces in (False, True)[: 1 + (status == 200 and case != "two pipelined")]:
        answer = await answer_to(server, request, in_pieces)
        assert (answer[:12], answer.count(b"Connection: close\r\n")) == (b"HTTP/1.1 %d" % status, 1)


async def test_the_host_of_an_absolute_target_wins(server):
    assert b"http://b:81/static/" in await answer_to(server, HEALTH.replace("/healthz", "http://b:81/"))


async def test_a_wrong_version_of_websocket_is_told_the_right_one(server):
    answer = await answer_to(server, HANDSHAKE.replace("13", "8"))
    assert (answer[:12], b"\r\nSec-WebSocket-Version: 13\r\n" in answer) == (b"HTTP/1.1 426", True)


@pytest.mark.parametrize(
    "handshake", [f"\r\n{HANDSHAKE}", f"{HANDSHAKE}\r\n", HANDSHAKE.replace("/ws", "http://a/ws"), HANDSHAKE]
)
async def test_an_unusual_handshake_opens_a_socket_and_a_frame_right_behind_it_is_read(server, handshake):
    reader, writer = await send(server, handshake.encode() + PING)
    assert (await reader.readuntil(b'"pong"')).startswith(b"HTTP/1.1 101")
    writer.close()


# On loopback the kernel would otherwise take the whole of any page at once.
WITH_NARROW_SOCKETS = """
import socket
from noughts.node.transport import connection
made = connection.Connection.connection_made
def narrow(self, transport):
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    made(self, transport)
connection.Connection.connection_made = narrow
from noughts_cli.main import main
main()
"""


async def test_a_page_larger_than_a_slow_reader_is_allowed_reaches_one_whole(lab):
    server = await lab.server(launcher=(sys.executable, "-c", WITH_NARROW_SOCKETS))
    [script] = set(re.findall(r"static/app-ar-\w+\.js", (await http(server.port, "/?lang=ar"))[2].decode()))
    with socket.socket() as slow:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        slow.connect(("127.0.0.1", server.port))
        slow.sendall(HEALTH.replace("healthz", script).encode())
        await asyncio.sleep(1.5)  # The slowness itself, which outlasts the time for which a connection lingers.
        head, _, body = (await asyncio.to_thread(slow.makefile("rb").read)).partition(b"\r\n\r\n")
    assert int(re.search(rb"Content-Length: (\d+)", head)[1]) == len(body) > MAX_UNSENT
