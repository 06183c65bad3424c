"""What the commands find out about the machine that they run on."""

import sys
from types import SimpleNamespace

import ifaddr
import pytest

from noughts.node.settings import Settings
from noughts_cli.commands import options, serve
from noughts_cli.commands.flows import network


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
