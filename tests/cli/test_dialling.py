"""Proxies and redirects on the way to a server. Each is a mock on this machine."""

import asyncio
import os

import pytest

from noughts_cli import Client, Unreachable


async def failure_through(answer, server_for):
    """`server_for` is given the address of a mock that gives every request this answer."""

    async def respond(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(f"HTTP/1.1 {answer}\r\nContent-Length: 0\r\n\r\n".encode())
        writer.close()

    async with await asyncio.start_server(respond, "127.0.0.1", 0) as mock:
        address = f"127.0.0.1:{mock.sockets[0].getsockname()[1]}"
        with pytest.raises(Unreachable) as failure:
            await Client(server_for(address)).list_rooms()
    return str(failure.value).replace(address, "MOCK")


@pytest.mark.parametrize(
    ("proxy", "answer", "words"),
    [
        ("http://ann:secret@{}", "403 Forbidden", "The proxy at MOCK did not connect to game.invalid:8765 (HTTP 403)."),
        ("http://ann:secret@{}", "nonsense", "The proxy at MOCK did not connect to game.invalid:8765."),
        ("ann:secret@{}", "403 Forbidden", "The proxy that is set, as in https_proxy, is not a valid URL."),
    ],
)
async def test_a_proxy_that_fails_is_named_with_the_way_around_it(monkeypatch, proxy, answer, words):
    def behind(address):
        monkeypatch.setenv("https_proxy", proxy.format(address))
        return "game.invalid"

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    assert await failure_through(answer, behind) == f"{words} To go around it, add game.invalid to no_proxy."


@pytest.mark.parametrize(
    ("location", "words"),
    [
        ("ws://{}/ws", "to http://{}. If you trust that, give it as"),
        ("//{}/ws", "to http://{}. If you trust that, give it as"),
        ("https://{}/play/ws?login=1", "to https://{}/play. If you trust that"),
        ("/new/ws\r\nLocation: ws://{}/ws", "to http://MOCK/new. If you trust that"),
        ("ws://[", "elsewhere. Check that"),
    ],
)
async def test_a_redirect_is_named_and_never_followed(lab, server, location, words):
    other = await lab.relay(server.port)
    message = await failure_through(f"307 Moved\r\nLocation: {location.format(other.address)}", "http://{}".format)
    assert message.startswith(f"The server at MOCK redirects {words.format(other.address)}")
    assert not other.pipes
