"""The core with no socket and no room, on virtual time: a counter is one more kind of stored value."""

import asyncio
from itertools import pairwise
from random import Random
from types import SimpleNamespace

import pytest

from noughts.node.core.clock import ServiceClock
from noughts.node.core.committer import TICK, Committer
from noughts.node.core.copy import Kind
from noughts.node.core.heartbeat import Heartbeat
from noughts.node.core.registry import Registries, Registry
from noughts.node.settings import NO_LIMITS
from noughts.node.telemetry.logs import standard_log
from noughts.node.telemetry.metrics import Metrics
from noughts.protocol.errors import Refused
from noughts.store.base import StoreDown, Write
from tests.simulator.store import Cluster, Route, SimulatedStore
from tests.simulator.world import Process, World

COUNTER = Kind("counter", b"%d".__mod__, int, lambda count: 60_000)


class Counters(Registry):
    """One node's. It notes each commit that it sends, and each step beside what the store holds at that moment."""

    @classmethod
    async def start(cls, cluster, seed, latency):
        rng, spawn, route = Random(seed), asyncio.create_task, Route(latency, Random(seed))
        store = SimulatedStore(cluster, route, spawn)
        committer = Committer(store, ServiceClock(0, rng, lambda text: False), spawn, metrics := Metrics())
        self = cls(COUNTER, registries := Registries(committer, NO_LIMITS, standard_log("warning", 20), metrics, rng))
        self.cluster, self.route, self.store, self.steps, self.commits, real = (
            cluster,
            route,
            store,
            [],
            [],
            store.commit,
        )
        store.commit = lambda *args: (self.commits.append((self.now(), *args[1:])), real(*args))[1]
        await (heartbeat := Heartbeat(committer, registries, standard_log("warning", 20), rng)).start()
        spawn(heartbeat.run())
        return self

    def now(self):
        return self.cluster.loop.time()

    def stored(self, code="A"):
        return int(self.cluster.master.data.read(code, 0).data)

    def on_stored(self, event, code, before, after):
        self.steps.append((after, self.stored(code)))

    def add(self, code="A", **options):
        return self.change(code, "count", lambda count, at: (count or 0) + 1, **options)

    def add_to(self, wanted):
        def rule(count, at):
            if count != wanted:
                raise Refused("stale", f"It is {count}.")
            return count + 1

        return self.change("A", "count", rule)


def on_nodes(count, latency=0.01):
    """Makes a test of `async def test(node, ...)`."""

    def decorate(play):
        async def stage(cluster):
            await play(*[await Counters.start(cluster, seed, latency) for seed in range(count)])

        def test():
            world = World()
            world.run(main := (loop := Process(world, "all")).create_task(stage(Cluster(loop, replicas=0))))
            errors = world.errors
            world.end()
            assert (main.result(), errors) == (None, [])

        return test

    return decorate


@on_nodes(2)
async def test_racing_nodes_lose_no_change_and_confirm_only_what_is_stored(*nodes):
    async def add_one_by_one(node):
        return [await node.add() for _ in range(5)]

    counts = await asyncio.gather(*(add_one_by_one(node) for node in nodes for _ in range(4)))
    assert sorted(count for each in counts for count in each) == list(range(1, 41))
    assert all(count <= stored for node in nodes for count, stored in node.steps)
    assert all(node.steps == sorted(node.steps) and not len(node) for node in nodes)


@on_nodes(2)
async def test_a_refusal_comes_from_the_store_and_not_from_an_old_copy(first, second):
    await first.add()
    assert await second.add_to(1) == 2
    with pytest.raises(Refused, match="It is 2"):
        await first.add_to(1)


@on_nodes(1)
async def test_an_inbox_is_one_write_in_which_each_job_is_a_step_and_a_refusal_spoils_no_other(node):
    jobs = node.add(), node.add_to(7), node.add_to(1), node.add("B"), node.add()
    one, refusal, two, other, three = await asyncio.gather(*jobs, return_exceptions=True)
    assert (one, refusal.message, two, other, three) == (1, "It is 1.", 2, 1, 3)
    [changes] = [changes for _, changes, _ in node.commits if changes]
    assert [(each.code, each.record.data) for each in changes] == [("A", b"3"), ("B", b"1")]


@on_nodes(1, latency=0.0001)
async def test_a_busy_node_commits_once_a_tick_and_one_with_a_lone_value_at_once(node):
    began = node.now()
    for _ in range(10):
        await node.add()
    assert node.now() - began < 2 * TICK
    node.commits.clear()
    for number in range(100):
        adding = node.add(f"code {number}")
        await asyncio.sleep(TICK / 10)
    await adding
    assert 9 <= len([changes for _, changes, renewal in node.commits if not renewal]) <= 12


@on_nodes(1, latency=0.05)
async def test_a_distant_store_has_several_commits_under_way_and_a_heartbeat_waits_for_none(node):
    began = node.now()
    for number in range(1000):
        adding = node.add(f"code {number}")
        await asyncio.sleep(0.001)
    await adding
    beats = [at for at, _, renewal in node.commits if renewal and at > began]
    assert (len(node.commits) > 50, max(b - a for a, b in pairwise(beats)) < 0.21) == (True, True)
    assert any(changes and renewal for _, changes, renewal in node.commits)


@on_nodes(1)
async def test_a_job_whose_commit_had_no_answer_is_not_folded_again_and_its_write_cannot_land_late(node):
    first = node.add()
    await asyncio.sleep(0.001)
    second, node.route.hold_next_write = node.add(), 3
    await first
    with pytest.raises(StoreDown):
        await second
    await asyncio.sleep(5)
    writes = [each.record.data for _, changes, _ in node.commits for each in changes if isinstance(each, Write)]
    assert (writes, node.stored(), len(node)) == ([b"1", b"2", b"1"], 1, 0)


@on_nodes(1)
async def test_a_fenced_commit_is_folded_again_under_the_node_s_new_name(node):
    name = node.clock.node
    node.cluster.master.data.retire(name)
    assert (await node.add(), node.stored(), node.clock.node != name) == (1, 1, True)


@on_nodes(2)
async def test_a_job_that_is_folded_again_is_charged_once(first, second):
    charges = []
    sender = SimpleNamespace(arrived=second.now(), quota=SimpleNamespace(charge_bytes=charges.append))
    await first.add()
    assert await second.add(sender=sender, price=lambda before, after: 1000) == 2
    assert (sum(charges), second.conflicts.collect()[0].samples[0].value) == (1000, 1)


@on_nodes(1)
async def test_a_job_that_has_waited_five_seconds_is_refused(node):
    with pytest.raises(Refused, match="too busy"):
        await node.add(sender=SimpleNamespace(arrived=node.now() - 5.1))
    assert await node.add(sender=SimpleNamespace(arrived=node.now() - 4.9)) == 1
