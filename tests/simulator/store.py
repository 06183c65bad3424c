"""A replicated store at the end of a network that can fail. It passes the stores' contract suite."""

import asyncio
import math
from collections import deque
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from random import Random

from noughts.batcher import Batcher
from noughts.store import base
from noughts.store.base import Beat, Check, Committed, Conflict, Stored, StoreDown, StoreSlow, Verified, Write
from noughts.store.replicas import REPLICATE_WITHIN, Replicas
from tests.simulator.world import Channel

TICK, SILENT_TICKS = 0.25, 8


class Data:
    """All that a master holds. Its dicts are replaced and never changed, so a copy is a snapshot."""

    def __init__(self):
        self.records, self.indexed, self.beats, self.now, self.wall = {}, {}, {}, None, None
        self.replicas = None, 0
        """A master, and how many replicas it is known to have."""

    def read(self, code, wall):
        stored, expires_at = self.records.get(code, (None, 0))
        return Stored(stored.stamp, stored.data, expires_at - wall) if expires_at > wall else None

    def is_working(self, node):
        return node in self.beats and self.now - self.beats[node] < base.LEASE_MS

    def write(self, write, wall):
        held = self.read(write.code, wall)
        if write.expected != (held and held.stamp):
            return Conflict(held, wall)
        if isinstance(write, Check):
            return Verified(held.ttl if held else 0)
        if not held and write.index == "seek" and self.listed("seek", 1):
            return Conflict(None, wall)
        longest = held.ttl if held and write.keeps_expiry else math.inf
        entry = (write.record, wall + min(write.record.ttl, longest)) if write.record else (None, 0)
        self.records = {**self.records, write.code: entry}
        for result in write.results:
            number = max([(wall + base.RESULTS_KEPT_FOR_MS) * 1000, *(each + 1 for each in self.results())])
            stored = Stored(write.record.stamp, result.encode(), 0), wall + base.RESULTS_KEPT_FOR_MS
            self.records = {**self.records, f"{base.RESULT}{number:016}": stored}
        if write.index != "seek" or write.old_index != "seek":
            self.unlist(None, write.code)
            self.indexed = {**self.indexed, write.code: write.index} if write.index else self.indexed
        return None

    def results(self):
        return sorted(int(code.removeprefix(base.RESULT)) for code in self.records if code.startswith(base.RESULT))

    def listed(self, index, limit):
        codes = [code for code, held_in in self.indexed.items() if held_in == index]
        return (codes if index in base.OLDEST_FIRST else codes[::-1])[:limit]

    def unlist(self, index, code):
        self.indexed = {key: value for key, value in self.indexed.items() if key != code or index not in (None, value)}

    def beat(self, node, new, at_least, wall):
        last, last_wall = self.now or wall, self.wall or wall
        self.now, self.wall = last + min(wall - last_wall, max(base.MAX_TICK_MS, at_least - last)), wall
        beats = {**self.beats, node: self.now} if node and (new or self.is_working(node)) else self.beats
        self.beats = {name: at for name, at in beats.items() if self.now - at < base.NODE_MEMORY_MS}
        self.indexed = {code: index for code, index in self.indexed.items() if self.read(code, wall)}
        living = frozenset(name for name, at in self.beats.items() if self.now - at < base.NODE_LIFE_MS)
        return Beat(self.now, wall, living, self.beats)

    def retire(self, node):
        self.beats = {name: at for name, at in self.beats.items() if name != node}


class Master:
    def __init__(self, data, has_replica):
        self.data, self.replica, self.has_replica, self.is_up, self.links = data, copy(data), has_replica, True, []
        self.earlier = []
        """What it held before each write."""

    def reset_links(self, cause):
        links, self.links = self.links, []
        for link in links:
            link.replies.send(link.route.latency, link.end, StoreDown(cause))


class Cluster:
    def __init__(self, loop, replicas, replica_lag=0.001):
        """`replicas` is 0 or 1."""
        self.replica_lag, self.slowness, self._to_replica = replica_lag, 0, Channel(loop)
        self.loop, self.replicas, self.master = loop, replicas, Master(Data(), bool(replicas))
        self.still_named = None
        """An old master, to which some Sentinel still sends the nodes."""
        self.on_write = lambda node, write, before, data: None
        self.on_own_conflict = self.on_late_write = self.on_unlist = lambda code: None

    def wall(self):
        return int(self.loop.time() * 1000)

    def promote(self):
        """The replica stops following, and is a master with no replica. Gives the old master."""
        old = self.master
        self.master, old.has_replica = Master(copy(old.replica), False), False
        return old

    def replicate(self, master, waits, then, otherwise):
        """Sends all that the master holds to its replica. If `waits`, `then` waits for that."""
        snapshot = copy(master.data)

        def arrive():
            if master.has_replica:
                master.replica = snapshot
            if waits:
                (then if master.has_replica else otherwise)()

        self._to_replica.send(self.replica_lag, arrive)
        if not waits:
            then()


