"""How much each socket and each address may still do."""

import asyncio
import math
from collections import OrderedDict

from noughts.node.settings import UNLIMITED
from noughts.protocol.errors import Code, Refused
from noughts.words import Words


class Allowance:
    """A token bucket that starts full."""

    __slots__ = ("_at", "_burst", "_left", "_rate")

    def __init__(self, per_second: float, burst: float) -> None:
        self._rate, self._burst, self._left, self._at = per_second, max(1, burst), max(1, burst), 0.0

    def left(self, now: float) -> float:
        if self._left < self._burst:
            self._left = min(self._burst, self._left + (now - self._at) * self._rate)
        self._at = now
        return self._left

    def spend(self, now: float) -> bool:
        if self.left(now) < 1:
            return False
        self._left -= 1
        return True

    @property
    def retry_after(self) -> int:
        """The ms from a `spend` that failed until one would not."""
        return math.ceil((1 - self._left) / self._rate * 1000)


class PerAddress:
    """So many a minute for each address. One that has been quiet for a minute is forgotten."""

    def __init__(self, per_minute: float) -> None:
        self._per_minute = per_minute
        self._loop = asyncio.get_running_loop()
        self._recent: OrderedDict[str, tuple[float, Allowance]] = OrderedDict()

    def exhausted(self, address: str) -> bool:
        return address in self._recent and self._recent[address][1].left(self._loop.time()) < 1

    def spend(self, address: str) -> bool:
        if self._per_minute == UNLIMITED:
            return True
        now = self._loop.time()
        while self._recent and next(iter(self._recent.values()))[0] < now - 60:
            self._recent.popitem(last=False)
        known = self._recent.pop(address, None)
        allowance = known[1] if known else Allowance(self._per_minute / 60, self._per_minute)
        self._recent[address] = (now, allowance)
        return allowance.spend(now)

    def spend_or_refuse(self, address: str, too_many: Words) -> None:
        """The refusal says how long to wait."""
        if not self.spend(address):
            wait = self._recent[address][1].retry_after
            raise Refused(Code.RATE_LIMITED, too_many, wait)


class Headcount:
    """How many connections each address has open."""

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._counts: dict[str, int] = {}

    def enter(self, address: str) -> bool:
        count = self._counts.get(address, 0)
        if count >= self._limit:
            return False
        self._counts[address] = count + 1
        return True

    def leave(self, address: str) -> None:
        if count := self._counts.pop(address) - 1:
            self._counts[address] = count
