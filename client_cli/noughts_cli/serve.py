"""`noughts serve`: its options, and what it prints when it is ready."""

import math
import shutil
import signal
import socket
import sys
from ipaddress import ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from noughts.node.settings import DEFAULT_HOST, DEFAULT_PORT, NO_LIMITS, Limits, Settings
from noughts_cli.errors import Problem

if TYPE_CHECKING:
    from noughts.node.node import Node

_SETTINGS, _LIMITS = Settings(), Limits()


def _seconds(value: float) -> float:
    if not (math.isfinite(value) and 0 < value <= 1e9):
        raise typer.BadParameter("give a number of seconds above 0.")
    return value


def _limit(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(min=1, metavar="N", help=text)
    return option


def serve(
    context: typer.Context,
    host: Annotated[str, Option(metavar="H", help="The address to listen on; 0.0.0.0 for all.")] = DEFAULT_HOST,
    port: Annotated[int, Option(min=0, max=65535, metavar="P", help="0 takes a free port.")] = DEFAULT_PORT,
    redis: Annotated[str | None, Option(metavar="URL", help="Keep rooms in this Redis.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="Keep rooms here, not in your data folder.")] = None,
    grace: Annotated[
        float, Option(metavar="S", callback=_seconds, help="How long a player may be away.")
    ] = _SETTINGS.grace,
    room_ttl: Annotated[
        float, Option(metavar="S", callback=_seconds, help="How long a room lasts after its last change.")
    ] = _SETTINGS.room_ttl,
    origin: Annotated[str, Option(metavar="URLS", help="Other sites whose pages may connect, with commas.")] = "",
    trusted_proxy: Annotated[
        str,
        Option(metavar="NETS", help="Addresses or networks whose X-Forwarded-For is believed, with commas."),
    ] = "",
    no_metrics: Annotated[bool, Option("--no-metrics", help="Do not serve /metrics.")] = False,
    no_limits: Annotated[bool, Option("--no-limits", help="Lift the limits below, for load tests.")] = False,
    requests_per_second: Annotated[int, _limit("For each socket.")] = int(_LIMITS.requests_per_second),
    sockets_per_address: Annotated[int, _limit("Open at once.")] = int(_LIMITS.sockets_per_address),
    rooms_per_minute: Annotated[int, _limit("New rooms, for each address.")] = int(_LIMITS.rooms_per_minute),
    misses_per_minute: Annotated[int, _limit("Wrong codes and tokens, for each address.")] = int(
        _LIMITS.misses_per_minute
    ),
    max_spectators: Annotated[int, _limit("In each room.")] = int(_LIMITS.max_spectators),
    max_sockets: Annotated[int, _limit("On this node.")] = int(_LIMITS.max_sockets),
    idle_timeout: Annotated[
        float, Option(metavar="S", callback=_seconds, help="How long a socket may idle outside any room.")
    ] = _LIMITS.idle_timeout,
) -> None:
    """Run a server. Each option can also be set as NOUGHTS_<NAME> in the environment."""
    from platformdirs import user_data_path

    from noughts.node.node import CannotStart
    from noughts.node.process import run

    if redis and data:
        redis, data = _one_store(context, redis, data)
    try:
        proxies = tuple(ip_network(each, strict=False) for each in trusted_proxy.replace(",", " ").split())
    except ValueError:
        raise Problem("--trusted-proxy takes addresses or networks, such as 10.0.0.0/8,127.0.0.1.") from None
    limits = Limits(
        requests_per_second,
        sockets_per_address,
        rooms_per_minute,
        misses_per_minute,
        max_spectators,
        max_sockets,
        idle_timeout,
    )
    settings = Settings(
        host=host.strip().strip("[]") or DEFAULT_HOST,
        port=port,
        redis=redis or None,
        data=None if redis else (data or user_data_path("noughts")).expanduser(),
        grace=grace,
        room_ttl=room_ttl,
        limits=NO_LIMITS if no_limits else limits,
        origins=tuple(each.lower().rstrip("/") for each in origin.replace(",", " ").split()),
        trusted_proxies=proxies,
        metrics=not no_metrics,
    )
    try:
        received = run(settings, _announce)
    except CannotStart as error:
        raise Problem(str(error)) from None
    if received is signal.SIGINT:
        raise Problem("Stopped. Every game is saved: start the server again to carry on.", status=130)


def _one_store(context: typer.Context, redis: str, data: Path) -> tuple[str | None, Path | None]:
    """A flag wins over the environment."""
    typed = [
        name for name in ("redis", "data") if getattr(context.get_parameter_source(name), "name", "") == "COMMANDLINE"
    ]
    if len(typed) != 1:
        raise Problem("Give either --redis or --data, not both.", status=2)
    return (redis, None) if typed == ["redis"] else (None, data)


def _network_address() -> str:
    """The address that other devices are likeliest to reach: not loopback, and not a container's bridge or a VPN."""
    import ifaddr

    found = [
        (adapter.nice_name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun", "wg")), each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return min(found, key=lambda each: each[0])[1] if found else DEFAULT_HOST


def _program() -> str:
    """How to run this program from another terminal, where it may not be on the PATH."""
    return "noughts" if shutil.which("noughts") or sys.argv[0].endswith(".py") else sys.argv[0]


def _announce(node: "Node") -> None:
    import segno

    from noughts_cli.address import Address

    everywhere = node.settings.host in ("0.0.0.0", "::")
    host = (
        _network_address()
        if node.settings.host == "0.0.0.0"
        else socket.gethostname()
        if everywhere
        else node.settings.host
    )
    address = Address.read(f"[{host}]:{node.port}" if ":" in host else f"{host}:{node.port}")
    print(f"noughts is ready, with its rooms in {node.store_name}.")
    print(f"  In a browser:   {address.site}")
    print(f"  In a terminal:  {_program()} play{address.option}")
    if everywhere and (sys.stdout.encoding or "").lower().startswith("utf"):
        segno.make_qr(address.site).terminal(compact=True, border=2)
    sys.stdout.flush()
