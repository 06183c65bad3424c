"""What the last heartbeat showed: service time, this node's name, and which other nodes work."""

import asyncio
from collections.abc import Collection, Mapping
from random import Random

from noughts.rooms.room import Moment
from noughts.store.base import LEASE_MS, MAX_TICK_MS, Beat, StoreDown

_NEVER = float("-inf")


class ServiceClock:
    def __init__(self, grace_ms: int, rng: Random) -> None:
        self.node = ""
        self.working: frozenset[str] = frozenset()
        self.date_offset = 0.0
        """The store's date less the event loop's time, in seconds."""
        self.living: frozenset[str] = frozenset()
        self._stopped: Mapping[str, int] = {}
        self._grace, self._rng = grace_ms, rng
        self._loop = asyncio.get_running_loop()
        self._now, self._heard_at, self._good_until = 0, 0.0, _NEVER
        self._down: str | None = None
        self._wanted = asyncio.Event()
        # Who waits for the beat that is on its way, and who for the one after it.
        self._for_this_beat: list[asyncio.Future[None]] = []
        self._for_next_beat: list[asyncio.Future[None]] = []

    def now(self) -> int:
        """Service time in ms. Like the store's own, it stands still when the beats stop."""
        return self._now + min(int((self._loop.time() - self._heard_at) * 1000), MAX_TICK_MS)

    def date(self) -> int:
        """The store's date in ms, by which records expire."""
        return round((self._loop.time() + self.date_offset) * 1000)

    def moment(self, arrived: float) -> Moment:
        """For a request that reached the node at the event loop's time `arrived`."""
        now, waited = self.now(), int((self._loop.time() - arrived) * 1000)
        return Moment(now, now - waited, self._grace, self.node, self.living, self._stopped, self._rng)

    def knows(self, nodes: Collection[str] = ()) -> bool:
        """False if a decision needs `refresh` first. A node that the last beat did not show may be newborn."""
        return self._loop.time() < self._good_until and (
            self.working.issuperset(nodes) or all(node in self.working or node in self._stopped for node in nodes)
        )

    async def refresh(self) -> None:
        """Waits for a beat that is sent after this call. Raises StoreDown."""
        if self._down is None:
            self._for_next_beat.append(future := self._loop.create_future())
            self._wanted.set()
            await future
        if self._down is not None:
            raise StoreDown(self._down)

    # The rest is the heartbeat's side.

    async def next_beat(self, due: float) -> bool:
        """Waits until a beat is due, or wanted sooner, and says whether anyone is waiting for it."""
        alarm = self._loop.call_at(due, self._wanted.set)
        await self._wanted.wait()
        alarm.cancel()
        self._wanted.clear()
        self._for_this_beat, self._for_next_beat = self._for_next_beat, []
        return bool(self._for_this_beat)

    def take(self, beat: Beat, node: str, sent_at: float) -> tuple[frozenset[str], frozenset[str]]:
        """Gives the nodes that have stopped working since the last beat, and those that have died."""
        was_working, was_living = self.working, self.living
        self._stopped = {
            name: last
            for name, last in beat.last_beats.items()
            if name not in beat.living or beat.now - last >= LEASE_MS
        }
        self.node, self.living, self.working = node, beat.living, beat.living.difference(self._stopped)
        self._now, self._heard_at, self._good_until = beat.now, self._loop.time(), sent_at + LEASE_MS / 1000
        self._down, self.date_offset = None, beat.date / 1000 - self._heard_at
        self._wake(self._for_this_beat)
        # One that goes straight from working to nowhere has retired.
        return was_working - self.working, was_living - was_working - beat.living

    def expire(self) -> None:
        """The next decision must wait for a beat."""
        self._good_until, self._down = _NEVER, None

    def fail(self, cause: str) -> None:
        """There will be no beat for now."""
        self._good_until, self._down = _NEVER, cause
        self._wake(self._for_this_beat)
        self._wake(self._for_next_beat)

    @staticmethod
    def _wake(futures: list[asyncio.Future[None]]) -> None:
        for future in futures:
            if not future.done():
                future.set_result(None)
        futures.clear()
