"""A Redis master, its replica, and the Sentinel that swaps them."""

from contextlib import suppress

from redis.exceptions import ConnectionError, ResponseError

from tests.harness.processes import Daemon, Redis, eventually, free_port, program

PASSWORD, SENTINEL_PASSWORD = "hunter2", "hunter3"


class Replicated:
    def __init__(self, master, replica):
        self.master, self.replica = master, replica

    @classmethod
    async def start(cls, lab, *options):
        secured = ["--requirepass", PASSWORD, "--masterauth", PASSWORD, "--repl-diskless-sync-delay", "0"]
        both = [await lab.redis(*secured, *options) for _ in range(2)]
        for each in both:
            each.url = each.url.replace("//", f"//:{PASSWORD}@")
        await (pair := cls(*both)).attach()
        return pair

    async def attach(self):
        """Makes the replica follow the master, and waits until it is in step."""
        await eventually(self._follows)

    async def _follows(self):
        # A Sentinel that is doing the same closes every client's connection.
        with suppress(ConnectionError):
            await self.replica.call("REPLICAOF", "127.0.0.1", self.master.port)
            master, replica = [await each.call("INFO", "replication") for each in (self.master, self.replica)]
            return replica.get("master_link_status") == "up" and master.get("slave0", {}).get("state") == "online"
        return False


class Sentinel(Daemon):
    call = Redis.call

    def __init__(self, folder, pair):
        folder.mkdir()
        self.pair, self.port = pair, free_port()
        self.url = f"redis://:{SENTINEL_PASSWORD}@127.0.0.1:{self.port}?protocol=2"
        config = [
            "bind 127.0.0.1",
            f"port {self.port}",
            f"requirepass {SENTINEL_PASSWORD}",
            f"sentinel monitor main 127.0.0.1 {pair.master.port} 1",
            f"sentinel auth-pass main {PASSWORD}",
            "sentinel down-after-milliseconds main 1500",
            "sentinel failover-timeout main 5000",
        ]
        (folder / "conf").write_text("\n".join([*config, ""]))
        super().__init__([program("redis-server"), folder / "conf", "--sentinel"], "+slave", folder / "log")

    def store_url(self, *ways):
        """For `--redis`: straight to this Sentinel, or by these ways to it."""
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in ways or [self])
        return f"redis+sentinel://:{PASSWORD}@{hosts}/main?sentinel_password={SENTINEL_PASSWORD}"

    @property
    def master(self):
        return self.pair.master

    @property
    def failovers(self):
        return self.output.count("+switch-master")

    async def fail_over(self):
        """A planned failover. The old master goes on as one until `settle`."""
        before = self.failovers

        async def done():
            # Refused while one is under way, or until Sentinel knows the replica to be well.
            if self.failovers == before and (await self._master())[b"flags"] == b"master":
                with suppress(ResponseError):
                    if self.failovers == before:
                        await self.call("SENTINEL", "FAILOVER", "main")
            return self.failovers > before

        await eventually(done)

    async def kill_master(self):
        """An unplanned failover. The old master is then started again, and is one until `settle`."""
        before = self.failovers
        self.pair.master.kill()
        await eventually(lambda: self.failovers > before)
        await self.pair.master.start()

    async def settle(self):
        """Makes whichever is not Sentinel's master its replica, which Sentinel itself takes 10 s to do."""
        pair = self.pair

        async def chosen():
            master = await self._master()
            return master[b"flags"] == b"master" and int(master[b"port"])

        async def replica_is_well():
            [replica] = await self.call("SENTINEL", "REPLICAS", "main")
            return _fields(replica)[b"flags"] == b"slave"

        if await eventually(chosen) == pair.replica.port:
            pair.master, pair.replica = pair.replica, pair.master
        await pair.attach()
        await eventually(replica_is_well)

    async def _master(self):
        return _fields(await self.call("SENTINEL", "MASTER", "main"))


def _fields(flat):
    return dict(zip(flat[::2], flat[1::2], strict=True))
