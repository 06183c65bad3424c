"""The commit loop with no socket and no room: a counter is a second kind of stored value."""

import asyncio
from random import Random

import pytest

from noughts.node.live.clock import ServiceClock
from noughts.node.live.commit_loop import CommitLoop
from noughts.node.live.heartbeat import Heartbeat
from noughts.node.live.kind import Kind, Services
from noughts.node.live.registry import Registries
from noughts.node.live.stored_copy import StoredCopy, stamps
from noughts.node.telemetry.logs import open_log
from noughts.node.telemetry.metrics import Metrics
from noughts.protocol.errors import Refused
from tests.simulator.store import Cluster, Route, SimulatedStore
from tests.simulator.world import Process, World

COUNTER = Kind(
    name="counter",
    encode=b"%d".__mod__,
    decode=int,
    missing=lambda: Refused("unknown", "There is no counter."),
    ttl=lambda count: 60_000,
    writes=int,
    nodes=lambda count: (),
    index=lambda count: None,
    next_due=lambda count, node: None,
    catch_up=lambda count, at, with_presence: count,
    finalize=lambda before, after, at: after,
    committed=lambda *change: None,
)


class Onlooker(list):
    """Notes each count that it is told, beside what the store holds at that moment."""

    def __init__(self, cluster):
        super().__init__([None])
        self._cluster = cluster

    def tell(self, count, but=None):
        self.append((count, int(self._cluster.master.data.read("A", 0).data)))


async def counter_on_a_node(cluster, seed):
    rng, log, spawn = Random(seed), open_log(quiet=True), asyncio.create_task
    store, clock = SimulatedStore(cluster, Route(0.01, rng), spawn), ServiceClock(0, rng)
    heartbeat = Heartbeat(store, clock, Registries(), log, rng)
    await heartbeat.start()
    spawn(heartbeat.run())
    services, onlooker = Services(None, store, clock, stamps(rng), spawn, log, Metrics()), Onlooker(cluster)
    return (CommitLoop(StoredCopy("A", COUNTER, services), onlooker, services), asyncio.Lock()), onlooker


def on_virtual_time(play):
    world = World()
    world.run(main := (loop := Process(world, "all")).create_task(play(Cluster(loop, replicas=0))))
    world.end()
    return main.result()


async def change(counter, rule):
    commit_loop, lock = counter
    async with lock:
        await commit_loop.change("count", rule, asyncio.get_running_loop().time())


async def two_nodes_at_zero(cluster):
    nodes = [await counter_on_a_node(cluster, seed) for seed in (1, 2)]
    assert await nodes[0][0][0].create(lambda at: 0)
    return nodes


def test_racing_nodes_lose_no_change_and_tell_only_what_is_stored():
    async def play(cluster):
        nodes = await two_nodes_at_zero(cluster)
        await asyncio.gather(*(change(counter, lambda count, at: count + 1) for counter, _ in nodes for _ in range(20)))
        return [onlooker[1:] for _, onlooker in nodes]

    told = on_virtual_time(play)
    assert max(each[-1][0] for each in told) == 40
    assert all(count <= stored for each in told for count, stored in each)
    assert all(each == sorted(each) for each in told)


def test_a_refusal_comes_from_the_store_and_not_from_an_old_copy():
    def only_from(wanted):
        def rule(count, at):
            if count != wanted:
                raise Refused("stale", f"It is {count}.")
            return count + 1

        return rule

    async def play(cluster):
        (first, _), (second, _) = await two_nodes_at_zero(cluster)
        await change(second, only_from(0))
        await change(first, only_from(1))
        with pytest.raises(Refused, match="It is 2"):
            await change(second, only_from(0))

    on_virtual_time(play)
