"""Runs a node as the whole of a process: its event loop, signals and file limit."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from noughts.node.app import Node
from noughts.node.settings import Settings
from noughts.node.telemetry import logs

# Kept back from WebSockets, for the store, pages and health checks.
_SPARE_FILES = 64
_FAILED_STOP_WITHIN = 2.0


def run(settings: Settings, on_ready: Callable[[Node], None]) -> signal.Signals | None:
    """Serves until a signal comes, and returns that signal, or None if the node failed. Raises CannotStart."""
    new_loop = None
    if sys.platform != "win32":
        import uvloop

        new_loop = uvloop.new_event_loop
        most = min(settings.limits.max_sockets, max(1, _raise_file_limit() - _SPARE_FILES))
        settings = replace(settings, limits=replace(settings.limits, max_sockets=most))
    with closing(logs.Output()) as output, asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(_serve(settings, output, on_ready))


def _raise_file_limit() -> int:
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, and yet refuses a high one.
    for wanted in (10_240, 2**20):
        with suppress(ValueError, OSError):
            soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


async def _serve(settings: Settings, output: logs.Output, on_ready: Callable[[Node], None]) -> signal.Signals | None:
    loop = asyncio.get_running_loop()
    log = logs.open_log(output, settings.log_level, settings.limits.errors_per_minute)

    def report(loop: object, context: dict[str, Any]) -> None:
        log.error("internal_error", message=context["message"], exc_info=context.get("exception"))

    loop.set_exception_handler(report)
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            loop.add_signal_handler(number, signals.put_nowait, number)
    node = Node(settings, log)
    output.on_dropped = node.metrics.lost_lines.inc
    await node.start()
    # Play leaves no cycles behind, so collecting seldom costs no memory, and each collection is a pause.
    # A pause is as long as its generation is large, so the middle one is kept small for when many arrive at once.
    gc.freeze()
    gc.set_threshold(20_000, 1, 400)
    on_ready(node)
    if settings.blocked_words is not None:
        log.info("blocked_words", entries=len(settings.blocked_words))
    log.info("started", node=node.name, host=settings.host, port=node.port, version=version("noughts"))
    signalled, failed = asyncio.create_task(signals.get()), node.failure
    await asyncio.wait(list[asyncio.Future[Any]]([signalled, failed]), return_when=asyncio.FIRST_COMPLETED)
    if failed.done():
        log.error("node_failed", exc_info=failed.result())
        # A store whose own task has died may never finish closing.
        await asyncio.wait([asyncio.create_task(node.stop())], timeout=_FAILED_STOP_WITHIN)
        return None
    await node.stop()
    log.info("stopped", signal=signalled.result().name)
    return signalled.result()
