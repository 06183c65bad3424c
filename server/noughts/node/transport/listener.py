"""The listening socket, and the connections that it has accepted."""

import asyncio
import socket
from contextlib import suppress
from functools import partial

from noughts.node.transport.connection import Connection, Shared

_DRAIN_WITHIN = 1.0


class Listener:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._connections: dict[Connection, None] = {}
        self._is_empty = asyncio.Event()

    async def bind(self, host: str, port: int) -> int:
        """Gives the port. Nothing is accepted until `start`."""
        serve = partial(asyncio.get_running_loop().create_server, self._accept, backlog=4096, start_serving=False)
        if host == "::" and socket.has_dualstack_ipv6():
            # Left to itself, the event loop would take no IPv4 there.
            self._server = await serve(
                sock=socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
            )
        else:
            self._server = await serve(host, port)
        bound: int = self._server.sockets[0].getsockname()[1]
        return bound

    async def start(self) -> None:
        await self._server.start_serving()

    async def drain(self) -> None:
        """Answers what was asked, sends everyone off to reconnect, and waits for nobody for long."""
        self._server.close()
        for connection in list(self._connections):
            connection.drain()
        if self._connections:
            self._is_empty.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAIN_WITHIN):
                    await self._is_empty.wait()
        for connection in list(self._connections):
            connection.close("restart")
            connection.abort("shutdown")

    def _accept(self) -> Connection:
        return Connection(self._shared, self._connections.setdefault, self._forget)

    def _forget(self, connection: Connection) -> None:
        del self._connections[connection]
        if not self._connections:
            self._is_empty.set()
