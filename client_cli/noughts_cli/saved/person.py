"""All that is saved of whoever last used this account, which people may share."""

from pathlib import Path

from noughts_cli.saved import files, name, progress, records, waiting


def _paths() -> list[Path]:
    """Also those that are damaged or from a newer version, as they may hold a token."""
    home = files.home()
    held = [path for folder in (*records.FOLDERS, waiting.FOLDER) for path in home.glob(f"{folder}/*.json")]
    return [*held, *home.glob(name.FILE), *home.glob(progress.FILE)]


def is_remembered() -> bool:
    return bool(_paths())


def forget() -> None:
    for path in _paths():
        path.unlink(missing_ok=True)
