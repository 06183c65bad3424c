"""Asks every Sentinel, again and again, where the master is. An old master goes on taking writes, and never says so."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from redis.asyncio.connection import Connection
from redis.exceptions import ResponseError

from noughts.batcher import Spawn
from noughts.store.redis_address import RedisAddress
from noughts.store.redis_pipeline import FAULTS

_ASK_EVERY = 0.25
_ANSWER_WITHIN = 3.0
# A Sentinel that has not answered for this long no longer has a say.
_OPINION_LASTS = 10.0


class _Opinion(NamedTuple):
    epoch: int
    """Rises with each failover. Sentinels that have not heard of the latest have a lower one."""
    heard_at: float
    master: tuple[str, int]


class Sentinels:
    def __init__(self, address: RedisAddress, spawn: Spawn, on_new_master: Callable[[tuple[str, int]], None]) -> None:
        self._address, self._on_new_master = address, on_new_master
        self._opinions: dict[Connection, _Opinion] = {}
        self._faults: dict[Connection, Exception] = {}
        self._master: tuple[str, int] | None = None
        self._answered = asyncio.Event()
        self._closed = False
        self._connections = address.sentinel_connections()
        for connection in self._connections:
            spawn(self._watch(connection))

    async def master(self) -> tuple[str, int]:
        """The last one named. If no Sentinel has ever named one, raises the fault of the last that was asked."""
        await self._answered.wait()
        if self._master is None:
            raise list(self._faults.values())[-1]
        return self._master

    def close(self) -> None:
        self._closed = True

    async def _watch(self, connection: Connection) -> None:
        try:
            while not self._closed:
                try:
                    async with asyncio.timeout(_ANSWER_WITHIN):
                        self._note(connection, await self._ask(connection))
                except FAULTS as fault:
                    await connection.disconnect(nowait=True)
                    self._faults[connection] = fault
                if self._master or len(self._faults) == len(self._connections):
                    self._answered.set()
                await asyncio.sleep(_ASK_EVERY)
        finally:
            await connection.disconnect(nowait=True)

    async def _ask(self, connection: Connection) -> _Opinion:
        # Only the second question names the new master from the moment of its promotion.
        questions = [("SENTINEL", each, self._address.service) for each in ("MASTER", "GET-MASTER-ADDR-BY-NAME")]
        await connection.send_packed_command(connection.pack_commands(questions), check_health=False)
        facts, master = await connection.read_response(), await connection.read_response()
        if not master:
            raise ResponseError("Sentinel knows no master of that name")
        epoch = int(facts[facts.index(b"config-epoch") + 1])
        return _Opinion(epoch, asyncio.get_running_loop().time(), (master[0].decode(), int(master[1])))

    def _note(self, connection: Connection, opinion: _Opinion) -> None:
        self._opinions[connection] = opinion
        recent = [each for each in self._opinions.values() if each.heard_at > opinion.heard_at - _OPINION_LASTS]
        # Among equals the present master stays, so that Sentinels which disagree cannot make the node flap.
        best = max(recent, key=lambda each: (each.epoch, each.master == self._master))
        before, self._master = self._master, best.master
        if before not in (None, best.master):
            self._on_new_master(best.master)
