"""How much each socket and each address may still do."""

import asyncio
import math
from collections import OrderedDict
from collections.abc import Hashable

from noughts.node.settings import UNLIMITED
from noughts.protocol.errors import Code, Refused
from noughts.words import Words

MINUTE = 60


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

    def is_full(self, now: float) -> bool:
        return self.left(now) == self._burst

    def spend(self, now: float, amount: float = 1) -> bool:
        if self.left(now) < amount:
            return False
        self._left -= amount
        return True

    def retry_after(self, amount: float = 1) -> int:
        """The ms from a `spend` that failed until one would not."""
        return math.ceil((amount - self._left) / self._rate * 1000)


class PerAddress:
    """So much in so many seconds for each address, which may use it all at once. One that has it all is forgotten."""

    def __init__(self, limit: float, seconds: float = MINUTE) -> None:
        self._limit, self._seconds = limit, seconds
        self._loop = asyncio.get_running_loop()
        self._recent: OrderedDict[str, Allowance] = OrderedDict()

    def exhausted(self, address: str) -> bool:
        return address in self._recent and self._recent[address].left(self._loop.time()) < 1

    def spend(self, address: str) -> bool:
        return self.spend_or_wait(address) is None

    def spend_or_wait(self, address: str, amount: float = 1) -> int | None:
        """None if it was spent, or else the ms until it could be."""
        if self._limit == UNLIMITED:
            return None
        # More than the limit would never be there to spend.
        now, amount = self._loop.time(), min(amount, max(1, self._limit))
        while self._recent and next(iter(self._recent.values())).is_full(now):
            self._recent.popitem(last=False)
        allowance = self._recent.pop(address, None) or Allowance(self._limit / self._seconds, self._limit)
        self._recent[address] = allowance
        return None if allowance.spend(now, amount) else allowance.retry_after(amount)

    def spend_or_refuse(self, address: str, too_many: Words) -> None:
        """The refusal says how long to wait."""
        if wait := self.spend_or_wait(address):
            raise Refused(Code.RATE_LIMITED, too_many, wait)


class Guesses:
    """So many wrong guesses a minute for each address. To repeat one within the minute costs nothing."""

    def __init__(self, per_minute: float) -> None:
        self._allowed, self._is_limited = PerAddress(per_minute), per_minute != UNLIMITED
        self._loop = asyncio.get_running_loop()
        # Only hashes, as a guess may be long, or be a token.
        self._counted_at: OrderedDict[int, float] = OrderedDict()

    def exhausted(self, address: str) -> bool:
        return self._allowed.exhausted(address)

    def count(self, address: str, guess: Hashable) -> bool:
        """False if it is one too many."""
        now, key = self._loop.time(), hash((address, guess))
        while self._counted_at and next(iter(self._counted_at.values())) < now - MINUTE:
            self._counted_at.popitem(last=False)
        if self._is_limited and key not in self._counted_at:
            if not self._allowed.spend(address):
                return False
            self._counted_at[key] = now
        return True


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
