"""A real Redis Cluster: three masters, each with a replica. Nodes log in with the rights that the manual gives."""

import asyncio

from noughts.store.redis_faults import ACL
from noughts.store.redis_master import SLOT
from tests.harness.processes import eventually, free_port, program

# Servers gossip as often as they may time out. The slow pace keeps a busy machine from taking any for dead.
_BRISK, _SLOW = ("cluster-node-timeout", 1500), ("cluster-node-timeout", 60_000)


class RedisCluster:
    def __init__(self, servers):
        self.servers, self.failovers = servers, 0

    @classmethod
    async def start(cls, lab, *options):
        options = [
            *options,
            *("--cluster-enabled", "yes", "--cluster-node-timeout", 1500, "--cluster-replica-no-failover", "yes"),
            *("--cluster-replica-validity-factor", 0, "--repl-diskless-sync-delay", 0),
            *("--repl-ping-replica-period", 1),
            *("--user", "game", "on", ">hunter2", *ACL.split()),
        ]
        servers = await asyncio.gather(*(lab.redis(*options, "--cluster-port", free_port()) for _ in range(6)))
        addresses = [f"127.0.0.1:{each.port}" for each in servers]
        await _cli("create", *addresses, "--cluster-replicas", "1", "--cluster-yes")
        for each in servers:
            each.id = (await each.call("CLUSTER", "MYID")).decode()
        return cls(servers)

    def store_url(self, *seeds):
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in seeds or self.servers[:2])
        return f"redis+cluster://game:hunter2@{hosts}"

    async def settle(self):
        """Starts the dead, and waits for all to agree. `master` and `replica` then have the site, and `other` not."""
        for each in self.servers:
            if each.process.poll() is not None:
                await each.start()
        if not await self._agreed_shards():
            await self._configure(*_BRISK)
            await eventually(self._agreed_shards)
        await self._configure(*_SLOW, "cluster-replica-no-failover", "yes")
        shards = await eventually(self._agreed_shards)
        self.master, self.replica = next(pair for (first, last), pair in shards.items() if first <= SLOT <= last)
        self.other, self.other_replica = next(pair for pair in shards.values() if self.master not in pair)

    async def _agreed_shards(self):
        views, by_port = [], {each.port: each for each in self.servers}
        for each in self.servers:
            role = await each.call("ROLE")
            if b"cluster_state:ok" not in await each.call("CLUSTER", "INFO") or role[3:4] not in ([], [b"connected"]):
                return None
            slots = await each.call("CLUSTER", "SLOTS")
            views.append({(first, last): [by_port[one[1]] for one in shard] for first, last, *shard in slots})
        is_whole = all(len(shard) == 2 for shard in views[0].values())
        return is_whole and all(view == views[0] for view in views) and views[0]

    async def _configure(self, *settings):
        for each in self.servers:
            await each.call("CONFIG", "SET", *settings)

    async def kill_master(self):
        """Returns once the cluster has promoted the replica by itself."""
        await self._configure(*_BRISK)
        await self.replica.call("CONFIG", "SET", "cluster-replica-no-failover", "no")
        self.master.kill()
        await self._until_promoted()

    async def fail_over(self):
        """A planned failover, in which the master first lets the replica catch up."""
        # Masters refuse a second vote about one master for twice the timeout.
        await self._configure(*_BRISK)
        await self.replica.call("CLUSTER", "FAILOVER")
        await self._until_promoted()

    async def depose_master(self):
        """Promotes the replica without the master's leave, so that it works on a frozen one too."""
        await self.replica.call("CLUSTER", "FAILOVER", "TAKEOVER")
        await self._until_promoted()

    async def _until_promoted(self):
        async def promoted():
            return (await self.replica.call("ROLE"))[0] == b"master"

        await eventually(promoted)
        self.master, self.replica = self.replica, self.master
        self.failovers += 1

    async def keys(self, server):
        return set(await server.call("CLUSTER", "GETKEYSINSLOT", SLOT, 10_000))

    async def begin_move(self):
        """Also takes up a move that a failover has cut short, which leaves `other` with no owner for the slot."""
        await self.other.call("CLUSTER", "SETSLOT", SLOT, "NODE", self.master.id)
        await self.other.call("CLUSTER", "SETSLOT", SLOT, "IMPORTING", self.master.id)
        await self.master.call("CLUSTER", "SETSLOT", SLOT, "MIGRATING", self.other.id)

    async def move_keys(self, *keys):
        await self.master.call("MIGRATE", "127.0.0.1", self.other.port, "", 0, 30_000, "KEYS", *keys)

    async def finish_move(self):
        await self.move_keys(*await self.keys(self.master))
        for each in (self.other, self.master):
            await each.call("CLUSTER", "SETSLOT", SLOT, "NODE", self.other.id)


async def _cli(*arguments):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(program("redis-cli"), "--cluster", *arguments, stdout=pipe)
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
