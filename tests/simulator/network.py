"""The players' side: in-memory TCP, behind a load balancer that behaves as deploy/haproxy.cfg does."""

import asyncio
from types import SimpleNamespace

from tests.simulator.world import Channel

# How long the balancer goes on sending connections to a node that is paused.
CHECK_LAG = 1.5


class End(asyncio.Transport):
    def __init__(self, process, protocol, latency, remote="127.0.0.1"):
        super().__init__({"peername": (remote, 1), "sockname": ("127.0.0.1", 1)})
        self.process, self.protocol, self.latency = process, protocol, latency
        self.inbox, self.peer = Channel(process), None
        self._closing, self._paused, self._unread = False, False, []

    def write(self, data):
        if not self._closing:
            self.peer.inbox.send(self.latency, self.peer._arrive, bytes(data))

    def write_eof(self):
        self.write(b"")

    def close(self):
        if not self._closing:
            self.write_eof()
            self._closing = True
            self.process.call_soon(self.protocol.connection_lost, None)

    abort = close

    def _arrive(self, data):
        self._unread.append(data)
        self._read()

    def _read(self):
        while self._unread and not (self._paused or self._closing):
            if data := self._unread.pop(0):
                self.protocol.data_received(data)
            elif not self.protocol.eof_received():
                self.close()

    def pause_reading(self):
        self._paused = True

    def resume_reading(self):
        self._paused = False
        self.process.call_soon(self._read)

    def is_closing(self):
        return self._closing

    def can_write_eof(self):
        return True

    def set_write_buffer_limits(self, high=None, low=None):
        pass


class Server:
    def __init__(self, process, factory):
        self.process, self.factory, self.serving, self.ends = process, factory, False, []
        self.sockets = [SimpleNamespace(getsockname=lambda: ("127.0.0.1", 1))]

    async def start_serving(self):
        self.serving = True

    def close(self):
        self.serving = False


class Network:
    def __init__(self, rng, latency, is_ready, addresses=1):
        """Each connection comes from one of so many addresses."""
        self._addresses = addresses
        self.servers, self.latency, self._rng, self._is_ready = {}, latency, rng, is_ready

    def listen(self, process, factory):
        self.servers[process] = Server(process, factory)
        return self.servers[process]

    def kill(self, process):
        """The system closes a dead process's sockets."""
        if server := self.servers.pop(process, None):
            for end in server.ends:
                end.write_eof()

    async def connect(self, process, factory, to=None):
        """`to` is the process of one node, to go round the balancer."""
        await asyncio.sleep(2 * self.latency)
        now = process.time()
        running = [
            each for each in self.servers.values() if each.serving and now - (each.process.paused_at or now) < CHECK_LAG
        ]
        running = [each for each in running if to in (None, each.process)]
        if not running:
            raise ConnectionRefusedError
        server = self._rng.choice([each for each in running if self._is_ready(each.process)] or running)
        remote = f"127.0.0.{1 + self._rng.randrange(self._addresses)}"
        near, far = End(process, factory(), self.latency), End(server.process, None, self.latency, remote)
        near.peer, far.peer = far, near
        server.ends.append(far)

        def accept():
            far.protocol = server.factory()
            far.protocol.connection_made(far)

        far.inbox.send(0, accept)
        near.protocol.connection_made(near)
        return near, near.protocol
