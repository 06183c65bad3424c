"""How many players one Redis carries: sixteen nodes' commits, updates and heartbeats, at a move every 3 s in each room.

One core cannot run sixteen nodes, so each is only its `RedisStore`. Updates are counted, and not read.
"""

import argparse
import asyncio
import gc
import json
import os
import socket
import sys
import tempfile
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from time import perf_counter, process_time

import hiredis
import uvloop

from noughts.node.core.committer import MOST_JOBS, TICK
from noughts.node.core.copy import stamps
from noughts.protocol import requests as ask
from noughts.rooms import decide, record
from noughts.rooms.room import Moment, Room, Seat
from noughts.rooms.secrets import key_of, new_code
from noughts.store.base import MAX_TICK_MS, Renewal, Stored, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from tests.harness.lab import Lab

NODES = 16
REDIS_CORE, DRIVER_CORE = 0, 1
P99_UNDER_MS, BUSY, DISTURBED = 50, 0.9, 0.3
DRAW = ("b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3")
# A game is nine moves, an offer of a rematch and its acceptance.
WRITES_PER_ROOM_SECOND = (len(DRAW) + 2) / (len(DRAW) * 3)
SETTLE_SECONDS, DAY_MS = 2, 86_400_000
rng = Random(0)


def records_of_a_game(number):
    """All that a room stores in the course of that game. Each record holds the games before it too."""
    names = [f"{node:010x}" for node in range(2)]
    room = Room(
        new_code(rng, lambda code: False),
        tuple(Seat(f"Player {each[-1]}", key_of(each), nodes=(each,)) for each in names),
        0,
    )
    at = Moment(0, 0, 60_000, names[0], names, {}, rng)
    for _ in range(number):
        records = []
        for turn, request in enumerate([*(ask.Move(cell=cell) for cell in DRAW), ask.Rematch(), ask.Rematch()]):
            room = decide.finalize(room, decide.act(room, room.player("XO"[turn % 2]).key, request, at), at)
            records.append(record.encode(room))
    return records


class Store(RedisStore):
    """It leaves its node's channel to a cheaper listener."""

    def _subscribe(self, node):
        return super()._subscribe(None)


class Node:
    """It commits once a tick, as a busy node does."""

    def __init__(self, site, name):
        self.site, self.name, self.waiting = site, name, []
        self.store, self._under_way = Store(site.address, site.spawn), 0

    async def start(self):
        await self.store.connect(lambda code, stored: None)
        await self._beat(is_new=True)
        updates = socket.create_connection(("127.0.0.1", self.site.redis.port))
        updates.sendall(hiredis.pack_command(("SUBSCRIBE", f"noughts:node:{self.name}")))
        updates.recv(1024)
        updates.setblocking(False)
        for work in (self._keep_ticking(), self._keep_beating(), self._keep_counting(updates)):
            self.site.spawn(work)

    async def _keep_ticking(self):
        await asyncio.sleep(rng.uniform(0, TICK))
        while True:
            await asyncio.sleep(TICK)
            while self.waiting and self._under_way < self.store.commits_at_once:
                writes, self.waiting = self.waiting[:MOST_JOBS], self.waiting[MOST_JOBS:]
                self._under_way += 1
                self.site.spawn(self._commit(writes))

    async def _commit(self, writes):
        outcomes = (await self.store.commit(self.name, writes)).outcomes
        self._under_way -= 1
        self.site.tally.commits += 1
        for write, refusal in zip(writes, outcomes or ["fenced"] * len(writes), strict=True):
            self.site.answered(write, refusal)

    async def _beat(self, is_new=False):
        beat = (await self.store.commit("", [], Renewal(self.name, is_new))).beat
        return beat.last_beats.get(self.name) == beat.now

    async def _keep_beating(self):
        while True:
            await asyncio.sleep(MAX_TICK_MS / 2000)
            if not await self._beat():
                await self._beat(is_new=True)

    async def _keep_counting(self, updates):
        reader, buffer = hiredis.Reader(), bytearray(2**20)
        while True:
            await asyncio.sleep(0.02)
            with suppress(BlockingIOError):
                reader.feed(buffer, 0, updates.recv_into(buffer))
            while reader.gets():
                self.site.unreceived -= 1


@dataclass(slots=True)
class Table:
    """A room, with its players on two nodes."""

    code: str
    nodes: list[Node]
    stamp: str
    writes: int
    due: float = 0


@dataclass(slots=True)
class Tally:
    seconds: list[float] = field(default_factory=list)
    commits: int = 0
    refusals: int = 0


