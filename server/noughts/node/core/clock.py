"""What the last heartbeat showed: service time, this node's name, and which other nodes work."""

import asyncio
from collections.abc import Collection, Mapping
from random import Random

from noughts.rooms.room import Moment
from noughts.rooms.secrets import IsBlocked
from noughts.store.base import LEASE_MS, MAX_TICK_MS, Beat, StoreDown

_NEVER = float("-inf")
_ROUNDING = 0.003


class ServiceClock:
    def __init__(self, grace_ms: int, rng: Random, is_blocked: IsBlocked) -> None:
        self.node = ""
        self.working: frozenset[str] = frozenset()
        self.date_offset = 0.0
        """The store's date less the event loop's time, in seconds."""
        self.living: frozenset[str] = frozenset()
        self.beats_sent = self._last_beat_answered = 0
        self._stopped: Mapping[str, int] = {}
        self._known: frozenset[str] = frozenset()
        self._grace, self._rng, self.is_blocked = grace_ms, rng, is_blocked
        self._loop = asyncio.get_running_loop()
        self._now, self._beat_at, self._good_until = 0, _NEVER, _NEVER
        self._down: str | None = None
        self._wanted = asyncio.Event()
        # Who waits for the beat that is on its way, and who for the one after it.
        self._for_this_beat: list[asyncio.Future[None]] = []
        self._for_next_beat: list[asyncio.Future[None]] = []

    def now(self) -> int:
        """Service time in ms. Like the store's own, it stands still when the beats stop."""
        since = (self._loop.time() - self._beat_at) * 1000
        return self._now + (int(since) if since < MAX_TICK_MS else MAX_TICK_MS)

    def date(self) -> int:
        """The store's date in ms, by which records expire."""
        return round((self._loop.time() + self.date_offset) * 1000)

    def moment(self) -> Moment:
        now = self.now()
        return Moment(now, now, self._grace, self.node, self.living, self._stopped, self._rng, self.is_blocked)

    def is_fresh(self) -> bool:
        """Whether the last heartbeat is recent enough to decide by. If not, `await_beat` comes first."""
        return self._loop.time() < self._good_until

    def knows(self, nodes: Collection[str], beats_sent: int) -> bool:
        """Whether the last heartbeat shows how these nodes are. `beats_sent` is as it was when they were read.

        A node that the last heartbeat did not list is dead, or else has started since. A heartbeat that was sent after
        its name was read tells which.
        """
        return self._last_beat_answered > beats_sent or self._known.issuperset(nodes)

    async def await_beat(self) -> None:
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
        self.beats_sent += 1
        return bool(self._for_this_beat)

    def take(self, beat: Beat, node: str, sent_at: float) -> tuple[frozenset[str], frozenset[str]]:
        """Takes a heartbeat. Gives the nodes that have stopped working since the last, and those that have died."""
        was_working, was_living = self.working, self.living
        self._stopped = {
            name: last
            for name, last in beat.last_beats.items()
            if name not in beat.living or beat.now - last >= LEASE_MS
        }
        self.node, self.living, self.working = node, beat.living, beat.living.difference(self._stopped)
        self._known = self.working.union(self._stopped)
        # The store read its clock at some time between the sending and now. If the earlier beats say when, they are
        # believed, so that a slow commit does not make service time jump.
        now, expected = self._loop.time(), self._beat_at + (beat.now - self._now) / 1000
        self._now, self._beat_at = beat.now, expected if sent_at - _ROUNDING <= expected <= now else now
        self._good_until, self._last_beat_answered = now + LEASE_MS / 1000, self.beats_sent
        self._down, self.date_offset = None, beat.date / 1000 - self._beat_at
        self._wake(self._for_this_beat)
        # One that goes straight from working to nowhere has retired.
        return was_working - self.working, was_living - was_working - beat.living

    def expire(self) -> None:
        """The next decision must wait for a beat."""
        self._good_until, self._down = _NEVER, None

    def fail(self, cause: str) -> None:
        """Marks the store as down, and wakes those who wait for a heartbeat that will not come."""
        self._good_until, self._down = _NEVER, cause
        self._wake(self._for_this_beat)
        self._wake(self._for_next_beat)

    @staticmethod
    def _wake(futures: list[asyncio.Future[None]]) -> None:
        for future in futures:
            if not future.done():
                future.set_result(None)
        futures.clear()
