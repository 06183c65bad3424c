import asyncio
import gzip
import re

import pytest
from websockets.exceptions import InvalidStatus

from tests.harness.peer import Peer, play
from tests.harness.processes import http


async def test_pages_are_guarded_compressed_and_cached(server):
    status, headers, body = await http(server.port, "/solve?board=x", headers=["Accept-Encoding: gzip"])
    assert (status, gzip.decompress(body)[:15]) == (200, b"<!doctype html>")
    assert "default-src 'none'" in headers["content-security-policy"]
    assert headers["content-security-policy"].endswith("frame-ancestors 'none'")
    assert "unsafe" not in headers["content-security-policy"]
    again = await http(server.port, "/solve?board=x", headers=[f"If-None-Match: {headers['etag']}"])
    assert again[::2] == (304, b"")
    assert (await http(server.port, "/", "HEAD"))[::2] == (200, b"")
    assert (await http(server.port, "/", "POST"))[0] == 405
    assert (await http(server.port, "/ws"))[0] == 426


@pytest.mark.parametrize("path", ["/nope", "/r/222222", "/r/<b>", "/static/../node/site.py", "/static//etc/passwd"])
async def test_unknown_paths_and_rooms_get_a_helpful_page(server, path):
    status, _, body = await http(server.port, path)
    assert (status, b"Start a game" in body) == (404, True)


async def test_a_preview_gives_the_address_of_its_page(lab, server):
    room = (await lab.peer(server, "create")).room
    addresses = {
        "/?from=chat": ["/"],
        f"/r/{room.lower()}/?from=chat": [f"/r/{room}"],
        '/review?moves=b2&x="><b>': ["/review?moves=b2&amp;x=&quot;&gt;&lt;b&gt;"],
        "/nope": [],
    }
    for asked, given in addresses.items():
        page = (await http(server.port, asked))[2].decode()
        assert re.findall(f'"og:url" content="{server.site}(.*)">', page) == given


async def test_a_client_that_has_shut_its_sending_side_still_gets_its_page(two_nodes):
    reader, writer = await asyncio.open_connection("127.0.0.1", two_nodes[0].port)
    writer.write(b"GET /r/222222 HTTP/1.0\r\n\r\n")
    writer.write_eof()
    assert (await reader.read()).startswith(b"HTTP/1.1 404")
    writer.close()


async def test_a_foreign_origin_is_refused_unless_it_is_configured(lab):
    server = await lab.server(env={"NOUGHTS_ORIGIN": "https://friend.example/", "NOUGHTS_NO_METRICS": "1"})
    for origin in (None, server.site, "https://friend.example"):
        (await Peer.connect(server.port, origin=origin)).drop()
    for origin in ("https://foe.example", "null", f"{server.site}.foe.example"):
        with pytest.raises(InvalidStatus, match="403"):
            await Peer.connect(server.port, origin=origin)
    assert (await http(server.port, "/metrics"))[0] == 404


@pytest.mark.parametrize(
    ("level", "events"),
    [
        ("warning", []),
        ("info", ["started", "create", "join", "move", "rematch", "stopped"]),
        ("DEBUG", ["started", "create", "join", *["move"] * 5, "rematch", "rematch", "stopped"]),
    ],
)
async def test_each_change_is_counted_and_only_rooms_games_and_results_are_logged_by_default(lab, level, events):
    server = await lab.server(*(() if level == "info" else ("--log-level", level)))
    x, o = await lab.pair(server)
    await server.health()
    await x.refusal("accept_draw")
    await play(x, o, "a1 a2 b1 b2 c1")
    await server.until_metrics(sockets=2, rooms=1, moves_total=5, commit_seconds_count=7, conflicts_total=0)
    metrics = await server.metrics()
    assert (
        metrics['noughts_results_total{reason="line"}'] == metrics['noughts_refusals_total{code="no_draw_offer"}'] == 1
    )
    await x.do("rematch")
    await o.do("rematch")
    await server.stop()
    assert [event["event"] for event in server.events()] == events
    assert [event["winner"] for event in server.events() if "winner" in event] == ["X"] * bool(events)
    assert x.token.encode() not in b"".join(path.read_bytes() for path in server.data.iterdir())
