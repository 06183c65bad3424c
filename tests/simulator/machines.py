"""Real nodes, each in a process of its own that can be killed and started again."""

import asyncio
import traceback
from dataclasses import replace
from ipaddress import ip_network
from random import Random

from noughts.node.app import CannotStart, Node
from noughts.node.settings import NO_LIMITS, Settings
from tests.chaos.disorder import ADMIN_TOKEN, BUGS, HOLDINGS
from tests.simulator.store import Route, SimulatedStore
from tests.simulator.world import Process

GRACE = 8
_SETTINGS = Settings(admin_token=ADMIN_TOKEN, trusted_proxies=(ip_network("127.0.0.0/8"),))


class Log:
    def __init__(self, stage, name):
        self._stage, self._name = stage, name

    def info(self, event, **facts):
        self._stage.note(self._name, event, facts)
        if bug := facts.get("exc_info"):
            self._stage.show("".join(traceback.format_exception(bug)))
        if event in (*BUGS, "unreadable_room"):
            self._stage.found[f"a node logged {event}: {facts.get('exc_info')!r}"] += 1

    debug = warning = error = exception = info

    def is_enabled_for(self, level):
        return True


class Machine:
    def __init__(self, stage, name, latency, limits=NO_LIMITS):
        self.name, self.route, self._stage = name, Route(latency, stage.rng), stage
        self._limits, self.process, self.node = limits, None, None

    def start(self):
        self.process = Process(self._stage.world, self.name, self._stage.network)
        self._serving = self.process.create_task(self._serve(Random(self._stage.rng.random())))

    async def _serve(self, rng):
        stage, settings = self._stage, replace(_SETTINGS, grace=GRACE, limits=self._limits)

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
        # The task of its last read has yet to end.
        await asyncio.sleep(0)
        self.node, self._tasks_at_rest = node, len(self.process.tasks)
        stage.found[f"a node failed: {await asyncio.shield(node.failure)!r}"] += 1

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

    def holds(self):
        """Something that the node still has of its users, if there is anything."""
        counts = {name: getattr(self.node.metrics, name).collect()[0].samples[0].value for name in HOLDINGS}
        counts["tasks"] = len(self.process.tasks) - self._tasks_at_rest
        counts["idle peers"] = len(self.node._listener._shared.services.idle._due)
        return next((name for name, count in counts.items() if count), None)
