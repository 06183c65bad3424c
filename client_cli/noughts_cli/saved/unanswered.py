"""The requests that were still waiting when the person quit, for the command's exit message.

A terminal that is closed has no exit message, so those that are slow are also noted on disk, for the next command.
"""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import msgspec

from noughts.protocol.names import printable
from noughts_cli.client import Client, Tournament
from noughts_cli.saved import files

FOLDER = "waiting"
# The seconds after which a request is shown as waiting, or its key would seem to have been missed.
SLOW_AFTER = 0.3


class _Notes(files.Versioned, frozen=True):
    notes: list[str]


def take_notes() -> str:
    """The notes that dead terminals have left. Each is given only once."""
    notes = []
    for path in (files.home() / FOLDER).glob("*.json"):
        if held := files.hold(path):
            with suppress(OSError, ValueError):
                saved = files.read(path, _Notes)
                path.unlink()
                notes += saved.notes
            held.close()
    return printable(" ".join(["A terminal was closed before the server answered.", *notes])) if notes else ""


class Unanswered:
    def __init__(self, *clients: Client | Tournament) -> None:
        self.notes: list[str] = []
        self.clients = list(clients)
        self._path = files.home() / FOLDER / f"{secrets.token_hex(8)}.json"
        self._held: BinaryIO | None = None

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Wraps a request. The client notes on its cancellation what has not happened."""
        timer = asyncio.get_running_loop().call_later(SLOW_AFTER, self._save)
        try:
            yield
        except asyncio.CancelledError as error:
            self.notes += getattr(error, "__notes__", [])
            raise
        finally:
            timer.cancel()
            self._save()

    def exit_notes(self) -> list[str]:
        self.clients = []
        self._save()
        return self.notes

    def _save(self) -> None:
        notes = [note for client in self.clients for note in client.waiting]
        before, self._held = self._held, None
        with suppress(OSError):
            if notes:
                self._held = files.write(self._path, msgspec.json.encode(_Notes(files.FORMAT, notes)))
            elif before:
                self._path.unlink()
        if before:
            before.close()
