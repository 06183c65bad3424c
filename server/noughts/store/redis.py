"""The shared store. A node holds two connections: one for commands, one for other nodes' updates.

Each node has one channel, and a write names the nodes to notify. So nothing is subscribed to per room,
and a node never pays to receive its own writes. A fault on either connection closes both.

Both lead to one master, also on a cluster: all the keys are then in one slot, and the node follows that slot's master.
"""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any, get_args

import msgspec
from redis import exceptions

from noughts.batcher import Batcher, Spawn, together
from noughts.store.base import (
    LEASE_MS,
    MAX_TICK_MS,
    NODE_LIFE_MS,
    NODE_MEMORY_MS,
    OLDEST_FIRST,
    RESULT,
    RESULTS_KEPT_FOR_MS,
    STAMP_LENGTH,
    Beat,
    Check,
    Committed,
    Conflict,
    Index,
    OnUpdate,
    Outcome,
    Renewal,
    ServiceTime,
    Stored,
    StoreDown,
    StoreMisconfigured,
    StoreSlow,
    Verified,
    Write,
)
from noughts.store.redis_address import Endpoint, RedisAddress
from noughts.store.redis_faults import FAULTS, explain, risk_of_loss
from noughts.store.redis_master import HASH_TAG, MasterWatch, ask_cluster, ask_sentinel
from noughts.store.redis_pipeline import Command, Pipeline
from noughts.store.replicas import REPLICATE_WITHIN, Replicas

_CONNECT_WITHIN = 3.0
_READS_AT_ONCE = 4

_CHANNELS = "noughts:node:"
_BROADCAST, _NEW_RESULT = b"* ", b"+"
# A replica reports each second, so one that has not for three is silent.
_ONLINE_REPLICA = re.compile(rb"^slave\d+:.*state=online,.*lag=[0-2]\b", re.MULTILINE)


