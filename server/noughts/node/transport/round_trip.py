"""A socket's round trip, timed with the protocol's own pings. A client's word for it is never asked."""

import asyncio
import secrets
from collections.abc import Callable

_GOOD_FOR = 3.0


class RoundTrip:
    __slots__ = ("_awaited", "_ping", "_sent_at", "seconds")

    def __init__(self, ping: Callable[[bytes], None]) -> None:
        self.seconds = 0.0
        self._ping: Callable[[bytes], None] | None = ping
        self._awaited: bytes | None = None
        self._sent_at = float("-inf")

    def measure(self) -> None:
        now = asyncio.get_running_loop().time()
        if self._ping and now - self._sent_at > _GOOD_FOR:
            self._sent_at, self._awaited = now, secrets.token_bytes(4)
            self._ping(self._awaited)

    def answered(self, payload: bytes) -> None:
        if payload == self._awaited:
            self.seconds, self._awaited = asyncio.get_running_loop().time() - self._sent_at, None

    def stop(self) -> None:
        """Lets go of the connection, so that both are freed with no collection."""
        self._ping = None