class Site:
    def __init__(self, redis, spawn):
        self.redis, self.address, self.spawn, self.tally = redis, RedisAddress(redis.url), spawn, Tally()
        self.nodes = [Node(self, f"{number:010x}") for number in range(NODES)]
        self._records, self._stamps = records_of_a_game(5), stamps(rng)
        self._tables, self._ready = {}, deque()
        self.unreceived = 0

    async def grow(self, rooms):
        while missing := min(rooms - len(self._tables), MOST_JOBS):
            first = [Stored(next(self._stamps), self._records[0], DAY_MS) for _ in range(missing)]
            writes = [Write(new_code(rng, lambda code: False), None, stored) for stored in first]
            committed = await self.nodes[0].store.commit("", writes)
            for write, refusal in zip(writes, committed.outcomes, strict=True):
                if refusal is None:
                    table = Table(write.code, rng.sample(self.nodes, 2), write.record.stamp, len(self._tables))
                    self._tables[table.code] = table
                    self._ready.append(table)

    async def play(self, seconds):
        """Writes fall due at random, and the rooms take turns. Gives the tally once all have been answered."""
        self.tally, rate = Tally(), len(self._tables) * WRITES_PER_ROOM_SECOND
        due, end = perf_counter(), perf_counter() + seconds
        while due < end or len(self._ready) < len(self._tables):
            await asyncio.sleep(0.001)
            until = min(perf_counter(), end)
            while due < until and self._ready:
                self._write(self._ready.popleft(), due)
                due += rng.expovariate(rate)
        return self.tally

    def _write(self, table, due):
        table.due, table.writes = due, table.writes + 1
        node, other = table.nodes[table.writes % 2], table.nodes[1 - table.writes % 2]
        stored = Stored(next(self._stamps), self._records[table.writes % len(self._records)], DAY_MS)
        node.waiting.append(Write(table.code, table.stamp, stored, notify=(other.name,)))

    def answered(self, write, refusal):
        table = self._tables[write.code]
        self._ready.append(table)
        if refusal is None:
            table.stamp = write.record.stamp
            self.tally.seconds.append(perf_counter() - table.due)
            self.unreceived += 1
        else:
            self.tally.refusals += 1

    async def all_received(self):
        async with asyncio.timeout(5):
            while self.unreceived:
                await asyncio.sleep(0.02)

    async def cpu_seconds(self):
        """`rewrites` are Redis's children, which compact its file. `others` is all else that had the two cores."""
        info = await self.redis.call("INFO", "cpu")
        used = {
            "redis": info["used_cpu_user"] + info["used_cpu_sys"],
            "rewrites": info["used_cpu_user_children"] + info["used_cpu_sys_children"],
            "driver": process_time(),
        }
        return used | {"others": sum(map(busy_seconds, (REDIS_CORE, DRIVER_CORE))) - sum(used.values())}


def busy_seconds(core):
    """Counted from an arbitrary start."""
    row = next(line.split() for line in Path("/proc/stat").read_text().splitlines() if line.startswith(f"cpu{core} "))
    return perf_counter() - (int(row[4]) + int(row[5])) / os.sysconf("SC_CLK_TCK")


def limit_of(p99_ms, refusals, cpu):
    """What kept a step from passing, or None if it passed."""
    # A driver that is flat out sends larger commits than nodes would, so then even a quick step proves nothing.
    if cpu["driver"] >= BUSY:
        return "the driver"
    if p99_ms < P99_UNDER_MS and not refusals:
        return None
    return "other work on the machine" if cpu["others"] >= DISTURBED else "Redis"


async def measure(site, players, seconds):
    await site.grow(players // 2)
    await site.play(SETTLE_SECONDS)
    before, started = await site.cpu_seconds(), perf_counter()
    tally = await site.play(seconds)
    after, elapsed = await site.cpu_seconds(), perf_counter() - started
    await site.all_received()
    cpu = {name: round((after[name] - before[name]) / elapsed, 3) for name in after}
    ms = sorted(round(each * 1000, 2) for each in tally.seconds)
    p50, p99 = ms[len(ms) // 2], ms[len(ms) * 99 // 100]
    step = {
        "players": players,
        "writesPerSecond": round(len(ms) / elapsed),
        "writesPerCommit": round((len(ms) + tally.refusals) / tally.commits, 2),
        "p50Ms": p50,
        "p99Ms": p99,
        "refusals": tally.refusals,
        "cpu": cpu,
        "limit": limit_of(p99, tally.refusals, cpu),
    }
    print(json.dumps(step), file=sys.stderr)
    return step


async def ramp(site, options):
    steps, held, limit = [], 0, "--most"
    for node in site.nodes:
        await node.start()
    for players in range(options.first, options.most + 1, options.step):
        for _ in range(2):
            steps.append(await measure(site, players, options.seconds))
            if not steps[-1]["limit"]:
                break
        else:
            limit = steps[-1]["limit"]
            break
        held = players
    return {"players": held, "limit": limit, "appendfsync": options.appendfsync, "steps": steps}


async def main(options):
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        try:
            os.sched_setaffinity(0, {REDIS_CORE})
            # Redis flushes and compacts its file in the background, which on a real machine takes another core.
            elsewhere = ("--bio_cpulist", str(DRIVER_CORE), "--aof_rewrite_cpulist", str(DRIVER_CORE))
            redis = await lab.redis("--appendfsync", options.appendfsync, *elsewhere)
            os.sched_setaffinity(0, {DRIVER_CORE})
            site = Site(redis, asyncio.create_task)
            print(json.dumps(await ramp(site, options), indent=2))
        finally:
            await lab.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--first", type=int, default=20_000, help="the players in the first step")
    parser.add_argument("--step", type=int, default=30_000, help="the players that each step adds")
    parser.add_argument("--most", type=int, default=260_000, help="the players at which to stop")
    parser.add_argument("--seconds", type=float, default=6, help="how long each step is measured for")
    parser.add_argument("--appendfsync", choices=["everysec", "always"], default="always", help="Redis's setting")
    # A collection would be a pause of the driver, and Redis would be blamed.
    gc.disable()
    uvloop.run(main(parser.parse_args()))
