"""The log, on standard error: readable on a terminal, one JSON object a line otherwise."""

import sys
from collections.abc import MutableMapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
import structlog
from structlog.typing import FilteringBoundLogger, Processor

from noughts.node.limits import PerAddress
from noughts.node.settings import UNLIMITED


class _StandardError:
    def info(self, line: str) -> None:
        # A full disk or a closed pipe must not stop play.
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")

    debug = warning = error = info


def _as_json(logger: object, level: str, event: MutableMapping[str, Any]) -> str:
    event["level"], event["time"] = level, datetime.now(UTC)
    if "exc_info" in event:
        structlog.processors.format_exc_info(logger, level, event)
    return msgspec.json.encode(event).decode()


def _few_errors(per_minute: float) -> Processor:
    """Whoever finds a bug or a damaged record could otherwise fill the disk with it."""
    allowed = PerAddress(per_minute)

    def sift(logger: object, level: str, event: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
        if level in ("error", "exception") and not allowed.spend(event["event"]):
            raise structlog.DropEvent
        return event

    return sift


def open_log(level: str = "info", errors_per_minute: float = UNLIMITED, *, quiet: bool = False) -> FilteringBoundLogger:
    processors: list[Processor] = [_as_json]
    if sys.stderr.isatty():
        # The default traceback shows local variables, and one of them may be a token.
        console = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        processors = [structlog.processors.add_log_level, structlog.processors.TimeStamper("%H:%M:%S", False), console]
    if errors_per_minute != UNLIMITED:
        processors.insert(0, _few_errors(errors_per_minute))
    kind = structlog.make_filtering_bound_logger("critical" if quiet else level)
    log: FilteringBoundLogger = structlog.wrap_logger(_StandardError(), processors, kind).bind()
    return log
