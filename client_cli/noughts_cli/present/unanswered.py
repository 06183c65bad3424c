"""The requests that were still waiting when the person quit, for the command's last words.

A terminal that is closed has no last words, so those that are slow are also noted on disk.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from noughts_cli.client import Client, Tournament
from noughts_cli.saved.waiting import WaitingFile

# The seconds after which a request is shown as waiting, or its key would seem to have been missed.
SLOW_AFTER = 0.3


class Unanswered:
    def __init__(self, *clients: Client | Tournament) -> None:
        self.notes: list[str] = []
        self.clients, self._file = list(clients), WaitingFile()

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Around a request. The client notes on its cancellation what has not happened."""
        timer = asyncio.get_running_loop().call_later(SLOW_AFTER, self._save)
        try:
            yield
        except asyncio.CancelledError as error:
            self.notes += getattr(error, "__notes__", [])
            raise
        finally:
            timer.cancel()
            self._save()

    def last_words(self) -> list[str]:
        self._file.keep([])
        return self.notes

    def _save(self) -> None:
        self._file.keep([note for client in self.clients for note in client.waiting])
