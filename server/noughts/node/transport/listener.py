"""The listening socket, and the connections that it has accepted: their timeouts, and their end."""

import asyncio
import socket
from functools import partial

from noughts.node.transport.connection import SWEEP_EVERY, Connection, Shared

_DRAIN_WITHIN, _LOOK_EVERY = 1.0, 0.01


class Listener:
    def __init__(self, shared: Shared) -> None:
        self._shared, self._connections = shared, shared.connections

    async def bind(self, host: str, port: int) -> int:
        """Opens the listening socket, and gives its port. Nothing is accepted until `start`."""
        accept = partial(Connection, self._shared)
        serve = partial(asyncio.get_running_loop().create_server, accept, backlog=4096, start_serving=False)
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
        self._shared.spawn(self._keep_sweeping())

    async def _keep_sweeping(self) -> None:
        """Looks at every connection now and then, which costs less than a timer that each frame would have to move."""
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            sweeps = self._shared.sweeps = self._shared.sweeps + 1
            for connection in [each for each in self._connections if each.timeout <= sweeps]:
                connection.time_out()

    async def drain(self) -> None:
        """Answers what was asked, sends everyone off to reconnect, and waits for nobody for long."""
        self._server.close()
        for connection in list(self._connections):
            connection.drain()
        for _ in range(round(_DRAIN_WITHIN / _LOOK_EVERY)):
            if self._connections:
                await asyncio.sleep(_LOOK_EVERY)
        for connection in list(self._connections):
            connection.close("restart")
            connection.abort("shutdown")
        # The event loop closes an aborted socket in its next pass.
        await asyncio.sleep(0)
