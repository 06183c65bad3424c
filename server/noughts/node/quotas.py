"""What one address may have of a node: so many bytes kept each day, and so much work each second.

All work has one scale of cost, whose unit is about a tenth of a millisecond.
"""

import asyncio
import math
from weakref import WeakValueDictionary

from noughts.node.limits import MINUTE, PerAddress
from noughts.node.settings import UNLIMITED, Limits
from noughts.node.timers import Timeouts
from noughts.protocol.errors import Code, Refused
from noughts.words import Words, sentences, t, tn

# The most bytes that each can come to in the store and the log together, with all that follows at no further charge.
# A room's price covers its first game, or both of a pairing's. A place is a seat, or an entry to a tournament.
TOURNAMENT_BYTES, ROOM_BYTES, GAME_BYTES, PLACE_BYTES = 25_000, 4000, 1000, 1000

_DAY = 86_400
# In seconds' worth of an address's work: what may be done at once, and how much may wait.
_BURST, _LONGEST_WAIT = 0.04, 4
# Work up to this cost, such as a move's frame or a handshake, waits only for the address's other small work.
_SMALL = 8


class Quota:
    """An address's work is booked end to end at its rate, so work beyond that is due later and later."""

    def __init__(self, address: str, work_per_second: float, bytes_kept: PerAddress) -> None:
        self._address, self._seconds_for_a_unit, self._bytes_kept = address, 1 / work_per_second, bytes_kept
        self._loop = asyncio.get_running_loop()
        self.booked_until = self._small_booked_until = -math.inf

    def book(self, cost: int, now: float) -> float:
        """Gives the time at which work of this cost is due. That has passed unless the address is over its rate."""
        earliest, seconds = now - _BURST, cost * self._seconds_for_a_unit
        due = self.booked_until if self.booked_until > earliest else earliest
        self.booked_until = due + seconds
        if cost <= _SMALL:
            due = self._small_booked_until if self._small_booked_until > earliest else earliest
            self._small_booked_until = due + seconds
        return due

    def charge_work(self, cost: int) -> None:
        """Charges for work that is under way before its cost is known."""
        self.book(cost, self._loop.time())

    def check_wait(self, cost: int) -> None:
        """Raises Refused if work of this cost would wait too long."""
        wait = (self._small_booked_until if cost <= _SMALL else self.booked_until) - self._loop.time()
        if wait > _LONGEST_WAIT:
            message = t("Your network is sending too much. Try again in a few seconds.")
            raise Refused(Code.RATE_LIMITED, message, math.ceil(wait * 1000))

    def charge_bytes(self, size: int) -> None:
        """Charges for bytes that the node is about to keep. Raises Refused. A negative size is a refund."""
        if wait := self._bytes_kept.charge(self._address, size):
            spent = t("Your network has reached its limit for today. You can still finish your games.")
            raise Refused(Code.RATE_LIMITED, sentences(spent, _try_again_in(wait)), wait)


class Quotas:
    """An address has one quota for as long as anything uses it."""

    def __init__(self, limits: Limits) -> None:
        self._rate, self._bytes_kept = limits.work_per_second, PerAddress(limits.megabytes_per_day * 1e6, _DAY)
        self._in_use = WeakValueDictionary[str, Quota]()
        # Holds each a little longer, or hanging up would bring a fresh one.
        self._recent = Timeouts[Quota](_LONGEST_WAIT, lambda quota: None)
        self.unlimited = Quota("", UNLIMITED, PerAddress(UNLIMITED))
        self._is_limited = min(self._rate, limits.megabytes_per_day) != UNLIMITED

    def of(self, address: str) -> Quota:
        if not self._is_limited:
            return self.unlimited
        quota = self._in_use[address] = self._in_use.get(address) or Quota(address, self._rate, self._bytes_kept)
        self._recent.start(quota)
        return quota


def kept_from_strangers(ms: int) -> Refused:
    """The refusal for a blocked address. It gives a length of time, which is right in every time zone."""
    words = t("Your network may not play strangers for now. You can still play friends.")
    return Refused(Code.BLOCKED, sentences(words, _try_again_in(ms)), ms)


def _try_again_in(ms: int) -> Words:
    seconds = math.ceil(ms / 1000)
    if seconds < 2 * MINUTE:
        return tn("Try again in {count} second.", "Try again in {count} seconds.", seconds)
    if (minutes := math.ceil(seconds / MINUTE)) < 120:
        return tn("Try again in {count} minute.", "Try again in {count} minutes.", minutes)
    if (hours := math.ceil(minutes / 60)) < 48:
        return tn("Try again in {count} hour.", "Try again in {count} hours.", hours)
    return tn("Try again in {count} day.", "Try again in {count} days.", math.ceil(hours / 24))
