"""The name that this user last played under. It is a convenience, so a file that cannot be used is passed over."""

from contextlib import suppress
from pathlib import Path

import msgspec

from noughts_cli.saved import files

FORMAT, FILE = 1, "name.json"


class SavedName(msgspec.Struct, frozen=True):
    format: int
    name: str = ""
    is_for_strangers: bool = False
    """The person has seen it go to strangers."""


def path() -> Path:
    return files.home() / FILE


def _load() -> SavedName:
    with suppress(OSError, ValueError, RecursionError):
        return msgspec.json.decode(path().read_bytes(), type=SavedName)
    return SavedName(FORMAT)


def read() -> SavedName:
    saved = _load()
    return saved if saved.format == FORMAT else SavedName(FORMAT)


def write(name: str, is_for_strangers: bool) -> None:
    """A newer version's file is left as it is."""
    saved = _load()
    wanted = SavedName(FORMAT, name, is_for_strangers or (saved.is_for_strangers and saved.name == name))
    if saved.format <= FORMAT and (saved != wanted or not path().exists()):
        with suppress(OSError):
            files.write(path(), msgspec.json.encode(wanted)).release()
