"""The name of whoever last used this account, which people may share, and where all that is saved of them lies.

The name is a convenience, so a file that cannot be used is passed over.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from noughts_cli.saved import files, progress, records, unanswered
from noughts_cli.saved.files import FORMAT


class SavedName(files.Versioned, frozen=True):
    name: str = ""
    is_for_strangers: bool = False
    """Whether the person has seen this name go to strangers."""


def name_path() -> Path:
    return files.home() / "name.json"


def saved_name() -> SavedName:
    with suppress(OSError, ValueError):
        return files.read(name_path(), SavedName)
    return SavedName(FORMAT)


def save_name(name: str, is_for_strangers: bool) -> None:
    """Saves the name, unless the file is a newer version's."""
    with suppress(OSError, ValueError, RecursionError):
        if msgspec.json.decode(name_path().read_bytes(), type=files.Versioned).format > FORMAT:
            return
    saved = saved_name()
    wanted = SavedName(FORMAT, name, is_for_strangers or (saved.is_for_strangers and saved.name == name))
    with suppress(OSError):
        files.write(name_path(), msgspec.json.encode(wanted)).close()


def paths() -> list[Path]:
    """All the person's files, even those that are damaged or from a newer version, as they may hold a token."""
    home = files.home()
    held = [path for folder in (*records.FOLDERS, unanswered.FOLDER) for path in home.glob(f"{folder}/*.json")]
    return [*held, *home.glob(name_path().name), *home.glob(progress.FILE)]
