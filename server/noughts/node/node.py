"""A node: puts the parts together, listens, lets sockets in, and drains."""

import asyncio
import errno
import os
import socket
from contextlib import suppress

from structlog.typing import FilteringBoundLogger
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from noughts.node.connection import Connection
from noughts.node.entrance import Entrance
from noughts.node.hall import Hall
from noughts.node.limits import Headcount
from noughts.node.metrics import Metrics
from noughts.node.session import Session
from noughts.node.settings import Settings
from noughts.node.site import Site, header, plain
from noughts.node.watchlist import Watchlist
from noughts.store.base import Store, StoreDown
from noughts.store.sqlite import SqliteStore

# Together these notice a silent drop within the 15 s that the opponent is promised.
_PING_AFTER = 9.5
_PONG_WITHIN = 4.0
# For a handshake, a page, or a close.
_FINISH_WITHIN = 10.0
_DRAIN_STEP = 1.0
_LAG_PROBE = 0.25


class CannotStart(Exception):
    """Its message is one line that says what to do."""


def _open_store(settings: Settings) -> tuple[Store, str, str]:
    """The store, its name, and the advice for when it cannot be used."""
    if settings.redis is None:
        name = f"the data folder {settings.data}" if settings.data else "memory"
        return (
            SqliteStore(settings.data),
            name,
            "Choose another with --data DIR, or share rooms through --redis URL.",
        )
    # Imported here so that a throwaway bot game never loads redis.
    from noughts.store.redis import RedisStore
    from noughts.store.redis_address import RedisAddress

    try:
        address = RedisAddress(settings.redis)
    except ValueError as error:
        raise CannotStart(str(error)) from None
    return RedisStore(address), address.shown, "Start Redis, check the URL, or leave out --redis."


class Node:
    def __init__(self, settings: Settings, log: FilteringBoundLogger) -> None:
        self.settings = settings
        self.draining = False
        self.port = settings.port
        store, self.store_name, self._store_advice = _open_store(settings)
        limits = settings.limits
        self.hall = Hall(settings, store, Metrics(), log)
        self.entrance = Entrance(self.hall, limits)
        self.site = Site(self.hall, self.entrance.misses, self._ready, settings.metrics)
        self.connections: set[Connection] = set()
        self.opening = Headcount(limits.sockets_per_address)
        self.unfinished = Watchlist[Connection](_FINISH_WITHIN, lambda each: each.abort("unfinished"))
        self.quiet = Watchlist[Connection](_PING_AFTER, Connection.ping)
        self.pinged = Watchlist[Connection](_PONG_WITHIN, lambda each: each.abort("silent"))
        self.idle = Watchlist[Session](limits.idle_timeout, self._close_idle)
        self._by_address = Headcount(limits.sockets_per_address)
        self._sockets = 0
        self._chores: list[asyncio.Task[None]] = []
        self.hall.metrics.sockets.set_function(lambda: self._sockets)

    async def start(self) -> None:
        hall, settings = self.hall, self.settings
        try:
            # The port comes first: a second server started by mistake should hear of that, not of the folder.
            self._server = await hall.loop.create_server(
                lambda: Connection(self), settings.host, settings.port, backlog=4096, start_serving=False
            )
        except (OSError, UnicodeError) as error:
            raise _cannot_listen(settings, error) from None
        try:
            await hall.pulse.beat()
            for warning in await hall.store.warnings():
                hall.log.warning("store_unsafe", advice=warning)
            await self._server.start_serving()
        except (StoreDown, OSError) as error:
            self._server.close()
            await hall.store.close()
            if isinstance(error, OSError):
                raise _cannot_listen(settings, error) from None
            raise CannotStart(f"Cannot use {self.store_name}: {error}. {self._store_advice}") from None
        self.port = self._server.sockets[0].getsockname()[1]
        self._chores = [asyncio.create_task(hall.pulse.run()), asyncio.create_task(self._measure_lag())]

    async def drain(self) -> None:
        """Answers what was asked, sends everyone off to reconnect, and waits for nobody for long."""
        self.draining = True
        self._server.close()
        await self._settle()
        for connection in list(self.connections):
            connection.close(CloseCode.SERVICE_RESTART, "The server is restarting. Connect again.")
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_STEP):
                while self.connections:
                    await asyncio.sleep(0.01)
        for connection in list(self.connections):
            connection.abort("shutdown")
        for chore in self._chores:
            chore.cancel()
        await asyncio.wait(self._chores)
        await self.hall.store.close()
        await self._settle()
        self.hall.journal.flush()

    async def _settle(self) -> None:
        if self.hall.tasks:
            await asyncio.wait(self.hall.tasks, timeout=_DRAIN_STEP)

    def _ready(self) -> bool:
        return self.hall.pulse.healthy and not self._full()

    def _full(self) -> bool:
        return self.draining or self._sockets >= self.settings.limits.max_sockets

    def admit(self, request: Request, address: str) -> Response | None:
        """Counts a new WebSocket in, or gives the response that turns it away."""
        origin = header(request, "Origin").lower()
        if origin and origin not in self.settings.origins and not _same_site(origin, header(request, "Host")):
            reason, response = "origin", plain(403, "Pages from that origin may not connect. See --origin.")
        elif self._full():
            reason, response = "max_sockets", plain(503, "This server is full. Try again shortly.")
        elif not self._by_address.enter(address):
            reason, response = "sockets_per_address", plain(429, "Too many connections from your address.")
        else:
            self._sockets += 1
            return None
        self.hall.metrics.dropped.labels(reason).inc()
        return response

    def release(self, address: str) -> None:
        self._sockets -= 1
        self._by_address.leave(address)

    def _close_idle(self, session: Session) -> None:
        session.wire.close(CloseCode.NORMAL_CLOSURE, "Idle for too long outside a room.")

    async def _measure_lag(self) -> None:
        loop = self.hall.loop
        while True:
            due = loop.time() + _LAG_PROBE
            await asyncio.sleep(_LAG_PROBE)
            self.hall.metrics.loop_lag.observe(max(0, loop.time() - due))


def _same_site(origin: str, host: str) -> bool:
    return origin in (f"http://{host.lower()}", f"https://{host.lower()}")


def _cannot_listen(settings: Settings, error: Exception) -> CannotStart:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return CannotStart(f"Port {settings.port} is in use. Stop what is using it, or choose another with --port.")
    cause = os.strerror(number) if number and not isinstance(error, socket.gaierror) else "no such host"
    return CannotStart(f"Cannot listen on {settings.host!r}, port {settings.port}: {cause}. Check --host and --port.")
