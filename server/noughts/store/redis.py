"""The shared store. A node holds two connections: one for commands, one on which it hears other nodes.

Each node has one channel, and a write names the nodes to tell. So nothing is subscribed to per room,
and a node never pays to hear its own writes. A fault on either connection closes both.
"""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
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
from noughts.store.redis_address import RedisAddress
from noughts.store.redis_pipeline import FAULTS, Command, Pipeline
from noughts.store.redis_sentinel import Sentinels

_CONNECT_WITHIN = 3.0
_REPLICATE_WITHIN_MS = 1500
# So that a move does not wait for the round trip of the batch before it.
_BATCHES_AT_ONCE = 4

_INDEXES = {index: f"noughts:shelf:{index}" for index in get_args(Index)}
_TIME, _LIVING, _CHANNEL = "noughts:time", "noughts:nodes", "noughts:node:"
_BROADCAST = b"* "
# A write that leaves nothing behind.
_PROBE = ("SET", "noughts:probe", "", "PX", 1)
_REPLICA = re.compile(r"slave\d+:")
_CLUSTER = (exceptions.ClusterCrossSlotError, exceptions.ClusterDownError, exceptions.AskError)


def room_key(code: str) -> str:
    return f"noughts:room:{{{code}}}"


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
        self._sentinels: Sentinels | None = None
        self._connecting: asyncio.Timeout | None = None
        self._subscribed: str | None = None
        self._has_been_up = False
        self._batcher = Batcher(self._commit, spawn, StoreDown, _BATCHES_AT_ONCE)

    async def connect(self, hear: Hear) -> None:
        await self._disconnect()
        self._hear, self._subscribed = hear, None
        if self._address.service and self._sentinels is None:
            self._sentinels = Sentinels(self._address, self._spawn, self._follow)
        try:
            async with asyncio.timeout(_CONNECT_WITHIN) as self._connecting:
                master = await self._sentinels.master() if self._sentinels else None
                opening = self._open(master), self._open(master, news=True)
                self._commands, self._news = map(self._checked, await asyncio.gather(*opening, return_exceptions=True))
        except FAULTS as error:
            raise self._failed(error) from None
        finally:
            self._connecting = None
        self._checked(await self._news.send(("SUBSCRIBE", self._everyone)))
        # A Redis that takes connections may still take no writes. Service time must not move on until it does.
        if self._replicas or self._has_been_up:
            await self._confirm()
        self.fault, self._has_been_up = None, True

    async def _open(self, master: tuple[str, int] | None, news: bool = False) -> Pipeline:
        connection = self._address.connection(master)
        await connection.connect()  # type: ignore[no-untyped-call]
        self._pipelines.append(Pipeline(connection, self._spawn, self._failed, self._on_news if news else None))
        return self._pipelines[-1]

    def _follow(self, master: tuple[str, int]) -> None:
        if self._connecting and not self._connecting.expired():
            self._connecting.reschedule(0)
        self._failed(StoreSlow(f"Sentinel has named a new master, {master[0]}:{master[1]}"))

    def _failed(self, error: Exception) -> StoreDown:
        if isinstance(error, StoreDown):
            down = error
        elif isinstance(error, _CLUSTER):
            down = StoreDown("it is a Redis Cluster, which noughts does not support")
        elif isinstance(error, TimeoutError | exceptions.TimeoutError | exceptions.BusyLoadingError):
            down = StoreSlow(str(error).rstrip(".") or "no answer in time")
        else:
            down = StoreDown(self._address.scrub(str(error)).rstrip("."))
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
        probe = self._commands.send(_PROBE)
        waiting = self._commands.send(("WAIT", self._replicas, _REPLICATE_WITHIN_MS)) if self._replicas else None
        self._checked(await probe)
        if waiting and (count := self._checked(await waiting)) < self._replicas:
            raise self._failed(StoreSlow(f"only {count} of the {self._replicas} replicas asked for are in step"))

    async def _run(self, script: _Script, keys: list[str], *args: str | bytes | int) -> Any:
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
        keys, jobs, records = [*_INDEXES.values(), _TIME], list[tuple[object, ...]](), []
        for job in batch:
            if isinstance(job, str):
                keys.append(room_key(job))
                jobs.append((job,))
                records.append(b"")
            else:
                record = job.record
                keys.append(room_key(job.code))
                ttl = str(record.ttl if record else 0)
                jobs.append((job.code, job.by, job.expected or "", ttl, job.index or "", job.old_index or "", job.tell))
                records.append(record.stamp.encode() + record.data if record else b"")
        answers = await self._run(_COMMIT, keys, _CHANNEL, LEASE_MS, msgspec.json.encode(jobs), *records)
        return [None if answer == 1 else _unmade(answer) for answer in answers]

    async def listed(self, index: Index, limit: int) -> list[str]:
        order = "ZRANGE" if index == "seek" else "ZREVRANGE"
        codes = self._checked(await self._send((order, _INDEXES[index], 0, limit - 1)))
        return [code.decode(errors="replace") for code in codes]

    async def unlist(self, index: Index, code: str) -> None:
        self._checked(await self._send(("ZREM", _INDEXES[index], code)))

    async def scan(self, cursor: int, count: int) -> tuple[int, list[str]]:
        before, after = room_key("*").encode().split(b"*")
        answer = self._checked(await self._send(("SCAN", cursor, "MATCH", room_key("*"), "COUNT", count)))
        return int(answer[0]), [
            key.removeprefix(before).removesuffix(after).decode(errors="replace") for key in answer[1]
        ]

    async def broadcast(self, message: bytes) -> int:
        return int(self._checked(await self._send(("PUBLISH", self._everyone, _BROADCAST + message))))

    async def beat(self, node: str | None, *, new: bool = False, at_least: int = 0) -> Beat:
        if self.fault:
            raise StoreDown(self.fault)
        # A beat is not over until the other connection has answered too, so a node that hears no news loses its lease.
        hearing = self._subscribe(node)
        limits = (MAX_TICK_MS, LEASE_MS, NODE_LIFE_MS, NODE_MEMORY_MS)
        keys = [*_INDEXES.values(), _TIME, _LIVING]
        now, date, living, remembered = await self._run(_BEAT, keys, node or "", int(new), at_least, *limits)
        self._checked(await hearing)
        return Beat(now, date, frozenset(_times(living)), _times(remembered + living))

    def _subscribe(self, node: str | None) -> asyncio.Future[Any]:
        old, self._subscribed = self._subscribed, node
        if old and old != node:
            self._news.send(("UNSUBSCRIBE", _CHANNEL + old))
        return self._news.send(("SUBSCRIBE", _CHANNEL + node) if node and old != node else ("PING",))

    async def ping(self) -> None:
        self._checked(await self._send(("PING",)))

    async def retire(self, node: str) -> None:
        for answering in (self._send(("ZREM", _LIVING, node)), self._send(("HDEL", _TIME, f"beat:{node}"))):
            self._checked(await answering)

    async def close(self) -> None:
        if self._sentinels:
            self._sentinels.close()
            self._sentinels = None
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