@dataclass
class Route:
    """The network between one machine and the store."""

    latency: float
    rng: Random = field(default_factory=Random)
    extra: float = 0
    stalled_until: float = 0
    """Nothing arrives before this, and then everything does."""
    loses: tuple = ()
    """Any of requests, replies and updates."""
    sync: float = 0
    """How long the store takes to sync this machine's writes. Until then it sends neither answers nor updates."""
    hold_next_write: float = 0
    """The connection breaks as its next write is sent, and that write arrives so many seconds late."""

    @property
    def delay(self):
        return self.latency + self.extra


class Link:
    """One connection. Like the real ones, it is given up after two seconds of silence, counted in ticks."""

    def __init__(self, cluster, route, replicas, on_update, on_end):
        self.cluster, self.master, self.replicas = cluster, cluster.still_named or cluster.master, replicas
        self.route, self.on_update, self._on_end = route, on_update, on_end
        self.loop, self.name, self.ended = asyncio.get_running_loop(), None, None
        self.requests, self.replies, self.updates = Channel(cluster.loop), Channel(self.loop), Channel(self.loop)
        self._waiting, self._oldest, self._silent_ticks = deque(), None, 0
        self.stamps, self._is_blocked, self.has_given_up = set(), False, False
        self.opened, self.checked = cluster.wall(), set()
        self.master.links.append(self)
        self.loop.call_later(TICK, self._tick)

    def carry(self, kind, callback, *args, late=0):
        channel = getattr(self, kind)
        channel.broken |= kind in self.route.loses
        route = self.route
        delay = max(route.delay * route.rng.uniform(0.2, 1), route.stalled_until - self.loop.time())
        channel.send(delay + late + self.cluster.slowness, callback, *args)

    def call(self, work, replies="replies", late=0, sync=0):
        future = self.loop.create_future()
        self._waiting.append(future)
        self.carry("requests", self._serve, work, future, replies, sync, self.replicas.wanted, late=late)
        return future

    def _serve(self, work, future, replies, sync, waits):
        if not self.master.is_up:
            self.carry("replies", self.end, StoreDown("connection refused"))
            return
        if not self._is_blocked:
            answer = work(self.master.data)
            reply = partial(self.carry, replies, self._answer, future, answer, late=sync)
            self.cluster.replicate(self.master, waits, reply, self.block)

    def block(self):
        """As WAIT does, holds up all that follows on the connection until its time is up."""
        self._is_blocked = True
        self.cluster.loop.call_later(REPLICATE_WITHIN, self.carry, "replies", self._fall_short)

    def _fall_short(self):
        if not self.ended:
            try:
                self.replicas.check(0, 1)
                self.has_given_up = True
                raise StoreSlow("the replica has been given up")
            except StoreSlow as fault:
                self.end(fault)

    def _answer(self, future, answer):
        if not self.ended:
            self._waiting.remove(future)
            if not future.done():
                future.set_result(answer)

    def _tick(self):
        oldest = self._waiting[0] if self._waiting else None
        self._silent_ticks = self._silent_ticks + 1 if oldest and oldest is self._oldest else 0
        self._oldest = oldest
        if self._silent_ticks >= SILENT_TICKS:
            self.end(StoreSlow("no answer in time"))
        if not self.ended:
            self.loop.call_later(TICK, self._tick)

    def end(self, error):
        if not self.ended:
            self.ended = error
            self._on_end(self, error)
            for future in self._waiting:
                if not future.done():
                    future.set_exception(type(error)(str(error)))

    def deliver_broadcast(self, message):
        if not self.ended:
            self.on_broadcast(message)

    def deliver(self, code, stored):
        if not self.ended:
            self.on_update(code, stored)


