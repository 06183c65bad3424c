"""What one address may have of a node: so many bytes kept each day, and so much work each second.

Work is counted in units of about a tenth of a millisecond. What an address asks for beyond its share waits in a line
of its own, where it holds up nobody else.
"""

import asyncio
import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import TypeVar
from weakref import WeakValueDictionary

from noughts.node.limits import MINUTE, PerAddress
from noughts.node.settings import UNLIMITED, Limits
from noughts.node.timers import Timeouts
from noughts.protocol.errors import Code, Refused
from noughts.words import Words, sentences, t, tn

After = TypeVar("After")

# The most bytes that each can come to in the store and the log together, with all that follows at no further charge.
# A room's price covers its first game, or both of a pairing's. A place is a seat, or an entry to a tournament.
TOURNAMENT_BYTES, ROOM_BYTES, GAME_BYTES, PLACE_BYTES = 25_000, 4000, 1000, 1000

_DAY = 86_400
# In seconds' worth of the share: what may be done at once, and how much may wait.
_AT_ONCE, _LONGEST_LINE = 0.04, 4
_TICK = 0.005
# Work gives way to any that is smaller, such as a move, for this long for each unit of the difference.
_GIVES_WAY_FOR = 0.2


class Share:
    def __init__(self, address: str, work_per_second: float, kept: PerAddress) -> None:
        self._address, self._rate, self._kept = address, work_per_second, kept
        self._loop = asyncio.get_running_loop()
        # It is topped up only once it has run out, which spares each frame a look at the clock.
        self._left, self._topped_up_at = work_per_second * _AT_ONCE, self._loop.time()
        self._line: list[tuple[float, int, int, Callable[[], object]]] = []
        self._arrivals = count()
        self.waiting = 0
        """The work in the line."""

    def pay(self, size: int) -> None:
        """For bytes that the node is about to keep. Raises Refused."""
        if wait := self._kept.spend_or_wait(self._address, size):
            spent = t("Your address has used up its daily allowance on this server, but games in progress can finish.")
            raise Refused(Code.RATE_LIMITED, sentences(spent, _try_again_in(wait)), wait)

    def pay_for_change(self, size: int, before: object, after: After) -> After:
        """For a rule's result. A request that changes nothing, as when a player returns, is free."""
        if after is not before:
            self.pay(size)
        return after

    def take(self, work: int) -> bool:
        """False if the work must wait."""
        if self._left <= 0 and (self._line or self._top_up() <= 0):
            return False
        self._left -= work
        return True

    def charge(self, work: int) -> None:
        """For work whose size is known only once it is done."""
        self._left -= work

    def do(self, action: Callable[[], object], work: int) -> None:
        if self.take(work):
            action()
        else:
            self.put(action, work)

    def put(self, action: Callable[[], object], work: int) -> None:
        """For work that `take` has turned down."""
        if not self._line:
            self._loop.call_later(_TICK, self._release)
        heapq.heappush(self._line, (self._loop.time() + work * _GIVES_WAY_FOR, next(self._arrivals), work, action))
        self.waiting += work

    async def turn(self, work: int) -> None:
        """Raises Refused at once if the line is too long."""
        if self.waiting > self._rate * _LONGEST_LINE:
            message = t("Too many requests from your address. Try again in a few seconds.")
            raise Refused(Code.RATE_LIMITED, message, math.ceil(self.waiting / self._rate * 1000))
        await self.wait(work)

    async def wait(self, work: int) -> None:
        """For work that is never refused, and that has some other bound."""
        if not self.take(work):
            its_turn = asyncio.Event()
            self.put(its_turn.set, work)
            await its_turn.wait()

    def _top_up(self) -> float:
        now = self._loop.time()
        self._left = min(self._left + (now - self._topped_up_at) * self._rate, self._rate * _AT_ONCE)
        self._topped_up_at = now
        return self._left

    def _release(self) -> None:
        self._top_up()
        while self._line and self._left > 0:
            _, _, work, action = heapq.heappop(self._line)
            self._left -= work
            self.waiting -= work
            self._loop.call_soon(action)
        if self._line:
            self._loop.call_later(_TICK, self._release)


class Shares:
    """An address has one share for as long as anything uses it."""

    def __init__(self, limits: Limits) -> None:
        self._rate, self._kept = limits.work_per_second, PerAddress(limits.megabytes_per_day * 1e6, _DAY)
        self._in_use = WeakValueDictionary[str, Share]()
        # Holds each a little longer, or hanging up would bring a fresh one.
        self._recent = Timeouts[Share](1, lambda share: None)
        self.unlimited = Share("", UNLIMITED, PerAddress(UNLIMITED))
        self._is_limited = min(self._rate, limits.megabytes_per_day) != UNLIMITED

    def of(self, address: str) -> Share:
        if not self._is_limited:
            return self.unlimited
        share = self._in_use[address] = self._in_use.get(address) or Share(address, self._rate, self._kept)
        self._recent.start(share)
        return share


def _try_again_in(ms: int) -> Words:
    seconds = math.ceil(ms / 1000)
    if seconds < 2 * MINUTE:
        return tn("Try again in {count} second.", "Try again in {count} seconds.", seconds)
    if (minutes := math.ceil(seconds / MINUTE)) < 120:
        return tn("Try again in {count} minute.", "Try again in {count} minutes.", minutes)
    return tn("Try again in {count} hour.", "Try again in {count} hours.", math.ceil(minutes / 60))
