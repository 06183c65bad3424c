"""Who a client is, behind any proxies."""

import re
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Networks = Sequence[IPv4Network | IPv6Network]

# As some proxies write it.
_WITH_A_PORT = re.compile(r"^(?:([\d.]+):\d+|\[(.*)\](?::\d+)?)$")


@lru_cache(maxsize=1024)
def _read(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(_WITH_A_PORT.sub(r"\1\2", text.strip()))
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_trusted(host: str, trusted: Networks) -> bool:
    address = _read(host) if trusted else None
    return address is not None and any(address in network for network in trusted)


def client_address(remote: str, forwarded_for: Sequence[str], trusted: Networks) -> str:
    """The nearest hop that is not a trusted proxy: anything before it, the client could have made up."""
    hops = ",".join(forwarded_for).split(",") if trusted else []
    while hops and is_trusted(remote, trusted) and _read(hops[-1]):
        remote = hops.pop()
    return group(remote)


@lru_cache(maxsize=1024)
def group(host: str) -> str:
    address = _read(host)
    # One household gets a whole IPv6 /64.
    return str(IPv6Network((int(address), 64), strict=False) if isinstance(address, IPv6Address) else address)
