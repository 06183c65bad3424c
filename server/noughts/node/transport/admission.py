"""Which connections and WebSockets a node lets in."""

from websockets.http11 import Request, Response

from noughts.node.limits import Headcount
from noughts.node.settings import Settings
from noughts.node.telemetry.metrics import Metrics
from noughts.node.transport.addresses import client_address, is_trusted
from noughts.node.transport.http import header, plain
from noughts.node.work_queue import Overload


class Admission:
    def __init__(self, settings: Settings, overload: Overload, metrics: Metrics) -> None:
        self.sockets = 0
        self._origins, self._proxies = settings.origins, settings.trusted_proxies
        self._max_sockets = settings.limits.max_sockets
        self._overload, self._metrics = overload, metrics
        self._opening = Headcount(settings.limits.sockets_per_address)
        self._open = Headcount(settings.limits.sockets_per_address)
        self._closed = False

    @property
    def is_full(self) -> bool:
        return self._closed or self.sockets >= self._max_sockets

    def close(self) -> None:
        self._closed = True

    def begin(self, peer: str) -> bool:
        """Connections that never send a request must not use up the node. A proxy's stand for many people."""
        return is_trusted(peer, self._proxies) or self._opening.enter(client_address(peer, (), ()))

    def end(self, peer: str) -> None:
        """A connection that `begin` let in has closed, or become a WebSocket."""
        if not is_trusted(peer, self._proxies):
            self._opening.leave(client_address(peer, (), ()))

    def address_of(self, peer: str, request: Request) -> str:
        return client_address(peer, request.headers.get_all("X-Forwarded-For"), self._proxies)

    def admit(self, request: Request, address: str) -> Response | None:
        """Counts a new WebSocket in, or gives the response that turns it away."""
        origin = header(request, "Origin").lower()
        if origin and origin not in self._origins and not _same_site(origin, header(request, "Host")):
            reason, response = "origin", plain(403, "Pages from that origin may not connect. See --origin.")
        elif self.is_full:
            if not self._closed:
                self._overload.note("the node has as many sockets as --max-sockets allows")
            reason, response = "max_sockets", plain(503, "This server is full. Try again shortly.")
        elif not self._open.enter(address):
            reason, response = "sockets_per_address", plain(429, "Too many connections from your address.")
        else:
            self.sockets += 1
            return None
        self._metrics.dropped.labels(reason).inc()
        return response

    def release(self, address: str) -> None:
        self.sockets -= 1
        self._open.leave(address)


def _same_site(origin: str, host: str) -> bool:
    return origin in (f"http://{host.lower()}", f"https://{host.lower()}")
