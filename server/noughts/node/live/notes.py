"""What a node notes of each value that it stores."""

from structlog.typing import FilteringBoundLogger

from noughts.node.live.room import index_of
from noughts.node.telemetry.changes import ChangeLog
from noughts.node.telemetry.metrics import Metrics
from noughts.rooms.room import Room
from noughts.tournaments.tournament import Tournament


class RoomNotes:
    def __init__(self, changes: ChangeLog, metrics: Metrics) -> None:
        self.listing_changes = 0
        """How often this node has opened, filled or closed a public room."""
        self._changes, self._metrics = changes, metrics

    def stored(self, event: str, code: str, before: Room | None, after: Room | None, seconds: float) -> None:
        self._changes.note(event, code, before, after, seconds)
        room = after or before
        if room and room.public and (before and index_of(before)) != (after and index_of(after)):
            self.listing_changes += 1

    def conflict(self) -> None:
        self._metrics.conflicts.inc()


class TournamentNotes:
    def __init__(self, log: FilteringBoundLogger, metrics: Metrics) -> None:
        self._log, self._metrics = log, metrics

    def stored(
        self, event: str, code: str, before: Tournament | None, after: Tournament | None, seconds: float
    ) -> None:
        self._metrics.commit.observe(seconds)
        if after:
            self._log.info(event, tournament=code, version=after.version, status=after.status, round=len(after.rounds))

    def conflict(self) -> None:
        self._metrics.conflicts.inc()
