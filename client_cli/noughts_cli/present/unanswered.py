"""The requests that were still waiting when the person quit, for the command's last words."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

# The seconds after which a request is shown as waiting, or its key would seem to have been missed.
SLOW_AFTER = 0.3


class Unanswered:
    def __init__(self) -> None:
        self.notes: list[str] = []

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Around a request. The client notes on its cancellation what has not happened."""
        try:
            yield
        except asyncio.CancelledError as error:
            self.notes += getattr(error, "__notes__", [])
            raise
