"""A server inside this process, for someone who has none. Its rooms are in memory, and end with the command."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from noughts.node.embedded import serve
from noughts.node.options import Options
from noughts.node.settings import DEFAULT_PORT
from noughts_cli.address import Address
from noughts_cli.errors import Problem

FOR_THIS_TERMINAL = Options(no_limits=True, no_metrics=True)
FOR_THE_NETWORK = Options(host="0.0.0.0", no_metrics=True)


@asynccontextmanager
async def running(options: Options) -> AsyncIterator[Address]:
    """Gives its address on loopback. On the usual port, a second terminal on this machine needs only the code."""
    logging.getLogger("noughts").disabled = True
    async with AsyncExitStack() as stack:
        for port in (DEFAULT_PORT, 0) if options is FOR_THE_NETWORK else (0,):
            try:
                server = await stack.enter_async_context(serve(port, **options))
                break
            except OSError as error:
                if not port:
                    raise Problem(str(error)) from None
        yield Address(port=server.port)
