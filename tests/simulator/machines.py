"""Real nodes, each in a process of its own that can be killed and started again."""

import asyncio
from random import Random

from noughts.node.app import CannotStart, Node
from noughts.node.settings import NO_LIMITS, Settings
from tests.simulator.store import Route, SimulatedStore
from tests.simulator.world import Process

GRACE = 8
_BUGS = ("request_failed", "page_failed", "unreadable_room")


class Log:
    def __init__(self, stage, name):
        self._stage, self._name = stage, name

    def info(self, event, **facts):
        self._stage.note(self._name, event, facts)
        if event in _BUGS:
            self._stage.found[f"a node logged {event}: {facts.get('exc_info')!r}"] += 1

    warning = error = exception = info


class Machine:
    def __init__(self, stage, name, latency, limits=NO_LIMITS):
        self.name, self.route, self._stage = name, Route(latency, stage.rng), stage
        self._limits, self.process, self.node = limits, None, None

    def start(self):
        self.process = Process(self._stage.world, self.name, self._stage.network)
        self._serving = self.process.create_task(self._serve(Random(self._stage.rng.random())))

    async def _serve(self, rng):
        stage, settings = self._stage, Settings(grace=GRACE, limits=self._limits)

        def open_store(settings, spawn):
            return SimulatedStore(stage.cluster, self.route, spawn), "the simulated store", ""

        # As its supervisor would, start it again until the store is there.
        while True:
            node = Node(settings, Log(stage, self.name), open_store, rng)
            try:
                await node.start()
                break
            except CannotStart:
                await asyncio.sleep(0.5)
        self.node = node
        stage.found[f"a node failed: {await node.failure()!r}"] += 1

    def kill(self):
        self.process.pause()
        self._stage.network.kill(self.process)
        self.node = None

    async def stop(self):
        """As SIGTERM does."""
        if self.node:
            self._serving.cancel()
            stopping = self.process.create_task(self.node.stop())
            while not stopping.done():
                await asyncio.sleep(0.05)
            stopping.result()
        self.kill()

    def gauge(self, name):
        return getattr(self.node._metrics, name).collect()[0].samples[0].value
