"""A timer that is moved only when it would ring too late, since most moves push a deadline further off."""

import asyncio
from collections.abc import Callable

# So that what it waits for has surely passed.
_MARGIN = 0.01


class Alarm:
    __slots__ = ("_at", "_handle")

    def __init__(self) -> None:
        self._at = 0.0
        self._handle: asyncio.TimerHandle | None = None

    @property
    def is_set(self) -> bool:
        return self._handle is not None

    def ring_by(self, at: float, action: Callable[[], None]) -> None:
        """Calls `action` at the event loop's time `at`, or at an earlier time that was asked for before."""
        if self._handle is None or at < self._at:
            self.cancel()
            self._at, self._handle = at, asyncio.get_running_loop().call_at(at + _MARGIN, self._ring, action)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
            self._handle = None

    def _ring(self, action: Callable[[], None]) -> None:
        self._handle = None
        action()
