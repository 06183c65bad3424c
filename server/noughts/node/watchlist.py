"""One timer for any number of things that all wait equally long."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from noughts.node.settings import UNLIMITED

Item = TypeVar("Item")

# Things that fall due close together share a wake-up.
_SLACK = 0.02


class Watchlist(Generic[Item]):
    def __init__(self, delay: float, action: Callable[[Item], None]) -> None:
        self._delay, self._action = delay, action
        self._loop = asyncio.get_running_loop()
        self._due: OrderedDict[Item, float] = OrderedDict()
        self._timer: asyncio.TimerHandle | None = None

    def start(self, item: Item) -> None:
        """Starts the item's wait, or starts it again."""
        self._due[item] = self._loop.time() + self._delay
        self._due.move_to_end(item)
        if self._timer is None and self._delay != UNLIMITED:
            self._timer = self._loop.call_later(self._delay, self._ring)

    def stop(self, item: Item) -> None:
        self._due.pop(item, None)

    def _ring(self) -> None:
        now = self._loop.time()
        try:
            while self._due and next(iter(self._due.values())) <= now:
                self._action(self._due.popitem(last=False)[0])
        finally:
            wait = next(iter(self._due.values())) - now + _SLACK if self._due else None
            self._timer = None if wait is None else self._loop.call_later(wait, self._ring)
