"""A server inside this process, for someone who has none. Its rooms are in memory, and end with the command."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from noughts.node.app import CannotStart, Node
from noughts.node.settings import DEFAULT_PORT, NO_LIMITS, Settings
from noughts.node.telemetry.logs import no_log
from noughts_cli.address import Address
from noughts_cli.errors import Problem

FOR_THIS_TERMINAL = Settings(port=0, limits=NO_LIMITS, metrics=False)
# On the usual port, a second terminal on this machine needs only the code.
FOR_THE_NETWORK = Settings(host="0.0.0.0", port=DEFAULT_PORT, metrics=False)


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Address]:
    """Gives its address on loopback."""
    node = await _start(settings)
    try:
        yield Address(port=node.port)
    finally:
        await node.stop()


async def _start(settings: Settings) -> Node:
    node = Node(settings, no_log())
    try:
        await node.start()
    except CannotStart as error:
        if settings.port == 0:
            raise Problem(str(error)) from None
        return await _start(replace(settings, port=0))
    return node
