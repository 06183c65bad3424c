"""The shared store. A node holds two connections: one for commands, one on which it hears other nodes.

Each node has one channel, and a write names the nodes to tell. So nothing is subscribed to per room,
and a node never pays to hear its own writes. A fault on either connection closes both.

Both lead to one master, also on a cluster: all the keys are then in one slot, and the node follows that slot's master.
"""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any, get_args

import msgspec
from redis import exceptions

from noughts.batcher import Batcher, Spawn
from noughts.store.base import (
    LEASE_MS,
    MAX_TICK_MS,
    NODE_LIFE_MS,
    NODE_MEMORY_MS,
    STAMP_LENGTH,
    Beat,
    Conflict,
    Fenced,
    Hear,
    Index,
    Stored,
    StoreDown,
    StoreSlow,
    Write,
)
from noughts.store.redis_address import Endpoint, RedisAddress
from noughts.store.redis_cluster import HASH_TAG, ask_cluster
from noughts.store.redis_faults import FAULTS, explain
from noughts.store.redis_master import MasterWatch
from noughts.store.redis_pipeline import Command, Pipeline
from noughts.store.redis_sentinel import ask_sentinel

_CONNECT_WITHIN = 3.0
_REPLICATE_WITHIN_MS = 1500
# So that a move does not wait for the round trip of the batch before it.
_BATCHES_AT_ONCE = 4

_CHANNELS = "noughts:node:"
_BROADCAST = b"* "
_REPLICA = re.compile(r"slave\d+:")


class Keys:
    def __init__(self, is_cluster: bool) -> None:
        prefix = f"noughts:{HASH_TAG}:" if is_cluster else "noughts:"
        self.records = f"{prefix}room:"
        self.indexes = {index: f"{prefix}shelf:{index}" for index in get_args(Index)}
        self.time, self.living, self.probe = f"{prefix}time", f"{prefix}nodes", f"{prefix}probe"
        self.absent = [f"{prefix}absent"] if is_cluster else []
        """Never written. A master that is giving the slot away refuses a command that names a key which it lacks.

        So with this among its keys, a script runs on the whole site or not at all, and cannot be stopped halfway
        for touching a key that it has just deleted.
        """

    def record(self, code: str) -> str:
        return f"{self.records}{{{code}}}"

    def code(self, record: str) -> str:
        return record.removeprefix(self.records)[1:-1]


class _Script:
    def __init__(self, name: str) -> None:
        self.source = files(__package__).joinpath(name).read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


_COMMIT, _BEAT = _Script("commit.lua"), _Script("beat.lua")


