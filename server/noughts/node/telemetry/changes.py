"""Logs and counts each stored change: one line at most, with no name or token in it.

A room's opening and closing, and a game's start and result, are information. Moves and all the rest are for debugging.
"""

import logging
from functools import cache

from structlog.typing import FilteringBoundLogger

from noughts.node.telemetry.metrics import Metrics
from noughts.rooms.room import Room
from noughts.tournaments.tournament import Tournament


class ChangeLog:
    def __init__(self, log: FilteringBoundLogger, metrics: Metrics) -> None:
        self._log, self._metrics, self._is_debugging = log, metrics, log.is_enabled_for(logging.DEBUG)
        self._results = cache(metrics.results.labels)

    def room(self, event: str, code: str, before: Room | None, after: Room | None) -> None:
        if after is None:
            self._log.info(event, room=code, status="closed")
            return
        if before and before.seats is after.seats and before.result is after.result and not self._is_debugging:
            # The game goes on, as it does after most changes.
            self._metrics.commits.moves += len(after.moves) - len(before.moves)
            return
        same_game = before if before and before.game == after.game else None
        played, status = after.moves[len(same_game.moves) if same_game else after.given :], after.status
        self._metrics.commits.moves += len(played)
        is_notable = same_game is None or same_game.status != status
        if is_notable or self._is_debugging:
            line: dict[str, object] = {"room": code, "version": after.version, "status": status}
            if played:
                line["cells"] = " ".join(played)
            if after.result and is_notable:
                self._results(after.result.reason).inc()
                line.update(winner=after.result.winner, reason=after.result.reason)
            (self._log.info if is_notable else self._log.debug)(event, **line)

    def tournament(self, event: str, code: str, before: Tournament | None, after: Tournament | None) -> None:
        if after is None:
            self._log.info(event, tournament=code, status="deleted")
        else:
            is_notable = before is None or (before.phase, before.status) != (after.phase, after.status)
            write = self._log.info if is_notable else self._log.debug
            write(event, tournament=code, version=after.version, status=after.status, round=len(after.rounds))
