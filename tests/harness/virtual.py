"""Bare sockets to a real node on virtual time, for a test whose outcome would depend on the machine's speed."""

from noughts.node.settings import Limits
from tests.harness.bad_link import on_virtual_time
from tests.harness.lab import Lab
from tests.harness.processes import samples


class VirtualNode:
    """What a test has in place of a server."""

    port = 1

    def __init__(self, scene):
        [self._machine] = scene.machines
        self.route = self._machine.route
        """To its store."""

    def delay(self, peer, seconds):
        """From now on, all that passes between the two takes so long, each way."""
        peer.socket.transport.latency = peer.socket.transport.peer.latency = seconds

    async def metrics(self):
        return samples(self._machine.node._metrics.render())


def on_a_virtual_node(grace=60, limits=None, latency=0.001):
    """Makes a test of `async def test(lab, node)`. The lab gives only peers."""

    def decorate(play):
        def test():
            on_virtual_time(
                lambda scene: play(Lab(None), VirtualNode(scene)), limits or Limits(), 1, latency, grace=grace
            )

        return test

    return decorate
