"""Notices connections that have gone silent, or that never finish what they began."""

from typing import Protocol

from noughts.node.timers import Timeouts

# Together these notice a silent drop within the 15 s that the opponent is promised.
_PING_AFTER = 9.5
_PONG_WITHIN = 4.0
# For a handshake, a page, or a close.
_FINISH_WITHIN = 10.0


class Watched(Protocol):
    def ping(self) -> None: ...

    def abort(self, reason: str) -> None: ...


class Keepalive:
    def __init__(self) -> None:
        self._unfinished = Timeouts[Watched](_FINISH_WITHIN, lambda each: each.abort("unfinished"))
        self._quiet = Timeouts[Watched](_PING_AFTER, self._ping)
        self._pinged = Timeouts[Watched](_PONG_WITHIN, lambda each: each.abort("silent"))

    def must_finish(self, connection: Watched) -> None:
        self.forget(connection)
        self._unfinished.start(connection)

    def heard(self, connection: Watched) -> None:
        self._pinged.stop(connection)
        self._quiet.start(connection)

    def forget(self, connection: Watched) -> None:
        for timeouts in (self._unfinished, self._quiet, self._pinged):
            timeouts.stop(connection)

    def _ping(self, connection: Watched) -> None:
        self._pinged.start(connection)
        connection.ping()
