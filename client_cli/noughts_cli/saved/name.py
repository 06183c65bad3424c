"""The name that this user last played under. It is a convenience, so a file that cannot be used is passed over."""

from contextlib import suppress
from pathlib import Path

import msgspec

from noughts_cli.saved import files

FORMAT, FILE = 1, "name.json"


class SavedName(msgspec.Struct, frozen=True):
    format: int
    name: str = ""


def _path() -> Path:
    return files.home() / FILE


def _load() -> SavedName:
    with suppress(OSError, ValueError, RecursionError):
        return msgspec.json.decode(_path().read_bytes(), type=SavedName)
    return SavedName(FORMAT)


def read() -> str | None:
    saved = _load()
    return saved.name if saved.format == FORMAT and saved.name else None


def write(name: str) -> None:
    """A newer version's file is left as it is."""
    saved = _load()
    if saved.format <= FORMAT and saved.name != name:
        with suppress(OSError):
            files.write(_path(), msgspec.json.encode(SavedName(FORMAT, name))).release()
