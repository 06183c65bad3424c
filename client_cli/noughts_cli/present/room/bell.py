"""When to call back someone who may have looked away from their terminal."""

from collections.abc import Callable

from noughts.game.board import OTHER, Mark
from noughts.protocol.replies import State

LONG_WAIT = 10.0


class Bell:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now, self._waiting_since = now, now()

    def rings(self, before: State, after: State, me: Mark | None) -> bool:
        """For a friend who arrives, or who moves after a long wait. It must be told of every change."""
        if (before.game, before.moves, before.status) == (after.game, after.moves, after.status):
            return False
        waited, self._waiting_since = self._now() - self._waiting_since, self._now()
        friend = after.players[OTHER[me]] if me else None
        if friend is None or friend.bot:
            return False
        has_moved = before.game == after.game and before.turn != me and len(after.moves) > len(before.moves)
        return before.status == "waiting" or (has_moved and waited >= LONG_WAIT)