class SimulatedStore:
    commits_at_once = 8

    def __init__(self, cluster, route, spawn):
        self.fault, self._cluster, self._route, self._link = "not connected", cluster, route, None
        self._reads = Batcher(self._read, spawn, StoreDown, at_once=4)
        self.on_result = lambda: None
        self._replicas = Replicas(0, lambda: self._link.master is cluster.master)

    async def connect(self, on_update):
        await self.close()
        last, link = self._link, Link(self._cluster, self._route, self._replicas, on_update, self._on_end)
        self._link, gives_up = link, last and last.has_given_up and last.master is link.master
        link.on_broadcast = lambda message: self.on_broadcast(message) if message is not None else self.on_result()
        self._replicas.known = 0
        self._replicas.count(*await link.call(partial(self._count_replicas, link.master, gives_up), "updates"))
        if self._replicas.wanted and not link.ended:
            await link.call(lambda data: None)
            self._replicas.check(1, 1)
        if link.ended:
            raise link.ended
        self.fault = None
        self.on_result()

    @staticmethod
    def _count_replicas(master, gives_up, data):
        kept = data.replicas[1] if data.replicas[0] is master and not gives_up else 0
        data.replicas = master, max(kept, master.has_replica)
        return kept, master.has_replica

    def _on_end(self, link, error):
        if link is self._link:
            self.fault = self.fault or str(error)

    async def _call(self, work, replies="replies", late=0, sync=0):
        if self.fault:
            raise StoreDown(self.fault)
        answering = self._link.call(work, replies, late, sync)
        if late:
            self._link.end(StoreDown("connection reset"))
        return await answering

    async def warnings(self):
        return {}

    def read(self, code):
        return self._reads.submit(code)

    async def _read(self, codes):
        return await self._call(lambda data: [data.read(code, self._cluster.wall()) for code in codes])

    async def commit(self, node, changes, renewal=None):
        link, late = self._link, 0
        if self._route.hold_next_write and any(isinstance(each, Write) for each in changes):
            late, self._route.hold_next_write = self._route.hold_next_write, 0

        def commit(data):
            beat = renewal and data.beat(renewal.node, renewal.is_new, renewal.at_least, self._cluster.wall())
            link.name = renewal.node if renewal else link.name
            is_fenced = changes and node and not data.is_working(node)
            outcomes = None if is_fenced else [self._do(node, each, data, link) for each in changes]
            return Committed(outcomes, beat), renewal and self._count_replicas(link.master, False, data)

        # As on Redis, a heartbeat is not over until the way that updates take has answered too.
        is_deaf = renewal and link and (link.updates.broken or "updates" in self._route.loses)
        sync = self._route.sync if changes else 0
        committed, replicas = await self._call(commit, "updates" if is_deaf else "replies", late, sync)
        if replicas:
            self._replicas.count(*replicas)
        return committed

    def _do(self, node, change, data, sender):
        cluster, master = self._cluster, sender.master
        before, snapshot = data.read(change.code, cluster.wall()), copy(data)
        if isinstance(outcome := data.write(change, cluster.wall()), Verified):
            sender.checked.add((node, change.code, change.expected))
        elif outcome is None:
            newer = [link for link in master.links if link.opened > sender.opened]
            # A new record that lands late replaces nothing.
            if change.expected and any((node, change.code, change.expected) in link.checked for link in newer):
                cluster.on_late_write(change.code)
            master.earlier.append(snapshot)
            cluster.on_write(node, change, before, data)
            sender.stamps.add(change.record and change.record.stamp)
            for link in master.links if change.results else ():
                link.carry("updates", link.deliver_broadcast, None)
            for link in [each for each in master.links if each.name in change.notify]:
                update = partial(link.carry, "updates", link.deliver, change.code, change.record, late=self._route.sync)
                cluster.replicate(master, link.replicas.wanted, update, link.block)
        elif change.expected and before and before.stamp in sender.stamps and isinstance(outcome, Conflict):
            cluster.on_own_conflict(change.code)
        return outcome

    async def listed(self, index, limit):
        return await self._call(lambda data: data.listed(index, limit))

    async def unlist(self, index, code):
        await self._call(lambda data: (self._cluster.on_unlist(code), data.unlist(index, code)))

    async def scan(self, cursor, count):
        def scan(data):
            return {code: data.read(code, self._cluster.wall()) for code in list(data.records)[cursor : cursor + count]}

        page = await self._call(scan)
        return cursor + count if len(page) == count else 0, {code: stored for code, stored in page.items() if stored}

    async def results(self, after, count):
        def read(data):
            numbers = [each for each in data.results() if each > after][:count]
            found = {each: data.read(f"{base.RESULT}{each:016}", self._cluster.wall()) for each in numbers}
            return max(numbers, default=after), {number: stored for number, stored in found.items() if stored}

        return await self._call(read)

    async def broadcast(self, message):
        master = self._link.master

        def publish(data):
            links = [link for link in master.links if not link.ended]
            for link in links:
                link.carry("updates", link.deliver_broadcast, message)
            return len(links)

        return await self._call(publish)

    async def ping(self):
        await self._call(lambda data: None)

    async def retire(self, node):
        await self._call(lambda data: data.retire(node))

    async def close(self):
        if self._link:
            self._link.end(StoreDown("closed"))
