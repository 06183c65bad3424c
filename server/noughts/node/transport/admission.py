"""Which connections and WebSockets a node lets in, and who each client is behind any proxies."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from structlog.typing import FilteringBoundLogger
from websockets.http11 import Request, Response

from noughts.node.fair_queue import Overload
from noughts.node.http import is_private, plain
from noughts.node.limits import Headcount
from noughts.node.settings import Settings
from noughts.node.telemetry.metrics import Metrics

Networks = Sequence[IPv4Network | IPv6Network]

# A browser loads a page over as many connections at once.
_REQUESTS_FOR_EACH_SOCKET = 6
# Anyone can make up an origin, so only so many causes are ever logged.
_MOST_CAUSES = 20
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
# An address as some proxies write it.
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


class Admission:
    def __init__(
        self,
        settings: Settings,
        overload: Overload,
        on_proxy: Callable[[str], None],
        metrics: Metrics,
        log: FilteringBoundLogger,
    ) -> None:
        """`on_proxy` is given a private address that forwards for others, and that nobody has said to trust."""
        self._on_proxy = on_proxy if settings.strangers else lambda address: None
        self.sockets = 0
        own = urlsplit(settings.public_url)
        self._origins = {_plain_origin(each) for each in (*settings.origins, f"{own.scheme}://{own.netloc}")}
        self._proxies, self._max_sockets = settings.trusted_proxies, settings.limits.max_sockets
        self._overload, self._metrics, self._log = overload, metrics, log
        self._opening = Headcount(settings.limits.sockets_per_address * _REQUESTS_FOR_EACH_SOCKET)
        self._open = Headcount(settings.limits.sockets_per_address)
        self._logged: set[str] = set()
        self._closed = False

    @property
    def is_full(self) -> bool:
        return self._closed or self.sockets >= self._max_sockets

    def close(self) -> None:
        self._closed = True

    def begin(self, remote: str) -> str | None:
        """Counts a new connection in, so that those which never send a request cannot use up the node.

        Gives its address, or None if it has too many. A proxy's stand for many people, and have an empty address.
        """
        address = "" if is_trusted(remote, self._proxies) else group(remote)
        return address if not address or self._opening.enter(address) else None

    def end(self, address: str) -> None:
        """A connection that `begin` let in has closed, or become a WebSocket."""
        self._opening.leave(address)

    def address_of(self, remote: str, forwarded_for: str) -> str:
        return client_address(remote, (forwarded_for,), self._proxies)

    def note_forwarding(self, address: str) -> None:
        if is_private(address):
            self._on_proxy(address)

    def note_malformed(self, request: Request) -> None:
        if "Sec-WebSocket-Key" in request.headers:
            cure = "Have the proxy use HTTP/1.1, and pass on the Upgrade and Connection headers."
            self._explain("a browser's handshake came without its upgrade, or was malformed", cure)

    def admit(self, origin: str, host: str, address: str) -> Response | None:
        """Counts a new WebSocket in, or gives the response that turns it away."""
        if origin and not self._allows(_plain_origin(origin), host):
            cure = "If that is this site, give its address as --public-url. Name any other site in --origin."
            self._explain(f"a page from {origin[:100]} asked for the host {host[:100]}", cure)
            reason, response = "origin", plain(403, f"Pages from that origin may not connect. {cure}")
        elif self.is_full:
            if not self._closed:
                self._overload.note("the node has as many sockets as --max-sockets allows")
            reason, response = "max_sockets", plain(503, "This server is full. Try again shortly.")
        elif not self._open.enter(address):
            cure = "If it is your proxy's, name it in --trusted-proxy. Otherwise raise --sockets-per-address."
            self._explain("one address has as many sockets as it may", cure)
            reason, response = "sockets_per_address", plain(429, "Too many connections from your address.")
        else:
            self.sockets += 1
            return None
        self._metrics.dropped.labels(reason).inc()
        return response

    def release(self, address: str) -> None:
        self.sockets -= 1
        self._open.leave(address)

    def _allows(self, origin: str, host: str) -> bool:
        return origin in self._origins or origin in (_plain_origin(f"http://{host}"), _plain_origin(f"https://{host}"))

    def _explain(self, cause: str, cure: str) -> None:
        if cause not in self._logged and len(self._logged) < _MOST_CAUSES:
            self._logged.add(cause)
            self._log.warning("handshake_refused", cause=cause, cure=cure)


def _plain_origin(origin: str) -> str:
    return _DEFAULT_PORT.sub(r"\1\2", origin.lower())
