"""The shared store. A node holds two connections: one for commands, one on which it hears other nodes.

Each node has one channel, and a write names the nodes to tell. So nothing is subscribed to per room,
and a node never pays to hear its own writes. A fault on either connection closes both.
"""

import asyncio
import hashlib
from importlib.resources import files
from typing import Any

import msgspec
from redis.asyncio.connection import Connection
from redis.exceptions import NoScriptError, RedisError, ResponseError

from noughts.store.base import (
    MAX_TICK_MS,
    NODE_LIFE_MS,
    STAMP_LENGTH,
    Beat,
    Conflict,
    Hear,
    Shelf,
    Stored,
    StoreDown,
    Write,
)
from noughts.store.batcher import Batcher
from noughts.store.redis_address import RedisAddress

ANSWER_WITHIN = 2.0
CONNECT_WITHIN = 1.2

_SHELVES = {shelf: f"noughts:shelf:{shelf}" for shelf in ("open", "busy", "seek")}
_CHANNEL = "noughts:node:"
_FAULTS = (RedisError, OSError)


def room_key(code: str) -> str:
    return f"noughts:room:{{{code}}}"


class _Script:
    def __init__(self, name: str) -> None:
        self.source = files(__package__).joinpath(name).read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


_COMMIT, _BEAT = _Script("commit.lua"), _Script("beat.lua")


class RedisStore:
    def __init__(self, address: RedisAddress) -> None:
        self._address = address
        self._node = ""
        self._links: list[Connection] = []
        self._listener: asyncio.Task[None] | None = None
        self._fault: str | None = "not connected"
        self._turn = asyncio.Lock()
        self._batcher = Batcher(self._commit)
        self._unheard_since: float | None = None

    @property
    def up(self) -> bool:
        return self._fault is None

    async def connect(self, node: str, hear: Hear) -> None:
        await self.close()
        self._node = node
        try:
            async with asyncio.timeout(CONNECT_WITHIN):
                commands, news = self._links = await self._address.connections(2)
                await commands.connect()  # type: ignore[no-untyped-call]
                await news.send_command("SUBSCRIBE", _CHANNEL + node)
                await news.read_response()
        except _FAULTS as error:
            raise self._failed(error) from None
        self._fault = self._unheard_since = None
        self._listener = asyncio.create_task(self._listen(news, hear))

    def _failed(self, error: Exception) -> StoreDown:
        self._fault = self._address.scrub(str(error)).rstrip(".") or "no answer in time"
        return StoreDown(self._fault)

    async def _listen(self, news: Connection, hear: Hear) -> None:
        try:
            while True:
                _, _, message = await news.read_response()
                self._unheard_since = None
                if message:
                    code, ttl, record = message.split(b" ", 2)
                    hear(code.decode(), _stored(record, int(ttl)) if record else None)
        except (*_FAULTS, ValueError) as error:
            self._failed(error)

    async def _call(self, *command: str | bytes | int) -> Any:
        async with self._turn:
            if self._fault:
                raise StoreDown(self._fault)
            try:
                async with asyncio.timeout(ANSWER_WITHIN):
                    await self._links[0].send_command(*command, check_health=False)
                    return await self._links[0].read_response()
            except NoScriptError:
                raise
            except _FAULTS as error:
                raise self._failed(error) from None
            except asyncio.CancelledError:
                # The reply is still on its way, and must not be taken for the next caller's.
                self._fault = "a command was interrupted"
                raise

    async def _run(self, script: _Script, keys: list[str], *args: str | bytes | int) -> Any:
        try:
            return await self._call("EVALSHA", script.sha, len(keys), *keys, *args)
        except NoScriptError:
            return await self._call("EVAL", script.source, len(keys), *keys, *args)

    async def warnings(self) -> list[str]:
        async with self._turn:
            try:
                async with asyncio.timeout(ANSWER_WITHIN):
                    await self._links[0].send_command("INFO")
                    info = (await self._links[0].read_response()).decode().split()
            except ResponseError:
                return ["Redis does not allow INFO, so its persistence and eviction settings were not checked."]
            except _FAULTS as error:
                raise self._failed(error) from None
        found = []
        if "aof_enabled:1" not in info:
            found.append("Redis has no append-only persistence, so its crash loses moves. Set appendonly yes.")
        if "maxmemory_policy:noeviction" not in info:
            found.append("Redis may evict live rooms when it is full. Set maxmemory-policy noeviction.")
        return found

    async def read(self, code: str) -> Stored | None:
        conflict = await self._batcher.submit(code)
        return conflict.current if conflict else None

    async def write(self, write: Write) -> Conflict | None:
        return await self._batcher.submit(write)

    async def _commit(self, batch: list[Write | str]) -> list[Conflict | None]:
        keys, jobs, records = list(_SHELVES.values()), list[tuple[object, ...]](), []
        for job in batch:
            if isinstance(job, str):
                keys.append(room_key(job))
                jobs.append((job,))
                records.append(b"")
            else:
                record = job.record
                keys.append(room_key(job.code))
                ttl = record.ttl if record else 0
                jobs.append((job.code, job.over or "", ttl, job.shelf or "", job.old_shelf or "", job.tell))
                records.append(record.stamp.encode() + record.data if record else b"")
        answers = await self._run(_COMMIT, keys, _CHANNEL, msgspec.json.encode(jobs), *records)
        return [None if answer == 1 else Conflict(_stored(*answer) if answer else None) for answer in answers]

    async def shelved(self, shelf: Shelf, limit: int) -> list[str]:
        codes = await self._call("ZRANGE" if shelf == "seek" else "ZREVRANGE", _SHELVES[shelf], 0, limit - 1)
        return [code.decode(errors="replace") for code in codes]

    async def unshelve(self, shelf: Shelf, code: str) -> None:
        await self._call("ZREM", _SHELVES[shelf], code)

    async def beat(self) -> Beat:
        clock = asyncio.get_running_loop().time()
        if self._unheard_since is None:
            self._unheard_since = clock
        elif clock - self._unheard_since > ANSWER_WITHIN:
            raise self._failed(TimeoutError("the subscription has gone silent"))
        keys = [*_SHELVES.values(), "noughts:time", "noughts:nodes"]
        now, returned, nodes = await self._run(
            _BEAT, keys, self._node, _CHANNEL + self._node, MAX_TICK_MS, NODE_LIFE_MS
        )
        return Beat(now, frozenset(node.decode() for node in nodes), bool(returned))

    async def close(self) -> None:
        self._fault = self._fault or "closed"
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])
        async with self._turn:
            while self._links:
                await self._links.pop().disconnect(nowait=True)


def _stored(record: bytes, ttl: int) -> Stored:
    return Stored(record[:STAMP_LENGTH].decode(errors="replace"), record[STAMP_LENGTH:], ttl)
