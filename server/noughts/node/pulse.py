"""The heartbeat: it keeps service time, knows which nodes live, and brings the store back after a fault."""

import asyncio
import secrets
from collections.abc import Callable

from structlog.typing import FilteringBoundLogger

from noughts.store.base import MAX_TICK_MS, Hear, Store, StoreDown

# Half of the longest tick, so that a late beat does not slow the clocks.
_BEAT_EVERY = MAX_TICK_MS / 2000


class Pulse:
    def __init__(
        self,
        store: Store,
        log: FilteringBoundLogger,
        hear: Hear,
        on_return: Callable[[], None],
        on_death: Callable[[frozenset[str]], None],
    ) -> None:
        self.node = secrets.token_hex(5)
        self.live: frozenset[str] = frozenset()
        self._store, self._log, self._hear = store, log, hear
        self._on_return, self._on_death = on_return, on_death
        self._loop = asyncio.get_running_loop()
        self._beating = False
        self._now, self._beat_at = 0, 0.0
        self._wake = asyncio.Event()
        self._waiting: list[asyncio.Future[None]] = []

    @property
    def healthy(self) -> bool:
        return self._beating and self._store.up

    def now(self) -> int:
        """Service time in ms. Like the store's own, it stands still when the beats stop."""
        return self._now + min(int((self._loop.time() - self._beat_at) * 1000), MAX_TICK_MS)

    async def refresh(self) -> None:
        """Waits for a new beat. A node missing from `live` may be newborn; one still missing then is dead."""
        if self.healthy:
            self._waiting.append(self._loop.create_future())
            self._wake.set()
            await self._waiting[-1]
        if not self.healthy:
            raise StoreDown("the heartbeat failed")

    async def beat(self) -> None:
        if not self._store.up:
            self._beating = False
            await self._store.connect(self.node, self._hear)
        beat = await self._store.beat()
        died, missed_news = self.live - beat.nodes, beat.returned or not self._beating
        self._now, self._beat_at, self.live, self._beating = beat.now, self._loop.time(), beat.nodes, True
        if missed_news:
            self._on_return()
        elif died:
            self._on_death(died)

    async def run(self) -> None:
        down = False
        while True:
            alarm = self._loop.call_later(_BEAT_EVERY, self._wake.set)
            await self._wake.wait()
            alarm.cancel()
            self._wake.clear()
            waiting, self._waiting = self._waiting, []
            try:
                await self.beat()
            except StoreDown as error:
                if not down:
                    self._log.error("store_down", cause=str(error))
                down, self._beating = True, False
                waiting += self._waiting
            else:
                if down:
                    self._log.warning("store_back")
                down = False
            for future in waiting:
                if not future.done():
                    future.set_result(None)
