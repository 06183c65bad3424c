"""A file for each seat and tournament that this user can return to, and for each request that may have got a seat."""

import hashlib
import json
import math
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from noughts_cli.saved import files
from noughts_cli.saved.entries import Entry, Join, QuickMatch

FORMAT = 1
_DAY = 86_400


class SavedSeat(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    server: str
    room: str
    seat: int
    token: str
    other_token: str | None = None
    """That of the other seat, if two people play on this device."""

    @property
    def path(self) -> Path:
        return files.home() / "seats" / f"{''.join(filter(str.isalnum, self.room))}-{self.seat}.json"

    @property
    def kept_for(self) -> float:
        # Only its server knows how long a room lasts.
        return math.inf


class SavedRequest(msgspec.Struct, frozen=True):
    """Sent again with its token, it gives the seat that it gave before, or else takes one now."""

    format: int
    server: str
    entry: Entry
    token: str

    @property
    def room(self) -> str | None:
        return self.entry.room if isinstance(self.entry, Join) else None

    @property
    def path(self) -> Path:
        return _path_by_token("requests", self.token)

    @property
    def kept_for(self) -> float:
        # A server remembers for ten minutes where it sent a seeker's token.
        return 600 if isinstance(self.entry, QuickMatch) else _DAY


class SavedPlace(msgspec.Struct, frozen=True):
    """In a tournament. Sent with its name, the token returns to its place, or else takes one now."""

    format: int
    server: str
    tournament: str
    name: str
    token: str
    rooms: tuple[tuple[int, str], ...] = ()
    """Each round that the player was paired in, with its room. The server names only the last."""
    is_over: bool = False

    @property
    def room(self) -> str:
        """The code by which `noughts resume` finds it."""
        return self.tournament

    @property
    def path(self) -> Path:
        return _path_by_token("tournaments", self.token)

    @property
    def kept_for(self) -> float:
        # Each change gives a tournament 30 more days, so one that goes on outlasts a player's long absence.
        return (30 if self.is_over else 365) * _DAY


Saved = SavedSeat | SavedRequest | SavedPlace
FOLDERS: dict[str, type[Saved]] = {"seats": SavedSeat, "requests": SavedRequest, "tournaments": SavedPlace}


def _path_by_token(folder: str, token: str) -> Path:
    return files.home() / folder / f"{hashlib.sha256(token.encode()).hexdigest()[:16]}.json"


def everything() -> list[Saved]:
    """The last used first, except that those open in another terminal come last."""
    found = []
    for folder, kind in FOLDERS.items():
        for path in (files.home() / folder).glob("*.json"):
            # A file that is damaged, or from a newer version, is left as it is.
            with suppress(OSError, ValueError):
                saved: Saved = msgspec.json.decode(path.read_bytes(), type=kind)
                if saved.format != FORMAT:
                    continue
                in_use, age = files.is_in_use(path), time.time() - path.stat().st_mtime
                if age > saved.kept_for and not in_use:
                    path.unlink()
                else:
                    found.append(((in_use, age), saved))
    return [saved for _, saved in sorted(found, key=lambda each: each[0])]


def write(saved: Saved) -> files.HeldFile:
    # Unlike msgspec, json can write a name that is not valid Unicode, which it is for the server to refuse.
    return files.write(saved.path, json.dumps(msgspec.to_builtins(saved)).encode())


def forget(saved: Saved) -> None:
    """Another terminal may have taken the same seat since, with a newer token. That one stays."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if json.loads(saved.path.read_bytes())["token"] == saved.token:
            saved.path.unlink()


def forget_request(token: str) -> None:
    with suppress(OSError):
        _path_by_token("requests", token).unlink()
