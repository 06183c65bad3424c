"""Proxies, redirects, network folders and virtual adapters. Each is a mock on this machine."""

import asyncio
import errno
import fcntl
import os
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from noughts.node.settings import Settings
from noughts_cli import Client, Unreachable
from noughts_cli.commands import options, serve
from noughts_cli.commands.flows import network
from noughts_cli.saved import files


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


def test_a_seat_on_nfs_is_in_use_only_while_it_is_held(monkeypatch, tmp_path):
    def as_on_nfs(descriptor, operation, flock=fcntl.flock):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(descriptor, operation)

    monkeypatch.setattr(fcntl, "flock", as_on_nfs)
    held = files.write(seat := tmp_path / "seat.json", b"{}")
    assert files.is_in_use(seat)
    held.close()
    assert not files.is_in_use(seat)


def test_a_seat_is_saved_and_opens_where_there_are_no_locks(monkeypatch, tmp_path):
    def refuse(descriptor, operation):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    files.write(seat := tmp_path / "seat.json", b"{}").close()
    assert not files.is_in_use(seat)


def on_linux(*defaults):
    rows = [f"{name}\t00000000\t0101A8C0\t0003\t0\t0\t{metric}\t00000000\t0\t0\t0" for name, metric in defaults]
    return "\n".join(["Iface\tDestination", "vboxnet0\t0038A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0", *rows])


@pytest.mark.parametrize(
    ("platform", "routes", "others", "wanted"),
    [
        ("linux", on_linux(("eth0", 600), ("wlan0", 100)), ["vboxnet0", "eth0"], "wlan0"),
        ("linux", on_linux(("tun0", 50), ("wlan0", 600)), ["tun0", "eth1"], "wlan0"),
        ("linux", on_linux(), ["lo", "vboxnet0", "docker0"], "eth0"),
        ("darwin", "   route to: default\n  interface: en1\n", ["bridge100", "en0"], "en1"),
        ("win32", "    0.0.0.0    0.0.0.0    192.168.1.1    192.168.1.7    25\n", ["Ethernet 2"], "Hyper-V Adapter"),
        ("win32", "", ["VirtualBox Host-Only Ethernet Adapter", "Hyper-V Virtual Ethernet Adapter"], "Wi-Fi"),
    ],
)
def test_other_devices_are_given_the_address_of_the_default_route(
    monkeypatch, tmp_path, platform, routes, others, wanted
):
    addresses = {name: f"10.0.{number}.1" for number, name in enumerate(others)} | {wanted: "192.168.1.7"}
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()]
    (table := tmp_path / "route").write_text(routes)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(network, "_ROUTES", table)
    monkeypatch.setattr(network, "_route", lambda *arguments: routes)
    monkeypatch.setattr(sys, "platform", platform)
    assert network.network_address() == "192.168.1.7"


@pytest.mark.parametrize(
    ("is_contained", "public_url", "hints"),
    [(True, "", True), (True, "https://game.invalid", False), (False, "", False)],
)
def test_a_server_in_a_container_points_to_public_url(monkeypatch, tmp_path, capsys, is_contained, public_url, hints):
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    monkeypatch.setattr(network, "_CONTAINER_FILES", [tmp_path if is_contained else tmp_path / "absent"])
    serve._announce(SimpleNamespace(settings=Settings("0.0.0.0", public_url=public_url), port=1, store_name="memory"))
    assert ("--public-url" in capsys.readouterr().out) == hints


@pytest.mark.parametrize(("size", "is_whole"), [((80, 24), True), ((79, 24), False), ((80, 23), False)])
def test_the_full_screen_is_used_only_where_it_is_whole(monkeypatch, size, is_whole):
    monkeypatch.setattr("noughts_cli.present.output.can_print_symbols", lambda: True)
    monkeypatch.setattr(options, "shutil", SimpleNamespace(get_terminal_size=lambda: size))
    assert options._on_full_screen(None, None, plain=False) == is_whole