class RedisStore:
    def __init__(self, address: RedisAddress, spawn: Spawn, replicas: int = 0) -> None:
        self._address, self._spawn, self._replicas = address, spawn, replicas
        self.fault: str | None = "not connected"
        self.on_broadcast: Callable[[bytes], None] = lambda message: None
        # Redis's channels are shared by all of its databases.
        self._everyone = f"noughts:everyone:{address.database}"
        self._commands: Pipeline
        self._news: Pipeline
        self._pipelines: list[Pipeline] = []
        self._keys, self._channels = Keys(address.is_cluster), _CHANNELS
        self._watch: MasterWatch | None = None
        self._connecting: asyncio.Timeout | None = None
        self._subscribed: str | None = None
        self._has_been_up = False
        self._batcher = Batcher(self._commit, spawn, StoreDown, _BATCHES_AT_ONCE)

    async def connect(self, hear: Hear) -> None:
        await self._disconnect()
        self._hear, self._subscribed = hear, None
        try:
            async with asyncio.timeout(_CONNECT_WITHIN) as self._connecting:
                master = await self._find_master() if self._address.seeds else None
                opening = self._open(master), self._open(master, news=True)
                self._commands, self._news = map(self._checked, await asyncio.gather(*opening, return_exceptions=True))
        except (*FAULTS, StoreDown) as error:
            raise self._failed(error) from None
        finally:
            self._connecting = None
        self._checked(await self._news.send(("SUBSCRIBE", self._everyone)))
        # A Redis that takes connections may still take no writes. Service time must not move on until it does.
        if self._replicas or self._has_been_up:
            await self._confirm()
        self.fault, self._has_been_up = None, True

    async def _find_master(self) -> Endpoint:
        if self._watch is None:
            ask = ask_cluster if self._address.is_cluster else partial(ask_sentinel, self._address.service)
            self._watch = MasterWatch(self._address, ask, self._spawn, self._leave_master)
        master = await self._watch.master()
        # A cluster carries news to all its servers, even a deposed master's, whose writes are lost.
        self._channels = f"{_CHANNELS}{master.id}:" if master.id else _CHANNELS
        return master.endpoint

    async def _open(self, master: Endpoint | None, news: bool = False) -> Pipeline:
        connection = self._address.connection(master)
        await connection.connect()  # type: ignore[no-untyped-call]
        self._pipelines.append(Pipeline(connection, self._spawn, self._failed, self._on_news if news else None))
        return self._pipelines[-1]

    def _leave_master(self, why: StoreSlow) -> None:
        if self._connecting and not self._connecting.expired():
            self._connecting.reschedule(0)
        self._failed(why)

    def _failed(self, error: Exception) -> StoreDown:
        down = explain(error, self._address, self._has_been_up)
        self.fault = self.fault or str(down)
        for pipeline in self._pipelines:
            pipeline.end(down)
        # Every caller raises its own, as one exception would gather all their tracebacks.
        return type(down)(str(down))

    def _checked(self, answer: Any) -> Any:
        if isinstance(answer, Exception):
            raise self._failed(answer)
        return answer

    def _send(self, command: Command) -> asyncio.Future[Any]:
        if self.fault:
            raise StoreDown(self.fault)
        return self._commands.send(command)

    async def _confirm(self) -> None:
        """Waits until the replicas have all that Redis has done so far. WAIT needs a write of our own for that."""
        probe = self._commands.send(("SET", self._keys.probe, "", "PX", 1))
        waiting = self._commands.send(("WAIT", self._replicas, _REPLICATE_WITHIN_MS)) if self._replicas else None
        self._checked(await probe)
        if waiting and (count := self._checked(await waiting)) < self._replicas:
            raise self._failed(StoreSlow(f"only {count} of the {self._replicas} replicas asked for are in step"))

    async def _run(self, script: _Script, keys: list[str], *args: str | bytes | int) -> Any:
        keys = keys + self._keys.absent
        for call in (("EVALSHA", script.sha), ("EVAL", script.source)):
            answering = self._send((*call, len(keys), *keys, *args))
            if self._replicas:
                await self._confirm()
            if not isinstance(answer := await answering, exceptions.NoScriptError):
                break
        return self._checked(answer)

    def _on_news(self, message: bytes) -> None:
        if message.startswith(_BROADCAST):
            self.on_broadcast(message.removeprefix(_BROADCAST))
            return
        try:
            name, ttl, record = message.split(b" ", 2)
            code, stored = name.decode(), _stored(record, int(ttl)) if record else None
        except ValueError:
            # Not from a node: anyone can publish on a channel.
            return
        if self._replicas:
            self._spawn(self._hear_once_replicated(code))
        else:
            self._hear(code, stored)

    async def _hear_once_replicated(self, code: str) -> None:
        """News is published before any replica has the write. A read waits for them."""
        with suppress(StoreDown):
            self._hear(code, await self.read(code))

    async def warnings(self) -> list[str]:
        answer = await self._send(("INFO",))
        if isinstance(answer, exceptions.ResponseError):
            return ["Redis does not allow INFO, so its persistence and eviction settings were not checked."]
        info, found = self._checked(answer).decode().split(), []
        if "aof_enabled:1" not in info:
            found.append("Redis has no append-only persistence, so its crash loses moves. Set appendonly yes.")
        if "maxmemory_policy:noeviction" not in info:
            found.append("Redis may evict live rooms when it is full. Set maxmemory-policy noeviction.")
        attached = sum(bool(_REPLICA.match(line)) for line in info)
        if 0 < self._replicas < attached:
            found.append(
                f"Redis has {attached} replicas, and any {self._replicas} of them can confirm a write, so a failover "
                f"can lose moves. Set --replicas {attached}."
            )
        return found

    async def read(self, code: str) -> Stored | None:
        answer = await self._batcher.submit(code)
        assert isinstance(answer, Conflict)
        return answer.current

    def write(self, write: Write) -> Awaitable[Conflict | Fenced | None]:
        return self._batcher.do(write)

    async def _commit(self, batch: list[Write | str]) -> list[Conflict | Fenced | None]:
        keys, records = [*self._keys.indexes.values(), self._keys.time], []
        jobs: list[tuple[object, ...]] = []
        for job in batch:
            if isinstance(job, str):
                keys.append(self._keys.record(job))
                jobs.append((job,))
                records.append(b"")
            else:
                record = job.record
                keys.append(self._keys.record(job.code))
                ttl = str(record.ttl if record else 0)
                jobs.append((job.code, job.by, job.expected or "", ttl, job.index or "", job.old_index or "", job.tell))
                records.append(record.stamp.encode() + record.data if record else b"")
        answers = await self._run(_COMMIT, keys, self._channels, LEASE_MS, msgspec.json.encode(jobs), *records)
        return [None if answer == 1 else _unmade(answer) for answer in answers]

    async def listed(self, index: Index, limit: int) -> list[str]:
        order = "ZRANGE" if index == "seek" else "ZREVRANGE"
        codes = self._checked(await self._send((order, self._keys.indexes[index], 0, limit - 1)))
        return [code.decode(errors="replace") for code in codes]

    async def unlist(self, index: Index, code: str) -> None:
        self._checked(await self._send(("ZREM", self._keys.indexes[index], code)))

    async def scan(self, cursor: int, count: int) -> tuple[int, list[str]]:
        scanning = self._send(("SCAN", cursor, "MATCH", self._keys.record("*"), "COUNT", count))
        # SCAN names no key, so a master that has given some away answers it without them.
        await self.ping()
        following, keys = self._checked(await scanning)
        return int(following), [self._keys.code(key.decode(errors="replace")) for key in keys]

    async def broadcast(self, message: bytes) -> int:
        return int(self._checked(await self._send(("PUBLISH", self._everyone, _BROADCAST + message))))

    async def beat(self, node: str | None, *, new: bool = False, at_least: int = 0) -> Beat:
        if self.fault:
            raise StoreDown(self.fault)
        # A beat is not over until the other connection has answered too, so a node that hears no news loses its lease.
        hearing = self._subscribe(node)
        limits = (MAX_TICK_MS, LEASE_MS, NODE_LIFE_MS, NODE_MEMORY_MS)
        keys = [*self._keys.indexes.values(), self._keys.time, self._keys.living]
        now, date, living, remembered = await self._run(_BEAT, keys, node or "", int(new), at_least, *limits)
        self._checked(await hearing)
        return Beat(now, date, frozenset(_times(living)), _times(remembered + living))

    def _subscribe(self, node: str | None) -> asyncio.Future[Any]:
        old, self._subscribed = self._subscribed, node
        if old and old != node:
            self._news.send(("UNSUBSCRIBE", self._channels + old))
        return self._news.send(("SUBSCRIBE", self._channels + node) if node and old != node else ("PING",))

    async def ping(self) -> None:
        # A cluster's server answers PING whether or not it has the slot.
        self._checked(await self._send(("EXISTS", *self._keys.absent) if self._keys.absent else ("PING",)))

    async def retire(self, node: str) -> None:
        commands = ("ZREM", self._keys.living, node), ("HDEL", self._keys.time, f"beat:{node}")
        for answering in [self._send(command) for command in commands]:
            self._checked(await answering)

    async def close(self) -> None:
        if self._watch:
            self._watch.close()
            self._watch = None
        await self._disconnect()

    async def _disconnect(self) -> None:
        self._failed(StoreDown("closed"))
        while self._pipelines:
            await self._pipelines.pop().closed.wait()


def _stored(record: bytes, ttl: int) -> Stored:
    return Stored(record[:STAMP_LENGTH].decode(errors="replace"), record[STAMP_LENGTH:], ttl)


def _unmade(answer: Any) -> Conflict | Fenced:
    return Fenced() if answer == 0 else Conflict(_stored(*answer) if answer else None)


def _times(pairs: list[bytes]) -> dict[str, int]:
    return {name.decode(): int(float(time)) for name, time in zip(pairs[::2], pairs[1::2], strict=True)}
