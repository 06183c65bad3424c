"""Bare sockets to real nodes on virtual time, for a test whose outcome would depend on the machine's speed."""

from inspect import signature

from noughts.node.settings import Limits
from tests.harness.bad_network import on_virtual_time
from tests.harness.lab import Lab
from tests.harness.processes import samples


class VirtualNode:
    """What a test has in place of a server."""

    def __init__(self, machine, port):
        self._machine, self.port, self.kill = machine, port, machine.kill
        self.route = machine.route
        """To its store."""
        self.store = machine._stage.cluster

    def delay(self, peer, seconds):
        """From now on, all that passes between the two takes so long, each way."""
        peer.socket.transport.latency = peer.socket.transport.peer.latency = seconds

    async def metrics(self):
        return samples(self._machine.node.metrics.render())


def on_virtual_nodes(grace=60, limits=None, latency=0.001):
    """Makes a test of `async def test(lab, node, ...)`, with as many nodes as it takes. The lab gives only peers."""

    def decorate(play):
        def stage(scene):
            scene.link.direct = dict(enumerate(scene.machines, 1))
            return play(Lab(None), *(VirtualNode(machine, port) for port, machine in scene.link.direct.items()))

        def test():
            on_virtual_time(stage, limits or Limits(), len(signature(play).parameters) - 1, latency, grace=grace)

        return test

    return decorate
