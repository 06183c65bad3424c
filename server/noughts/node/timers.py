"""Two kinds of timer, each cheaper than one of the event loop's own for every move."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from noughts.node.settings import UNLIMITED

Item = TypeVar("Item")

# So that what an alarm waits for has surely passed.
_MARGIN = 0.01
# After a pause of the process, timers ring before the input that came meanwhile is read. This is for reading it.
_LAST_CALL = 0.05


class Alarm:
    """A timer that is moved only when it would ring too late, since most moves push a deadline further off."""

    __slots__ = ("_at", "_handle", "_margin")

    def __init__(self, margin: float = _MARGIN) -> None:
        self._at, self._margin = 0.0, margin
        self._handle: asyncio.TimerHandle | None = None

    @property
    def is_set(self) -> bool:
        return self._handle is not None

    def ring_by(self, at: float, action: Callable[[], None]) -> None:
        """Calls `action` at the event loop's time `at`, or at an earlier time that was asked for before."""
        if self._handle is None or at < self._at:
            self.cancel()
            self._at, self._handle = at, asyncio.get_running_loop().call_at(at + self._margin, self._ring, action)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
            self._handle = None

    def _ring(self, action: Callable[[], None]) -> None:
        self._handle = None
        action()


class Timeouts(Generic[Item]):
    """One timer for any number of things that all wait equally long."""

    def __init__(self, delay: float, action: Callable[[Item], None]) -> None:
        self._delay, self._action = delay, action
        self._loop = asyncio.get_running_loop()
        self._due: OrderedDict[Item, float] = OrderedDict()
        self._is_set = False

    def start(self, item: Item) -> None:
        """Starts the item's wait, or starts it again."""
        self._due[item] = self._loop.time() + self._delay
        self._due.move_to_end(item)
        if not self._is_set and self._delay != UNLIMITED:
            self._set()

    def stop(self, item: Item) -> None:
        self._due.pop(item, None)

    def _set(self) -> None:
        self._is_set = bool(self._due)
        if self._due:
            self._loop.call_at(next(iter(self._due.values())), self._give_last_call)

    def _give_last_call(self) -> None:
        self._loop.call_later(_LAST_CALL, self._ring, self._loop.time() + _MARGIN)

    def _ring(self, due_by: float) -> None:
        try:
            while self._due and next(iter(self._due.values())) <= due_by:
                self._action(self._due.popitem(last=False)[0])
        finally:
            self._set()
