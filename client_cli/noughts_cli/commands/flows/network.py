"""The address at which other devices can reach this machine. It is read from local tables, and nothing is sent."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import ifaddr

from noughts.node.settings import DEFAULT_HOST

_ROUTES = Path("/proc/net/route")
_CONTAINER_FILES = (Path("/.dockerenv"), Path("/run/.containerenv"))
# A VPN may hold the default route, but a friend in the same room is not on it.
_TUNNEL = re.compile(r"^(tun|utun|tap|wg|tailscale)|vpn|wireguard|wintun", re.IGNORECASE)
_VIRTUAL = re.compile(r"^(docker|br-|veth|virbr|vmnet|vboxnet)|virtualbox|hyper-v|vmware", re.IGNORECASE)


def network_address() -> str:
    routes = _default_routes()
    ranked = [
        ((bool(_TUNNEL.search(name)), _place_in(routes, name, each.ip), bool(_VIRTUAL.search(name))), each.ip)
        for adapter in ifaddr.get_adapters()
        # WSL puts an address of its own on the loopback adapter.
        if (name := adapter.nice_name) not in ("lo", "lo0")
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return min(ranked, key=lambda each: each[0])[1] if ranked else DEFAULT_HOST


def is_in_a_container() -> bool:
    return "KUBERNETES_SERVICE_HOST" in os.environ or any(path.exists() for path in _CONTAINER_FILES)


def _place_in(routes: list[str], *adapter: str) -> int:
    return next((at for at, route in enumerate(routes) if route in adapter), len(routes))


def _default_routes() -> list[str]:
    """The adapter of each default route, by name or on Windows by address, with the lowest metric first."""
    found: list[tuple[str, str]] = []
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "linux":
            found = re.findall(r"(?m)^(\S+)\s+0{8}\s+(?:\S+\s+){4}(\d+)\s+0{8}\s", _ROUTES.read_text())
        elif sys.platform == "win32":
            found = re.findall(r"(?m)^ *0\.0\.0\.0 +0\.0\.0\.0 +\S+ +([\d.]+) +(\d+)", _route("print", "-4"))
        else:
            found = [(name, "0") for name in re.findall(r"interface: (\S+)", _route("-n", "get", "default"))]
    return [adapter for adapter, _ in sorted(found, key=lambda each: int(each[1]))]


def _route(*arguments: str) -> str:
    return subprocess.run(["route", *arguments], capture_output=True, text=True, errors="replace", timeout=2).stdout
