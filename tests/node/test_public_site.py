"""What a node meets on a public server: proxies, many people behind one address, and odd requests."""

import asyncio
import gzip
import re
from ipaddress import ip_network

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from noughts.node.transport.admission import client_address
from tests.harness.peer import Peer
from tests.harness.processes import eventually, http

HANDSHAKE = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + "A" * 22


async def status_of(port, request):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(request.encode())
    line = await reader.readline()
    writer.close()
    return int(line.split()[1])


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("h:443", "https://h", 101),
        ("h:80", "http://h", 101),
        ("H", "https://h:443", 101),
        ("h:443", "http://h", 403),
        ("h", "https://h:8443", 403),
    ],
)
async def test_a_default_port_is_the_same_as_none(server, host, origin, status):
    request = f"GET /ws HTTP/1.1\r\nHost: {host}\r\nOrigin: {origin}\r\n{HANDSHAKE}==\r\n\r\n"
    assert await status_of(server.port, request) == status


async def test_the_public_url_gives_the_origin_the_links_and_the_qr_code(lab):
    server = await lab.server("--public-url", " HTTPS://Games.example:443/noughts/ ")
    x = await Peer.connect(server.port, origin="https://games.example")
    await x.do("create")
    assert b'"https://games.example/noughts/static/icon-512.png"' in (await http(server.port, f"/r/{x.room}"))[2]
    assert (await http(server.port, f"/r/{x.room})."))[1]["location"] == f"/noughts/r/{x.room}"
    plain = await lab.server("--public-url", "https://games.example")
    codes = [(await http(each.port, f"/r/{x.room}/qr.svg"))[2] for each in (server, plain)]
    assert codes[0] != codes[1]
    x.drop()
    for url, advice in (("games.example", "https://"), ("https://games.example/t/math23", "another path")):
        status, line = await lab.failure("serve", "--public-url", url)
        assert (status, advice in line) == (2, True)


async def test_600_pages_load_whole_at_once_from_one_address(lab):
    server = await lab.server()
    room = (await lab.peer(server, "create")).room
    files = set(re.findall(r'"(static/[^"]+)"', (await http(server.port, "/"))[2].decode()))
    paths = [f"/r/{room}", *(f"/{name}" for name in files)] * 600
    connections = [await asyncio.open_connection("127.0.0.1", server.port) for _ in paths]

    async def fetch(path, reader, writer):
        writer.write(f"GET {path} HTTP/1.1\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        return head.startswith(b"HTTP/1.1 200") and len(gzip.decompress(body)) > 0

    assert len(files) == 4
    assert all(await asyncio.gather(*(fetch(path, *each) for path, each in zip(paths, connections, strict=True))))


@pytest.mark.parametrize("body", ["Content-Length: 3\r\n\r\na=b", "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"])
async def test_a_post_with_a_body_is_told_no(server, body):
    assert await status_of(server.port, f"POST / HTTP/1.1\r\nHost: h\r\n{body}") == 405


@pytest.mark.parametrize(
    ("accepted", "encoding"), [("gzip;q=0", None), ("br, gzip; q=0.0, *", None), ("gzip;q=0.5", "gzip")]
)
async def test_a_page_is_compressed_only_if_that_is_wanted(server, accepted, encoding):
    headers = (await http(server.port, "/", headers=[f"Accept-Encoding: {accepted}"]))[1]
    assert (headers.get("content-encoding"), headers["date"][-4:]) == (encoding, " GMT")


async def test_the_metrics_have_one_spelling_and_qr_codes_a_limit(lab):
    server = await lab.server("--rooms-per-minute", "2")
    paths = ["/metrics", "/metrics/", *["/r/222222/qr.svg"] * 3]
    assert [(await http(server.port, path))[0] for path in paths] == [200, 404, 200, 200, 429]


@pytest.mark.parametrize(
    ("written", "meant"), [("10.1.2.3:5000", "10.1.2.3"), ("[::ffff:10.1.2.3]:80", "10.1.2.3"), ("[1::2]", "1::/64")]
)
def test_a_forwarded_address_may_have_a_port(written, meant):
    assert client_address("127.0.0.1", [written], [ip_network("127.0.0.1")]) == meant


async def test_a_crowd_that_a_proxy_makes_into_one_address_is_logged_with_the_cure(lab):
    server = await lab.server("--sockets-per-address", "1")
    await lab.peer(server)
    for _ in range(2):
        with pytest.raises(InvalidStatus, match="429"):
            await connect(f"ws://{server.address}/ws", proxy=None)
    [refusal] = await eventually(lambda: server.logged("handshake_refused"))
    assert "--trusted-proxy" in refusal["cure"]
