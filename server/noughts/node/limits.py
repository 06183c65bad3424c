"""Rate limits: how much each socket and each address may still do."""

import asyncio
import math
from collections import OrderedDict
from collections.abc import Hashable

from noughts.node.settings import UNLIMITED
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.words import Words, t

MINUTE = 60
_ROUNDING = 1e-6
_MISSES = (Code.UNKNOWN_ROOM, Code.UNKNOWN_TOURNAMENT, Code.BAD_TOKEN)


class RateLimit:
    """A limit of so much in so many seconds, which may all be used at once."""

    __slots__ = ("_each", "_window", "full_at")

    def __init__(self, limit: float, seconds: float) -> None:
        self._each = seconds / limit
        self._window = max(seconds, self._each)
        self.full_at = -math.inf
        """The time by which all that was charged has come back."""

    def charge(self, now: float, amount: float = 1) -> int:
        """Charges the amount and gives 0, or else gives the ms until it could. A negative amount is a refund."""
        full_at = (self.full_at if self.full_at > now else now) + amount * self._each
        if (wait := full_at - now - self._window) > _ROUNDING:
            return math.ceil(wait * 1000)
        self.full_at = full_at
        return 0

    def is_exhausted(self, now: float) -> bool:
        return self.full_at + self._each - now - self._window > _ROUNDING


class PerAddress:
    """A `RateLimit` for each address. An address that has all of its own back is forgotten."""

    def __init__(self, limit: float, seconds: float = MINUTE) -> None:
        self._limit, self._seconds = limit, seconds
        self._loop = asyncio.get_running_loop()
        self._recent: OrderedDict[str, RateLimit] = OrderedDict()

    def is_exhausted(self, address: str) -> bool:
        return address in self._recent and self._recent[address].is_exhausted(self._loop.time())

    def charge(self, address: str, amount: float = 1) -> int:
        """Charges an address's rate limit, and returns what `RateLimit.charge` does."""
        if self._limit == UNLIMITED:
            return 0
        now = self._loop.time()
        while self._recent and next(iter(self._recent.values())).full_at <= now:
            self._recent.popitem(last=False)
        limit = self._recent.setdefault(address, RateLimit(self._limit, self._seconds))
        self._recent.move_to_end(address)
        # More than the limit would never be there to charge.
        return limit.charge(now, min(amount, max(1, self._limit)))

    def charge_or_refuse(self, address: str, too_many: Words) -> None:
        if wait := self.charge(address):
            raise Refused(Code.RATE_LIMITED, too_many, wait)


class Guesses(PerAddress):
    """A limit on each address's wrong codes or tokens a minute. To repeat one within the minute costs nothing."""

    def __init__(self, per_minute: float) -> None:
        super().__init__(per_minute)
        # Only hashes, as a guess may be long, or be a token.
        self._counted_at: OrderedDict[int, float] = OrderedDict()

    def count(self, address: str, guess: Hashable) -> bool:
        """Counts a wrong guess, and gives False if it is one too many."""
        now, key = self._loop.time(), hash((address, guess))
        while self._counted_at and next(iter(self._counted_at.values())) < now - MINUTE:
            self._counted_at.popitem(last=False)
        if self._limit != UNLIMITED and key not in self._counted_at:
            if self.charge(address):
                return False
            self._counted_at[key] = now
        return True

    def check(self, address: str) -> None:
        """Refuses an address that has guessed too often. A request with a token skips this, so nobody loses a seat."""
        if self.is_exhausted(address):
            raise _too_many_guesses()

    def counted(self, refusal: Refused, address: str, code: str, key: str = "") -> Refused:
        """Counts a refusal that is for a wrong code or token. Gives the one to send."""
        # A whole class may type a tournament's code where a room's is asked for.
        is_a_miss = refusal.code in _MISSES and not isinstance(refusal, OtherKind)
        if is_a_miss and not self.count(address, (code, key) if refusal.code == Code.BAD_TOKEN else code):
            return _too_many_guesses()
        return refusal


def _too_many_guesses() -> Refused:
    return Refused(Code.RATE_LIMITED, t("Too many wrong codes or links from your network. Wait a minute."))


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
