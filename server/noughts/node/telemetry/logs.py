"""The log, on standard error: readable on a terminal, one JSON object a line otherwise."""

import logging
import os
import sys
from collections.abc import Callable, MutableMapping
from datetime import UTC, datetime
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

import msgspec
import structlog
from structlog.typing import FilteringBoundLogger, Processor

from noughts.node.limits import PerAddress
from noughts.node.settings import UNLIMITED

_MOST_WAITING_LINES = 10_000
_GATHER_FOR, _CLOSE_WITHIN = 0.02, 1.0


class Output:
    """Standard error, written by a thread, so that a reader who has stopped or a full disk never stops play."""

    def __init__(self) -> None:
        self.on_dropped: Callable[[int], None] = lambda lines: None
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._is_closing = Event()
        self._thread = Thread(target=self._keep_writing, daemon=True)
        self._thread.start()

    def info(self, line: str) -> None:
        if self._lines.qsize() < _MOST_WAITING_LINES:
            self._lines.put(line)
        else:
            self.on_dropped(1)

    debug = warning = error = info

    def close(self) -> None:
        self._lines.put(None)
        self._is_closing.set()
        self._thread.join(_CLOSE_WITHIN)

    def _keep_writing(self) -> None:
        while True:
            lines = [self._lines.get(), *(self._lines.get() for _ in range(self._lines.qsize()))]
            data = "".join([f"{line}\n" for line in lines if line]).encode(errors="backslashreplace")
            try:
                # `sys.stderr` would keep what it could not write, and fail again as the process ends.
                while data:
                    data = data[os.write(sys.stderr.fileno(), data) :]
            except OSError:
                self.on_dropped(data.count(b"\n"))
            if None in lines:
                return
            self._is_closing.wait(_GATHER_FOR)


def _as_json(logger: object, level: str, event: MutableMapping[str, Any]) -> str:
    event["level"], event["time"] = level, datetime.now(UTC)
    if "exc_info" in event:
        structlog.processors.format_exc_info(logger, level, event)
    return msgspec.json.encode(event).decode()


def _few_errors(per_minute: float) -> Processor:
    """Whoever finds a bug or a damaged record could otherwise fill the disk with it."""
    limit = PerAddress(per_minute)

    def sift(logger: object, level: str, event: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
        if level in ("error", "exception") and limit.charge(event["event"]):
            raise structlog.DropEvent
        return event

    return sift


def open_log(output: Output, level: str, errors_per_minute: float) -> FilteringBoundLogger:
    processors: list[Processor] = [_as_json]
    if sys.stderr.isatty():
        # The default traceback shows local variables, and one of them may be a token.
        console = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        processors = [structlog.processors.add_log_level, structlog.processors.TimeStamper("%H:%M:%S", False), console]
    return _log(output, processors, level, errors_per_minute)


def standard_log(level: str, errors_per_minute: float) -> FilteringBoundLogger:
    """A log whose lines go to the standard logger `noughts`, as JSON."""
    return _log(logging.getLogger("noughts"), [_as_json], level, errors_per_minute)


def _log(output: object, processors: list[Processor], level: str, errors_per_minute: float) -> FilteringBoundLogger:
    if errors_per_minute != UNLIMITED:
        processors.insert(0, _few_errors(errors_per_minute))
    log: FilteringBoundLogger = structlog.wrap_logger(output, processors, structlog.make_filtering_bound_logger(level))
    return log.bind()
