"""The heartbeat: it keeps service time, renews this node's lease, and brings the store back after a fault.

A name lasts for one lease. A node whose lease has expired carries on under a new one, so to the rules a pause, a lost
store, a restart and a death are all the same event.
"""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random

from structlog.typing import FilteringBoundLogger

from noughts.node.core.committer import Committer
from noughts.node.core.registry import Registries
from noughts.store.base import MAX_TICK_MS, START_WITHIN, Beat, Renewal, Stored, StoreDown, connect_patiently

# Half of the most that one beat moves service time, so that a late beat does not slow the clocks.
_BEAT_EVERY = MAX_TICK_MS / 2000
_HEALTHY_FOR = 1.5
# A node with nobody in a room gives up its name, and only pings the store between its few beats.
_REST_AFTER = 10.0
_RESTING_BEAT_EVERY = 6.0
_DATE_JUMP = 60.0


class Heartbeat:
    def __init__(self, committer: Committer, registries: Registries, log: FilteringBoundLogger, rng: Random) -> None:
        self._committer, self._store, self._clock = committer, committer.store, committer.clock
        self._registries, self._log = registries, log
        self._loop = asyncio.get_running_loop()
        self._names = _names(rng)
        self._name: str | None = next(self._names)
        self._sent_at = self._beat_at = self._answered_at = self._busy_at = self._loop.time()
        # While resting: how far service time has surely come, as the store has kept answering.
        self._proved_time = 0
        self._missed_updates = self._stopped = False
        # Of the present outage, if there is one.
        self._causes: set[str] = set()

    @property
    def healthy(self) -> bool:
        recent = self._loop.time() - self._answered_at < _HEALTHY_FOR
        return recent and not (self._causes or self._stopped or self._store.fault)

    async def start(self) -> None:
        """The first beat. Raises StoreDown."""

        async def connect() -> None:
            await self._store.connect(self._receive)
            await self._beat()

        await connect_patiently(
            connect, lambda it: self._log.warning("store_awaited", cause=str(it), seconds=START_WITHIN)
        )

    async def run(self) -> None:
        while True:
            wanted = await self._clock.next_beat(self._sent_at + _BEAT_EVERY)
            if self._stopped:
                return self._clock.fail("the node is stopping")
            self._sent_at = self._loop.time()
            if wanted or self._registries:
                self._busy_at = self._sent_at
            try:
                await self._reconnect()
                await (self._beat() if self._sent_at - self._busy_at < _REST_AFTER else self._rest())
            except StoreDown as fault:
                self._went_down(str(fault))

    async def stop(self) -> None:
        """Stops the heartbeat. This node's players are excused from its last beat on."""
        self._stopped = True
        if self._proved_time:
            with suppress(StoreDown):
                await self._send(None)

    def _receive(self, code: str, stored: Stored | None) -> None:
        """A node that cannot save keeps updates to itself, as a client takes a state for a sign that it can stay."""
        if self.healthy:
            self._registries.receive(code, stored)
        else:
            self._missed_updates = True

    def _went_down(self, cause: str) -> None:
        if cause not in self._causes:
            self._log.error("store_still_down" if self._causes else "store_down", cause=cause)
        self._causes.add(cause)
        self._missed_updates = True
        self._proved_time = 0
        self._clock.fail(cause)

    async def _reconnect(self) -> None:
        if cause := self._store.fault:
            self._went_down(cause)
            await self._store.connect(self._receive)

    async def _send(self, name: str | None) -> Beat:
        beat = await self._committer.commit(Renewal(name, name not in (None, self._clock.node), self._proved_time))
        assert beat
        return beat

    async def _beat(self) -> None:
        while True:
            name = self._name = self._name or next(self._names)
            sent_at = self._loop.time()
            beat = await self._send(name)
            self._proved_time = 0
            if beat.last_beats.get(name) == beat.now:
                break
            self._name, self._missed_updates = next(self._names), True
            self._log.warning("node_lapsed", was=name, node=self._name)
        date_offset = self._clock.date_offset
        stopped, dead = self._clock.take(beat, name, sent_at)
        # If the store's date has jumped, it has expired records early, and the copies must put them back.
        self._missed_updates |= self._clock.date_offset - date_offset > _DATE_JUMP
        self._answered()
        if gone := [each for each in dead if first_name(each) not in map(first_name, beat.living)]:
            self._log.warning("nodes_gone", nodes=sorted(gone))
        if self._missed_updates:
            self._missed_updates = False
            self._registries.resync()
        elif stopped or dead:
            self._registries.nodes_stopped(stopped | dead)

    async def _rest(self) -> None:
        self._clock.expire()
        name, self._name = self._name, None
        if name:
            await self._store.retire(name)
        if self._proved_time:
            await self._store.ping()
            self._proved_time += min(round((self._loop.time() - self._answered_at) * 1000), MAX_TICK_MS)
        if not self._proved_time or self._sent_at - self._beat_at >= _RESTING_BEAT_EVERY:
            self._proved_time = (await self._send(None)).now
            self._beat_at = self._sent_at
        self._answered()

    def _answered(self) -> None:
        self._answered_at = self._loop.time()
        if self._causes:
            self._causes.clear()
            self._log.warning("store_back")


def _names(rng: Random) -> Iterator[str]:
    first = f"{rng.getrandbits(40):010x}"
    return (f"{first}-{number}" if number else first for number in count())


def first_name(name: str) -> str:
    """What all the names of one process share."""
    return name.partition("-")[0]
