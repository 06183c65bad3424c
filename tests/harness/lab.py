"""Starts things for a test, and ends them all afterwards."""

from itertools import count

import trustme

from tests.harness import made_up
from tests.harness.peer import Peer
from tests.harness.processes import Command, Redis, Server, free_port
from tests.harness.relay import Relay
from tests.harness.replication import Replicated, Sentinel


class Lab:
    def __init__(self, folder):
        self.folder, self._numbers, self._started, self._peers, self._commands = folder, count(), [], [], []

    def place(self):
        return self.folder / str(next(self._numbers))

    async def run(self, daemon):
        self._started.append(daemon)
        return await daemon.start()

    async def redis(self, *options):
        return await self.run(Redis(self.place(), *options))

    async def tls_redis(self, *options):
        """A Redis that speaks only TLS, its port, and the file of its certificate's authority."""
        authority, port, files = trustme.CA(), free_port(), [self.place(), self.place()]
        authority.cert_pem.write_to_path(files[0])
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(files[1])
        tls = ["--tls-port", port, "--tls-cert-file", files[1], "--tls-key-file", files[1], "--tls-auth-clients", "no"]
        return await self.redis("--port", "0", *tls, *options), port, files[0]

    async def sentinel(self, *options):
        return await self.run(Sentinel(self.place(), await Replicated.start(self, *options)))

    async def server(self, *options, **more):
        return await self.run(Server(self.place(), *options, **more))

    async def made_up_server(self, *options):
        """One that also speaks the made-up language."""
        return await self.server(*options, launcher=made_up.launcher(self.place()))

    async def server_on(self, store, *options):
        return await self.server(*(("--redis", (await self.redis()).url) if store == "redis" else ()), *options)

    async def relay(self, port):
        return await self.run(Relay(port))

    async def relayed_server(self, redis, *options):
        """A server, and the relay through which it reaches Redis."""
        relay = await self.relay(redis.port)
        return await self.server("--redis", f"redis://{relay.address}", *options), relay

    async def distant_server(self):
        """A server whose Redis is 20 ms away, the relay between them, and that Redis."""
        server, relay = await self.relayed_server(redis := await self.redis(), "--no-limits")
        relay.delay = 0.01
        return server, relay, redis

    async def peer(self, server, kind=None, address=None, lang=None, **fields):
        """`address` is for a server that trusts this machine as its proxy."""
        headers = {"X-Forwarded-For": address} if address else {}
        self._peers.append(peer := await Peer.connect(server.port, lang, additional_headers=headers))
        if kind:
            await peer.do(kind, **fields)
        return peer

    async def resumed(self, server, peer):
        return await self.peer(server, "resume", room=peer.room, token=peer.token)

    async def pair(self, first, second=None, **options):
        x = await self.peer(first, "create", name="Ann", **options)
        o = await self.peer(second or first, "join", room=x.room, name="Bo")
        await x.until(lambda state: state["status"] == "playing")
        return x, o

    async def command(self, *args, **options):
        self._commands.append(command := await Command.start(self.folder, *args, **options))
        return command

    async def failure(self, *args):
        """The exit status of a command that must fail, and the one line that it printed."""
        command = await self.command(*args)
        status = await command.finish()
        assert (status != 0, command.errors.count("\n")) == (True, 1), command.errors
        return status, command.errors

    async def close(self):
        for peer in self._peers:
            peer.drop()
        for command in self._commands:
            if command.process.returncode is None:
                command.process.kill()
                await command.process.wait()
        for daemon in reversed(self._started):
            daemon.kill()
        for server in self._started:
            if isinstance(server, Server) and not server.may_fail:
                assert "Traceback" not in server.output, server.output[-3000:]
