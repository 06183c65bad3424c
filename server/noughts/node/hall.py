"""All the rooms that a node has sockets in, and what they share."""

import asyncio
import secrets
from collections.abc import Coroutine
from itertools import count
from random import SystemRandom

from structlog.typing import FilteringBoundLogger

from noughts.node.journal import Journal
from noughts.node.metrics import Metrics
from noughts.node.pulse import Pulse
from noughts.node.settings import Settings
from noughts.node.table import Table
from noughts.rooms.room import Moment
from noughts.store.base import STAMP_LENGTH, Store, Stored


class Hall:
    def __init__(self, settings: Settings, store: Store, metrics: Metrics, log: FilteringBoundLogger) -> None:
        self.store, self.metrics, self.log = store, metrics, log
        self.loop = asyncio.get_running_loop()
        self.ttl = round(settings.room_ttl * 1000)
        self.rng = SystemRandom()
        self.tables: dict[str, Table] = {}
        self.tasks: set[asyncio.Task[None]] = set()
        self.pulse = Pulse(store, log, self._hear, self._resync, self._bury)
        self._grace = round(settings.grace * 1000)
        # Counting on from a random start is as unique as a random stamp each time, and cheaper.
        self.stamps = map(f"{{:0{STAMP_LENGTH}x}}".format, count(secrets.randbits(STAMP_LENGTH * 4 - 1)))
        self.journal = Journal(log, metrics)
        metrics.rooms.set_function(lambda: len(self.tables))
        metrics.timers.set_function(lambda: sum(table.alarm.is_set for table in self.tables.values()))
        metrics.store_up.set_function(lambda: self.pulse.healthy)

    def table(self, code: str) -> Table:
        """Enter it at once with `async with`: it is dropped when the last user leaves it empty."""
        table = self.tables.get(code)
        if table is None:
            table = self.tables[code] = Table(self, code)
        return table

    def moment(self) -> Moment:
        now = self.pulse.now()
        return Moment(now, now, self._grace, self.pulse.node, self.pulse.live, {}, self.rng)

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        task = self.loop.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    def _hear(self, code: str, stored: Stored | None) -> None:
        if table := self.tables.get(code):
            table.hear(stored)

    def _resync(self) -> None:
        for table in self.tables.values():
            table.sync(after_gap=True)

    def _bury(self, nodes: frozenset[str]) -> None:
        self.log.warning("nodes_gone", nodes=sorted(nodes))
        for table in self.tables.values():
            if not nodes.isdisjoint(table.others):
                table.sync()
