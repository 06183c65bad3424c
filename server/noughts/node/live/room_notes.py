"""What a node notes of each room that it stores."""

from noughts.node.live.room import index_of
from noughts.node.telemetry.changes import ChangeLog
from noughts.node.telemetry.metrics import Metrics
from noughts.rooms.room import Room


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
