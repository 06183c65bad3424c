"""How many replicas must have a write before anyone is told of it.

The number rises as soon as a replica comes online. It is slow to fall, because to an old master a replica that has just
been promoted looks like one that has died. The master keeps the number, so that a node which starts in
mid-failover knows it too.
"""

import asyncio
from collections.abc import Callable
from math import inf

from noughts.store.base import StoreSlow

REPLICATE_WITHIN = 1.5
GIVE_UP_AFTER = 10.0
# After so long with no word of the replicas, as when the master itself was down, their time starts again.
_LONGEST_GAP = 5.0


class Replicas:
    def __init__(self, floor: int, is_master_confirmed: Callable[[], bool]) -> None:
        """`is_master_confirmed` says whether those who choose the master have just now named this one."""
        self.floor, self._is_master_confirmed, self._loop = floor, is_master_confirmed, asyncio.get_running_loop()
        self.known = 0
        """The number that the master is to keep."""
        self._short_since = self._last_short = -inf

    @property
    def wanted(self) -> int:
        return max(self.floor, self.known)

    def count(self, kept: int, online: int) -> None:
        self.known = max(kept, online)

    def check(self, in_step: int, wanted: int) -> None:
        """Takes the answer to one wait. Raises StoreSlow if it falls short, unless the others are now given up."""
        now = self._loop.time()
        if in_step < wanted:
            if now - self._last_short > _LONGEST_GAP:
                self._short_since = now - REPLICATE_WITHIN
            self._last_short = now
            cause = f"only {in_step} of its {wanted} replicas are in step"
            if in_step < self.floor:
                raise StoreSlow(f"only {in_step} of the {self.floor} replicas that --replicas asks for are in step")
            if now - self._short_since < GIVE_UP_AFTER:
                raise StoreSlow(f"{cause}; the rest are given {GIVE_UP_AFTER:.0f} s")
            if not self._is_master_confirmed():
                raise StoreSlow(f"{cause}, and too few of the Sentinels or the cluster's masters confirm this master")
            self.known = in_step
        self._last_short = -inf
