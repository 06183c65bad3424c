"""What a node counts, for Prometheus."""

import asyncio
import time
from bisect import bisect_left
from collections.abc import Sequence
from importlib.metadata import version
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from noughts.store.base import Outcome

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)
_LAG_PROBE = 0.25


class _Commits(Collector):
    """What every move counts, in plain numbers. The library's own metrics take locks, which costs 5% of a move."""

    def __init__(self) -> None:
        self.moves, self._seconds, self._buckets, self._created = 0, 0.0, [0] * (len(_SECONDS) + 1), time.time()

    def observe(self, seconds: float, outcomes: Sequence[Outcome]) -> None:
        """Takes one commit. Each write in it counts as having taken that long."""
        writes = outcomes.count(None)
        self._seconds += seconds * writes
        self._buckets[bisect_left(_SECONDS, seconds)] += writes

    def collect(self) -> list[Metric]:
        buckets = list(zip([*map(str, map(float, _SECONDS)), "+Inf"], accumulate(self._buckets), strict=True))
        times = HistogramMetricFamily("noughts_commit_seconds", "Time to store a change", buckets, self._seconds)
        times.add_sample("noughts_commit_seconds_created", {}, self._created)
        about = "Moves stored, the bots' included"
        return [times, CounterMetricFamily("noughts_moves", about, self.moves, created=self._created)]


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        build = Gauge("noughts_build_info", "Always 1", ["version"], registry=registry)
        build.labels(version("noughts")).set(1)
        self.sockets = Gauge("noughts_sockets", "Open WebSockets", registry=registry)
        self.rooms = Gauge("noughts_rooms", "Rooms with a socket on this node", registry=registry)
        self.tournaments = Gauge("noughts_tournaments", "Tournaments with a socket on this node", registry=registry)
        self.timers = Gauge("noughts_timers", "Room timers that are set", registry=registry)
        self.store_up = Gauge("noughts_store_up", "1 while the store answers", registry=registry)
        self.queued = Gauge("noughts_queued", "Requests that wait behind the moves", registry=registry)
        self.results = Counter("noughts_results", "Games ended", ["reason"], registry=registry)
        self.refusals = Counter("noughts_refusals", "Requests refused", ["code"], registry=registry)
        self.dropped = Counter("noughts_dropped", "Connections refused or cut", ["reason"], registry=registry)
        self.conflicts = Counter("noughts_conflicts", "Writes that another node got ahead of", registry=registry)
        self.lost_lines = Counter("noughts_log_lines_dropped", "Lines that the log could not take", registry=registry)
        self.bugs = Counter("noughts_bugs", "Exceptions that the node survived", ["place"], registry=registry)
        # Prometheus sees no increase in a counter that first appears at 1, and would miss the first bug.
        for place in ("room", "tournament", "record", "request", "page", "task"):
            self.bugs.labels(place)
        self.commits = _Commits()
        registry.register(self.commits)
        self.loop_lag = Histogram(
            "noughts_loop_lag_seconds", "Lateness of a timer", buckets=_SECONDS, registry=registry
        )
        Gauge("noughts_tasks", "Asyncio tasks", registry=registry).set_function(lambda: len(asyncio.all_tasks()))

    def render(self) -> bytes:
        return generate_latest(self._registry)

    async def measure_lag(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            due = loop.time() + _LAG_PROBE
            await asyncio.sleep(_LAG_PROBE)
            self.loop_lag.observe(max(0, loop.time() - due))
