"""Small files that only their owner can read, written whole or not at all, and locked while a terminal uses them."""

import os
import sys
import tempfile
from pathlib import Path

from platformdirs import user_state_path


def home() -> Path:
    return user_state_path("noughts")


class HeldFile:
    """The lock lasts until `release`, or until the process ends in any way. Windows has no such lock."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


def write(path: Path, data: bytes) -> HeldFile:
    """It is locked before it has its name, so no other terminal can take it for one that was left behind."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    os.write(descriptor, data)
    os.fsync(descriptor)
    held = _lock(descriptor)
    assert held
    Path(draft).replace(path)
    return held


def hold(path: Path) -> HeldFile | None:
    """None if another terminal has it, or if it is gone."""
    try:
        # NFS locks only a file that is open for writing.
        return _lock(os.open(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY))
    except OSError:
        return None


def is_in_use(path: Path) -> bool:
    if held := hold(path):
        held.release()
    return held is None


def _lock(descriptor: int) -> HeldFile | None:
    if sys.platform == "win32":
        # There, a file that is open cannot be renamed or deleted.
        os.close(descriptor)
        return HeldFile(None)
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    except OSError:
        # Some network folders have no locks at all. A seat is still worth saving there.
        pass
    return HeldFile(descriptor)
