"""The seats that this user can return to: one small file for each, which only they can read.

A terminal locks the file of the seat that it has open, so `resume` can prefer a seat that is not in use.
"""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_state_path

from noughts_cli.address import Address
from noughts_cli.client import Ticket

FORMAT = 1
_KEPT_FOR = 30 * 86_400


class SavedSeat(msgspec.Struct, frozen=True):
    format: int
    server: str
    room: str
    seat: int
    token: str


def _folder() -> Path:
    return user_state_path("noughts") / "seats"


def _lock(file: int) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def _in_use(path: Path) -> bool:
    with path.open() as file:
        return not _lock(file.fileno())


def saved_seats() -> list[SavedSeat]:
    """The last used first, except that those open in another terminal come last."""
    found = []
    for path in _folder().glob("*.json"):
        # A file that is damaged, or from a newer version, is left as it is.
        with suppress(OSError, ValueError):
            seat = msgspec.json.decode(path.read_bytes(), type=SavedSeat)
            used_at = path.stat().st_mtime
            if seat.format == FORMAT and time.time() - used_at > _KEPT_FOR:
                path.unlink()
            elif seat.format == FORMAT:
                found.append(((_in_use(path), -used_at), seat))
    return [seat for _, seat in sorted(found, key=lambda each: each[0])]


def forget(room: str, seat: int) -> None:
    with suppress(OSError):
        _path(room, seat).unlink()


def _path(room: str, seat: int) -> Path:
    return _folder() / f"{''.join(filter(str.isalnum, room))}-{seat}.json"


class SeatKeeper:
    """Keeps the file of one terminal's seat up to date."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._ticket: Ticket | None = None
        self._file: int | None = None

    def keep(self, ticket: Ticket | None) -> None:
        """None means that the seat is gone for good. Raises OSError, once for each seat."""
        if ticket == self._ticket:
            if ticket:
                with suppress(OSError):
                    os.utime(_path(ticket.room, ticket.seat))
            return
        if self._file is not None:
            os.close(self._file)
        if self._ticket:
            forget(self._ticket.room, self._ticket.seat)
        self._ticket, self._file = ticket, None
        if ticket:
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file, draft = tempfile.mkstemp(dir=_folder())
            saved = SavedSeat(FORMAT, str(self._address), ticket.room, ticket.seat, ticket.token)
            os.write(self._file, msgspec.json.encode(saved))
            os.fsync(self._file)
            _lock(self._file)
            Path(draft).replace(_path(ticket.room, ticket.seat))