class Keys:
    def __init__(self, is_cluster: bool) -> None:
        prefix = f"noughts:{HASH_TAG}:" if is_cluster else "noughts:"
        self.records = f"{prefix}room:"
        self.indexes = {index: f"{prefix}shelf:{index}" for index in get_args(Index)}
        self.time, self.living, self.probe = f"{prefix}time", f"{prefix}nodes", f"{prefix}probe"
        self.results = f"{prefix}results"
        self.replicas = f"{prefix}replicas"
        """The key that holds a number of replicas, and the master whose they are."""
        self.absent = [f"{prefix}absent"] if is_cluster else []
        """A key that is never written. A master that is giving the slot away refuses a command that names it.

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


# A script with its keys and its arguments.
_Call = tuple[_Script, list[str], list[str | bytes | int]]


class RedisStore:
    # So that a move does not wait for the round trips of the commits before it.
    commits_at_once = 8

    def __init__(
        self, address: RedisAddress, spawn: Spawn, replicas: int | None = 0, allows_data_loss: bool = False
    ) -> None:
        """`replicas` is the fewest to wait for. With None, as for a backup, none is ever waited for."""
        self._address, self._spawn, self._allows_data_loss = address, spawn, allows_data_loss
        self._replicas = Replicas(replicas or 0, lambda: self._watch is None or self._watch.is_confirmed())
        self._counts_replicas, self._kept_replicas, self._master_name = replicas is not None, b"", b""
        self._census: Command = ("INFO", "replication")
        self.fault: str | None = "not connected"
        self.on_broadcast: Callable[[bytes], None] = lambda message: None
        self.on_result: Callable[[], None] = lambda: None
        # Redis's channels are shared by all of its databases.
        self._everyone = f"noughts:everyone:{address.database}"
        self._commands: Pipeline
        self._updates: Pipeline
        self._pipelines: list[Pipeline] = []
        self._keys, self._channels = Keys(address.is_cluster), _CHANNELS
        self._watch: MasterWatch | None = None
        self._connecting: asyncio.Timeout | None = None
        self._subscribed: str | None = None
        self._has_been_up = False
        self._reads = Batcher(self._read, spawn, StoreDown, _READS_AT_ONCE)

    async def connect(self, on_update: OnUpdate) -> None:
        await self._disconnect()
        self._on_update, self._subscribed = on_update, None
        try:
            async with asyncio.timeout(_CONNECT_WITHIN) as self._connecting:
                master = await self._find_master() if self._address.seeds else None
                opening = self._open(master), self._open(master, subscribes=True)
                opened = await asyncio.gather(*opening, return_exceptions=True)
                self._commands, self._updates = map(self._checked, opened)
        except (*FAULTS, StoreDown) as error:
            raise self._failed(error) from None
        finally:
            self._connecting = None
        self._checked(await self._updates.send(("SUBSCRIBE", self._everyone)))
        await self._count_replicas()
        if not (self._has_been_up or self._allows_data_loss) and (risk := await self._risk()):
            raise self._failed(StoreMisconfigured(f"{risk} To accept the loss instead, give --allow-data-loss"))
        # A Redis that takes connections may still take no writes. Service time must not move on until it does.
        if self._replicas.wanted or self._has_been_up:
            await self._confirm()
            await self._keep_replicas()
        self.fault, self._has_been_up = None, True
        self.on_result()

    async def _find_master(self) -> Endpoint:
        if self._watch is None:
            ask = ask_cluster if self._address.is_cluster else partial(ask_sentinel, self._address.service)
            self._watch = MasterWatch(self._address, ask, self._spawn, self._leave_master)
        master = await self._watch.master()
        # A cluster carries updates to all its servers, even a deposed master's, whose writes are lost.
        self._channels = f"{_CHANNELS}{master.id}:" if master.id else _CHANNELS
        self._master_name = (master.id or "{}:{}".format(*master.endpoint)).encode()
        return master.endpoint

    async def _open(self, master: Endpoint | None, subscribes: bool = False) -> Pipeline:
        connection = self._address.connection(master)
        await connection.connect()  # type: ignore[no-untyped-call]
        on_message = self._on_message if subscribes else None
        self._pipelines.append(Pipeline(connection, self._spawn, self._failed, on_message))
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

    async def _ask(self, *command: str | bytes | int) -> Any:
        return self._checked(await self._send(command))

    async def _confirm(self) -> None:
        """Waits until the replicas have all that Redis has done so far. WAIT needs a write of our own for that."""
        wanted, probe = self._replicas.wanted, self._commands.send(("SET", self._keys.probe, "", "PX", 1))
        waiting = self._commands.send(("WAIT", wanted, int(REPLICATE_WITHIN * 1000))) if wanted else None
        self._checked(await probe)
        if waiting is None:
            return
        if isinstance(await waiting, exceptions.ResponseError) and self._allows_data_loss and not self._replicas.floor:
            self._counts_replicas, self._replicas.known = False, 0
            return
        try:
            self._replicas.check(self._checked(await waiting), wanted)
        except StoreSlow as fault:
            raise self._failed(fault) from None

    async def _count_replicas(self) -> None:
        if not self._counts_replicas:
            return
        counting, getting = self._commands.send(self._census), self._commands.send(("GET", self._keys.replicas))
        self._kept_replicas = self._checked(await getting) or b""
        if isinstance(census := await counting, exceptions.ResponseError):
            # Redis hides its INFO. This counts only those that are fully in step, so it sees a replica less often.
            self._census, census = ("WAIT", 0, 0), 0
        online = len(_ONLINE_REPLICA.findall(census)) if isinstance(census, bytes) else census
        number, _, master = self._kept_replicas.partition(b" ")
        self._replicas.count(int(number) if number.isdigit() and master == self._master_name else 0, online)
        await self._keep_replicas()

    async def _keep_replicas(self) -> None:
        kept = b"%d %b" % (self._replicas.known, self._master_name)
        if kept != self._kept_replicas and (self._kept_replicas or self._replicas.known):
            self._kept_replicas = kept
            self._checked(await self._commands.send(("SET", self._keys.replicas, kept)))

    async def _run(self, *calls: _Call, by_source: bool = False) -> list[Any]:
        """Runs scripts. They are sent together, so Redis syncs once for them all."""
        absent, sent, answers = self._keys.absent, [], []
        for script, keys, args in calls:
            command = ("EVAL", script.source) if by_source else ("EVALSHA", script.sha)
            sent.append(self._send((*command, len(keys) + len(absent), *keys, *absent, *args)))
        if self._replicas.wanted:
            await self._confirm()
        for call, answering in zip(calls, sent, strict=True):
            if isinstance(answer := await answering, exceptions.NoScriptError) and not by_source:
                [answer] = await self._run(call, by_source=True)
            answers.append(self._checked(answer))
        return answers

    def _on_message(self, message: bytes) -> None:
        if message.startswith(_BROADCAST):
            self.on_broadcast(message.removeprefix(_BROADCAST))
            return
        if message == _NEW_RESULT:
            self.on_result()
            return
        try:
            name, ttl, record = message.split(b" ", 2)
            code, stored = name.decode(), _stored(record, int(ttl)) if record else None
        except ValueError:
            # Not from a node: anyone can publish on a channel.
            return
        if self._replicas.wanted:
            self._spawn(self._update_once_replicated(code))
        else:
            self._on_update(code, stored)

    async def _update_once_replicated(self, code: str) -> None:
        """An update is published before any replica has the write. A read waits for them."""
        with suppress(StoreDown):
            self._on_update(code, await self.read(code))

    async def warnings(self) -> dict[str, str]:
        risk = "" if self.fault else await self._risk()
        return {"store_unsafe": f"This Redis is unsafe: {risk}"} if risk else {}

    async def _risk(self) -> str:
        """Why this Redis would forget games, or else empty. A setting that it hides is taken on trust."""
        settings = {}
        if not isinstance(info := await self._commands.send(("INFO",)), exceptions.ResponseError):
            settings = dict(line.partition(":")[::2] for line in self._checked(info).decode(errors="replace").split())
        # With a replica, a write that the master has not synced is on another machine too.
        has_replicas = self._address.seeds or self._replicas.wanted
        for name in () if has_replicas else ("appendfsync", "no-appendfsync-on-rewrite"):
            if isinstance(found := await self._commands.send(("CONFIG", "GET", name)), list) and found:
                settings[name] = found[1].decode()
        return risk_of_loss(settings, self._address)

    async def commit(self, node: str, changes: Sequence[Write | Check], renewal: Renewal | None = None) -> Committed:
        if self.fault:
            raise StoreDown(self.fault)
        if renewal is None:
            [answers] = await self._run(self._commit_call(node, changes))
            return Committed(_outcomes(answers), None)
        # A heartbeat is not over until the other connection has answered too, so a node that can receive no updates
        # loses its lease.
        subscribing = self._subscribe(renewal.node)
        calls = [self._commit_call(node, changes)] if changes else []
        running = self._run(self._beat_call(renewal), *calls)
        results: list[Any] = await together((self._count_replicas(), running))
        (now, date, living, remembered), *answers = results[1]
        self._checked(await subscribing)
        beat = Beat(now, date, frozenset(_times(living)), _times(remembered + living))
        return Committed(_outcomes(answers[0]) if changes else [], beat)

    def _commit_call(self, node: str, changes: Sequence[Write | Check]) -> _Call:
        keys, records = [*self._keys.indexes.values(), self._keys.results, self._keys.time], []
        jobs: list[tuple[object, ...]] = []
        for each in changes:
            keys.append(self._keys.record(each.code))
            if isinstance(each, Check):
                jobs.append((each.expected or "",))
                records.append(b"")
            else:
                record, indexes = each.record, (each.index or "", each.old_index or "")
                ttl, expected = str(record.ttl if record else 0), each.expected or ""
                jobs.append((expected, each.code, ttl, *indexes, each.notify, each.keeps_expiry, each.results))
                records.append(record.stamp.encode() + record.data if record else b"")
        for_results = self._keys.records, self._everyone, RESULTS_KEPT_FOR_MS
        return _COMMIT, keys, [self._channels, node, LEASE_MS, msgspec.json.encode(jobs), *for_results, *records]

    def _beat_call(self, renewal: Renewal) -> _Call:
        keys = [*self._keys.indexes.values(), self._keys.results, self._keys.time, self._keys.living]
        limits = (MAX_TICK_MS, LEASE_MS, NODE_LIFE_MS, NODE_MEMORY_MS)
        return _BEAT, keys, [renewal.node or "", int(renewal.is_new), renewal.at_least, *limits]

    def read(self, code: str) -> Awaitable[Stored | None]:
        return self._reads.submit(code)

    async def _read(self, codes: list[str]) -> list[Stored | None]:
        """A read is a check for no record, whose conflict gives the record that is there."""
        committed = await self.commit("", [Check(code, None) for code in codes])
        return [each.current if isinstance(each, Conflict) else None for each in committed.outcomes or ()]

    async def listed(self, index: Index, limit: int) -> list[str]:
        order = "ZRANGE" if index in OLDEST_FIRST else "ZREVRANGE"
        codes = await self._ask(order, self._keys.indexes[index], 0, limit - 1)
        return [code.decode(errors="replace") for code in codes]

    async def unlist(self, index: Index, code: str) -> None:
        await self._ask("ZREM", self._keys.indexes[index], code)

    async def scan(self, cursor: int, count: int) -> tuple[int, dict[str, Stored]]:
        following, keys = await self._ask("SCAN", cursor, "MATCH", self._keys.record("*"), "COUNT", count)
        codes = list({self._keys.code(key.decode(errors="replace")): None for key in keys})
        # SCAN names no key, so a master that has given some away answers it without them. It refuses the read.
        records = zip(codes, await self._read(codes), strict=True)
        return int(following), {code: stored for code, stored in records if stored}

    async def results(self, after: int, count: int) -> tuple[int, dict[int, Stored]]:
        listed = await self._ask("ZRANGEBYSCORE", self._keys.results, f"({after}", "+inf", "LIMIT", 0, count)
        codes = [code.decode() for code in listed]
        numbers = [int(code.removeprefix(RESULT)) for code in codes]
        records = zip(numbers, await self._read(codes) if codes else (), strict=True)
        return max(numbers, default=after), {number: stored for number, stored in records if stored}

    async def service_time(self) -> ServiceTime:
        times = _times(await self._ask("HGETALL", self._keys.time))
        beats = {name.removeprefix("beat:"): time for name, time in times.items() if name.startswith("beat:")}
        return ServiceTime(times.get("now", 0), beats)

    async def set_service_time(self, time: ServiceTime) -> None:
        fields = [each for name, last in time.last_beats.items() for each in (f"beat:{name}", last)]
        await self._ask("DEL", self._keys.time, self._keys.living)
        await self._ask("HSET", self._keys.time, "now", time.now, *fields)

    async def broadcast(self, message: bytes) -> int:
        return int(await self._ask("PUBLISH", self._everyone, _BROADCAST + message))

    def _subscribe(self, node: str | None) -> asyncio.Future[Any]:
        old, self._subscribed = self._subscribed, node
        if old and old != node:
            self._updates.send(("UNSUBSCRIBE", self._channels + old))
        return self._updates.send(("SUBSCRIBE", self._channels + node) if node and old != node else ("PING",))

    async def ping(self) -> None:
        # A cluster's server answers PING whether or not it has the slot.
        await self._ask("EXISTS" if self._keys.absent else "PING", *self._keys.absent)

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


def _outcomes(answers: Any) -> list[Outcome] | None:
    return None if answers == 0 else [None if each == 1 else _unwritten(*each) for each in answers]


def _unwritten(is_verified: int, number: int, record: bytes | None = None) -> Outcome:
    if is_verified:
        return Verified(number)
    return Conflict(None, number) if record is None else Conflict(_stored(record, number))


def _times(pairs: list[bytes]) -> dict[str, int]:
    return {name.decode(): int(float(time)) for name, time in zip(pairs[::2], pairs[1::2], strict=True)}
