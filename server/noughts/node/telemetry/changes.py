"""Logs and counts each stored change: one line for each, with no name or token in it.

Changes are gathered for a moment first. That takes the work off a move's path, and a run of it costs
much less than the same work done one change at a time.
"""

import asyncio

from structlog.typing import FilteringBoundLogger

from noughts.node.telemetry.logs import info_each
from noughts.node.telemetry.metrics import Metrics
from noughts.rooms.room import Room

_GATHER_FOR = 0.02


class ChangeLog:
    def __init__(self, log: FilteringBoundLogger, metrics: Metrics) -> None:
        self._log, self._metrics = log, metrics
        self._entries: list[tuple[str, str, Room | None, Room | None, float]] = []

    def note(self, event: str, code: str, before: Room | None, after: Room | None, seconds: float) -> None:
        if not self._entries:
            asyncio.get_running_loop().call_later(_GATHER_FOR, self.flush)
        self._entries.append((event, code, before, after, seconds))

    def flush(self) -> None:
        entries, self._entries = self._entries, []
        moves, lines = 0, list[dict[str, object]]()
        for event, code, before, after, seconds in entries:
            self._metrics.commit.observe(seconds)
            if after is None:
                lines.append({"event": event, "room": code, "status": "closed"})
                continue
            line: dict[str, object] = {"event": event, "room": code, "version": after.version, "status": after.status}
            played = after.moves[len(before.moves) if before and before.game == after.game else after.given :]
            if played:
                moves += len(played)
                line["cells"] = " ".join(played)
            if after.result and before and not before.result:
                self._metrics.results.labels(after.result.reason).inc()
                line.update(winner=after.result.winner, reason=after.result.reason)
            lines.append(line)
        self._metrics.moves.inc(moves)
        info_each(self._log, lines)
