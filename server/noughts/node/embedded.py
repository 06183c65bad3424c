"""Runs a node inside someone else's program, and leaves that program's signals, limits and logging as they are."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Unpack

from noughts.node.app import Node
from noughts.node.options import Options, PathOrText, settings_from
from noughts.node.telemetry.logs import standard_log


@dataclass(frozen=True)
class Server:
    url: str
    """What `Client`, `Admin` and a browser take."""
    port: int


@asynccontextmanager
async def serve(
    port: int = 0,
    data: PathOrText | None = None,
    redis: str | None = None,
    admin_token: str | None = None,
    **options: Unpack[Options],
) -> AsyncIterator[Server]:
    """A server on the running event loop, for as long as the `async with` lasts. It logs to the logger `noughts`.

    With neither `data` nor `redis`, its rooms are in memory and go with it. Raises ValueError for a bad option, and
    OSError if it cannot use the port or the store.
    """
    settings = settings_from(port, data, redis, admin_token, options)
    log = standard_log(settings.log_level, settings.limits.errors_per_minute)
    node = Node(settings, log)
    node.failure.add_done_callback(lambda failure: log.error("node_failed", exc_info=failure.result()))
    await node.start()
    try:
        host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
        yield Server(f"http://{f'[{host}]' if ':' in host else host}:{node.port}", node.port)
    finally:
        await node.stop()
