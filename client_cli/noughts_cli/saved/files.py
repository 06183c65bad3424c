"""Small files that only their owner can read, written whole or not at all, and locked while a terminal uses them."""

import os
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec
from platformdirs import user_state_path

FORMAT = 1


class Versioned(msgspec.Struct, frozen=True):
    format: int


Record = TypeVar("Record", bound=Versioned)


def home() -> Path:
    return user_state_path("noughts")


def read(path: Path, kind: type[Record]) -> Record:
    """The record in a file. Raises OSError, or ValueError for a file that is damaged or from a newer version."""
    try:
        record = msgspec.json.decode(path.read_bytes(), type=kind)
    except RecursionError:
        raise ValueError(path) from None
    if record.format != FORMAT:
        raise ValueError(path)
    return record


def write(path: Path, data: bytes) -> BinaryIO:
    """The new file, locked until it is closed. It is locked before it has its name, so it never seems left behind."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    os.write(descriptor, data)
    os.fsync(descriptor)
    held = _lock(descriptor)
    assert held
    Path(draft).replace(path)
    return held


def hold(path: Path) -> BinaryIO | None:
    """The file, locked until it is closed; or None if another terminal has it, or if it is gone."""
    try:
        # NFS locks only a file that is open for writing.
        return _lock(os.open(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY))
    except OSError:
        return None


def is_in_use(path: Path) -> bool:
    if held := hold(path):
        held.close()
    return held is None


def _lock(descriptor: int) -> BinaryIO | None:
    file = os.fdopen(descriptor, "rb", buffering=0)
    if sys.platform == "win32":
        # Windows has no such lock, and there a file that is open cannot be renamed or deleted.
        file.close()
        return file
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    except OSError:
        # Some network folders have no locks at all. A seat is still worth saving there.
        pass
    return file
