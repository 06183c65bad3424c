"""What a terminal's waiting requests may not have done, for the next command to say if its window is closed."""

import secrets
from contextlib import suppress

import msgspec

from noughts.protocol.names import printable
from noughts_cli.saved import files

FORMAT, FOLDER = 1, "waiting"


class _Notes(msgspec.Struct, frozen=True):
    format: int
    notes: list[str]


class WaitingFile:
    def __init__(self) -> None:
        self._path = files.home() / FOLDER / f"{secrets.token_hex(8)}.json"
        self._held: files.HeldFile | None = None

    def keep(self, notes: list[str]) -> None:
        before, self._held = self._held, None
        with suppress(OSError):
            if notes:
                self._held = files.write(self._path, msgspec.json.encode(_Notes(FORMAT, notes)))
            elif before:
                self._path.unlink()
        if before:
            before.release()


def take_notes() -> str:
    """Those of terminals that have died. Each is given only once."""
    notes = []
    for path in (files.home() / FOLDER).glob("*.json"):
        if held := files.hold(path):
            with suppress(OSError, ValueError):
                if (saved := msgspec.json.decode(path.read_bytes(), type=_Notes)).format == FORMAT:
                    path.unlink()
                    notes += saved.notes
            held.release()
    return printable(" ".join(["A terminal was closed before the server answered.", *notes])) if notes else ""
