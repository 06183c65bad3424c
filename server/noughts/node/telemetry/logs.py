"""The log, on standard error: readable on a terminal, one JSON object a line otherwise."""

import asyncio
import logging
import sys
from collections.abc import MutableMapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
import structlog
from structlog.typing import FilteringBoundLogger, Processor


class _Sink:
    """Writes the lines of one turn of the event loop together."""

    def __init__(self) -> None:
        self.takes_json = False
        self._lines: list[str] = []

    def info(self, line: str) -> None:
        if not self._lines:
            asyncio.get_running_loop().call_soon(self.flush)
        self._lines.append(line)

    def warning(self, line: str) -> None:
        self._lines.append(line)
        self.flush()

    error = warning

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        if lines:
            # A full disk or a closed pipe must not stop play.
            with suppress(OSError):
                print("\n".join(lines), file=sys.stderr, flush=True)


_sink = _Sink()
flush = _sink.flush
_encoder = msgspec.json.Encoder()


def _as_json(logger: object, level: str, event: MutableMapping[str, Any]) -> str:
    event["level"], event["time"] = level, datetime.now(UTC)
    if "exc_info" in event:
        structlog.processors.format_exc_info(logger, level, event)
    return _encoder.encode(event).decode()


def info_each(log: FilteringBoundLogger, events: list[dict[str, Any]]) -> None:
    """The lines that `log.info(**each)` would write. JSON is encoded in one go, which takes 7% off a move."""
    if events and _sink.takes_json and log.is_enabled_for(logging.INFO):
        stamp = {"level": "info", "time": datetime.now(UTC)}
        _sink.info(_encoder.encode_lines([each | stamp for each in events]).decode().removesuffix("\n"))
    else:
        for each in events:
            log.info(**each)


def open_log(*, quiet: bool = False) -> FilteringBoundLogger:
    processors: list[Processor] = [_as_json]
    _sink.takes_json = not sys.stderr.isatty()
    if not _sink.takes_json:
        # The default traceback shows local variables, and one of them may be a token.
        console = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        processors = [
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("%H:%M:%S", False),
            console,
        ]
    kind = structlog.make_filtering_bound_logger(logging.CRITICAL if quiet else logging.INFO)
    log: FilteringBoundLogger = structlog.wrap_logger(_sink, processors, kind).bind()
    return log
