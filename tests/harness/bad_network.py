"""Two real nodes on virtual time, and one client whose link mistreats the frames that the test picks."""

import asyncio
import random
from collections import Counter
from random import Random
from unittest.mock import patch

from noughts.node.settings import NO_LIMITS
from noughts.protocol.invitations import is_code
from noughts.rooms import record
from noughts.rooms.view import view
from noughts_cli import Client, Tournament
from tests.simulator.machines import Machine
from tests.simulator.network import Network
from tests.simulator.store import Cluster
from tests.simulator.world import Process, World

_BAD_PORT = 1111
_PATIENCE = 50


class Wire:
    """One connection. As in TCP, what comes behind a lost or late frame is lost or late too."""

    def __init__(self, link, near, far):
        self._link, self.near, self.far = link, near, far
        for end in (near, far):
            end.write = self._tapped(end, end.write)

    def _tapped(self, sender, write):
        def tapped(data):
            is_frame = data and not (sender.is_closing() or sender.peer.inbox.broken)
            fault = self._link.fault_for_next_frame() if is_frame else None
            if fault:
                fault(self, sender, lambda: write(data))
            else:
                write(data)

        return tapped

    def cut(self):
        for end in (self.near, self.far):
            end.inbox.send(end.latency, end.close)
            end.inbox.broken = True


def lost(wire, sender, send):
    sender.peer.inbox.broken = True


def lost_both_ways(wire, sender, send):
    wire.near.inbox.broken = wire.far.inbox.broken = True


def cut_before(wire, sender, send):
    wire.cut()


def cut_after(wire, sender, send):
    send()
    wire.cut()


def late_by(seconds):
    def late(wire, sender, send):
        sender.peer.inbox.send(seconds, lambda: None)
        send()

    late.__name__ = f"late_by_{seconds}"
    return late


class BadLink(Process):
    """The people's process. Only connections to `_BAD_PORT` are mistreated."""

    def __init__(self, world, network):
        super().__init__(world, "people", network)
        self.wires, self.is_down = [], False
        self.frames, self._faults = 0, {}
        self.direct = {}
        """By port, the machines that can be reached without the balancer."""

    def mistreat(self, faults):
        """Each fault by its frame's number, counted from now, both ways and over all the client's connections."""
        self.frames, self._faults = 0, faults

    def fault_for_next_frame(self):
        self.frames += 1
        return self._faults.get(self.frames - 1)

    def go_down(self):
        self.is_down = True
        for wire in self.wires:
            wire.cut()

    async def create_connection(self, factory, host, port, **options):
        if port == _BAD_PORT and self.is_down:
            raise ConnectionRefusedError
        machine = self.direct.get(port)
        near, protocol = await self.network.connect(self, factory, machine and machine.process)
        if port == _BAD_PORT:
            self.wires.append(Wire(self, near, near.peer))
        return near, protocol


class Scene:
    """Ann is on the bad link. Everyone else has a good one."""

    def __init__(self, limits, nodes, latency):
        self.rng, self.world, self.found = Random(0), World(), Counter()
        self.network = Network(self.rng, latency, lambda process: True)
        self.link = BadLink(self.world, self.network)
        self.cluster = Cluster(Process(self.world, "store"), replicas=0)
        self.machines = [Machine(self, f"node {number}", 0.001, limits) for number in range(nodes)]
        self.ann, self.bo, self.cy = Client(f"127.0.0.1:{_BAD_PORT}", patience=30), Client(), Client()

    def tournament(self, on_the_bad_link=False):
        return Tournament(f"127.0.0.1:{_BAD_PORT}" if on_the_bad_link else None, patience=30)

    def note(self, *entry):
        """The nodes' logs, which are not kept."""

    @property
    def rooms(self):
        """The state of each stored room, by its code."""
        data, wall = self.cluster.master.data, self.cluster.wall()
        stored = {code: data.read(code, wall) for code in data.records if is_code(code)}
        return {code: view(record.decode(each.data), data.now) for code, each in stored.items() if each}

    async def until(self, holds):
        async with asyncio.timeout(_PATIENCE):
            while not holds():
                await asyncio.sleep(0.02)

    async def _stage(self, play, within):
        for machine in self.machines:
            machine.start()
        await self.until(lambda: all(machine.node for machine in self.machines))
        async with self.ann, self.bo, self.cy, asyncio.timeout(within):
            return await play(self)


def on_virtual_time(play, limits=NO_LIMITS, nodes=2, latency=0.02, within=4 * _PATIENCE, grace=60):
    """Gives what `await play(scene)` does. The same play always goes the same way."""
    scene, tokens, kept_state = Scene(limits, nodes, latency), Random(1), random.getstate()
    random.seed(0)
    try:
        with (
            patch("secrets.token_urlsafe", lambda size: tokens.randbytes(size).hex()),
            patch("tests.simulator.machines.GRACE", grace),
        ):
            scene.world.run(main := scene.link.create_task(scene._stage(play, within)))
        assert (list(scene.found), scene.world.errors) == ([], [])
        return main.result()
    finally:
        scene.world.end()
        random.setstate(kept_state)
