"""Asks every Sentinel, or every server of a cluster, again and again, where the master is.

An old master can go on taking writes, and never say so.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from math import inf
from typing import NamedTuple

from redis.asyncio.connection import Connection

from noughts.batcher import Spawn
from noughts.store.base import StoreDown, StoreSlow
from noughts.store.redis_address import Endpoint, RedisAddress
from noughts.store.redis_faults import FAULTS, MOVING

_ASK_EVERY = 0.25
_ANSWER_WITHIN = 3.0
# A server that has not answered for this long no longer has a say.
_OPINION_LASTS = 10.0
# An answer took `_ANSWER_WITHIN` at most, so one that is no older than this was asked for long after a replica went.
_CONFIRMS_FOR = 1.0
# `redis-cli --cluster fix` can turn a move around, and for an instant no server is importing. This outlasts that.
_MOVE_LINGERS = 1.0


class Master(NamedTuple):
    endpoint: Endpoint
    id: str = ""
    """What a cluster calls it."""


class Opinion(NamedTuple):
    epoch: int
    """Rises with each change of master. Servers that have not heard of the latest have a lower one."""
    master: Master | None
    """None if it knows of none, as when the master from which it was importing has been deposed."""
    members: Mapping[Endpoint, str] = {}
    """A cluster's servers, with their ids."""
    own_id: str = ""
    is_importing: bool = False
    """This server is taking over the site's keys, so the master may lack some."""
    is_doubtful: bool = False
    """It takes the master for dead, or is replacing it."""
    voters: Collection[Endpoint] = ()
    """Those of a cluster's servers that vote on a failover."""


class MasterWatch:
    def __init__(
        self,
        address: RedisAddress,
        ask: Callable[[Connection], Awaitable[Opinion]],
        spawn: Spawn,
        on_change: Callable[[StoreSlow], None],
    ) -> None:
        """`on_change` is called when the master must no longer be used."""
        self._address, self._ask, self._spawn, self._on_change = address, ask, spawn, on_change
        self._opinions: dict[Endpoint, tuple[float, Opinion]] = {}
        self._faults: dict[Endpoint, Exception] = {}
        self._watched: set[Endpoint] = set()
        self._master: Master | None = None
        self._members: Mapping[Endpoint, str] = {}
        self._voters: Collection[Endpoint] = address.seeds
        self._answered = asyncio.Event()
        self._is_moving = self._closed = False
        self._importing_at = -inf
        self._watch_all()

    async def master(self) -> Master:
        """The last one named. If no server has ever answered, raises the fault of the last that was asked."""
        await self._answered.wait()
        if self._is_moving:
            raise StoreSlow(MOVING)
        if self._master is None:
            if self._opinions:
                raise StoreSlow("no master of the cluster serves this site's slot")
            raise list(self._faults.values())[-1]
        return self._master

    def is_confirmed(self) -> bool:
        """Whether at least half of the voters have just named the master, so that the rest cannot have replaced it."""
        lately = asyncio.get_running_loop().time() - _CONFIRMS_FOR
        # A seed may be a voter under another name.
        ids = {self._members.get(each, each) for each in self._voters}
        recent = {it.own_id or endpoint: it for endpoint, (at, it) in self._opinions.items() if at > lately}
        if any(it.is_doubtful for it in recent.values()):
            return False
        return 2 * sum(each in recent and recent[each].master == self._master for each in ids) >= len(ids)

    def close(self) -> None:
        self._closed = True

    def _wanted(self) -> set[Endpoint]:
        return set() if self._closed else {*self._address.seeds, *self._members}

    def _watch_all(self) -> None:
        for endpoint in self._wanted() - self._watched:
            self._watched.add(endpoint)
            self._spawn(self._watch(endpoint))

    async def _watch(self, endpoint: Endpoint) -> None:
        connection = self._address.watch_connection(endpoint)
        try:
            while endpoint in self._wanted():
                try:
                    async with asyncio.timeout(_ANSWER_WITHIN):
                        self._note(endpoint, await self._ask(connection))
                except (*FAULTS, StoreDown) as fault:
                    await connection.disconnect(nowait=True)
                    self._faults[endpoint] = fault
                # One Sentinel's word is enough. A cluster's servers are all asked, as any of them may be importing.
                awaited = self._members if self._opinions else self._address.seeds
                if all(each in self._opinions or each in self._faults for each in awaited):
                    self._answered.set()
                await asyncio.sleep(_ASK_EVERY)
        finally:
            self._watched.remove(endpoint)
            await connection.disconnect(nowait=True)

    def _note(self, endpoint: Endpoint, opinion: Opinion) -> None:
        if endpoint not in self._address.seeds and opinion.own_id != self._members.get(endpoint):
            raise StoreDown("a member's address has passed to another server")
        now = asyncio.get_running_loop().time()
        self._opinions[endpoint] = now, opinion
        recent = [each for heard_at, each in self._opinions.values() if heard_at > now - _OPINION_LASTS]
        # Among equals the present master stays, so that servers which disagree cannot make the node flap.
        best = max(recent, key=lambda each: (each.epoch, each.master == self._master, len(each.members)))
        before, self._master, self._members = self._master, best.master or self._master, best.members
        self._voters = best.voters or self._voters
        if any(each.is_importing for each in recent):
            self._importing_at = now
        self._is_moving = now - self._importing_at < _MOVE_LINGERS
        self._watch_all()
        if not self._answered.is_set():
            return
        if self._is_moving:
            self._on_change(StoreSlow(MOVING))
        elif best.master and before not in (None, best.master):
            host, port = best.master.endpoint
            source = "the cluster" if self._address.is_cluster else "Sentinel"
            self._on_change(StoreSlow(f"{source} has named a new master, {host}:{port}"))
