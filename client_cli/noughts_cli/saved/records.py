"""A file for each seat and tournament that this user can return to, and for each request that may have got a seat.

A server that does not know a token may be running on the wrong data. So its word only hides a record, which is then
left off every list until that server knows it again. Only the person's own act, or age, deletes one.
"""

import hashlib
import json
import math
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import asdict, replace

from noughts_cli.client import Client
from noughts_cli.saved import files

DAY = 86_400
_YEAR = 365 * DAY


class Create(msgspec.Struct, frozen=True, tag="create"):
    name: str | None = None
    mark: str | None = None
    bot: str | None = None
    clock: tuple[float, float] | None = None
    public: bool = False
    start: tuple[str, ...] = ()
    sharp: bool = False
    patient: bool = False

    async def send(self, client: Client, token: str) -> None:
        await client.create(**{**asdict(self), "start": self.start or None}, token=token)


class Join(msgspec.Struct, frozen=True, tag="join"):
    room: str
    name: str | None = None
    nonce: str | None = None
    """A nonce, if the token is a personal link's key, which must never take a free seat."""

    async def send(self, client: Client, token: str) -> None:
        if self.nonce:
            await client.resume(self.room, token, nonce=self.nonce)
        else:
            await client.join(self.room, name=self.name, token=token)


class QuickMatch(msgspec.Struct, frozen=True, tag="quick_match"):
    name: str | None = None

    async def send(self, client: Client, token: str) -> None:
        await client.quick_match(name=self.name, token=token)


# The three ways to ask for a seat. They are saved as they are, so their fields are part of a stored format.
SeatRequest = Create | Join | QuickMatch


class SavedSeat(files.Versioned, frozen=True, omit_defaults=True):
    server: str
    room: str
    seat: int
    token: str
    other_token: str | None = None
    """The other seat's token, if two people play on this device."""
    is_hidden: bool = False

    @property
    def path(self) -> Path:
        return files.home() / "seats" / f"{''.join(filter(str.isalnum, self.room))}-{self.seat}.json"

    @property
    def kept_for(self) -> float:
        # Only its server knows how long a room lasts.
        return _YEAR if self.is_hidden else math.inf


class SavedRequest(files.Versioned, frozen=True):
    """A request for a seat. Sent again with its token, it gives the seat that it gave before, or else takes one."""

    server: str
    request: SeatRequest = msgspec.field(name="entry")
    token: str
    is_hidden: bool = False

    @property
    def room(self) -> str | None:
        return self.request.room if isinstance(self.request, Join) else None

    @property
    def path(self) -> Path:
        return _path_by_token("requests", self.token)

    @property
    def kept_for(self) -> float:
        # A server remembers for ten minutes where it sent a seeker's token.
        return 600 if isinstance(self.request, QuickMatch) else DAY


class SavedPlace(files.Versioned, frozen=True):
    """A place in a tournament. Sent with its name, the token returns to its place, or else takes one now."""

    server: str
    tournament: str
    name: str
    token: str
    rooms: tuple[tuple[int, str], ...] = ()
    """Each round that the player was paired in, with its room. The server names only the last."""
    is_over: bool = False
    is_hidden: bool = False
    nonce: str | None = None
    """A nonce, if the token is a personal link's key and the server has yet to give the real one."""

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
        return _YEAR


Saved = SavedSeat | SavedRequest | SavedPlace
FOLDERS: dict[str, type[Saved]] = {"seats": SavedSeat, "requests": SavedRequest, "tournaments": SavedPlace}


def _path_by_token(folder: str, token: str) -> Path:
    return files.home() / folder / f"{hashlib.sha256(token.encode()).hexdigest()[:16]}.json"


def everything() -> list[Saved]:
    """Every record, the last used first, except that those open in another terminal come last."""
    found = []
    for folder, kind in FOLDERS.items():
        for path in (files.home() / folder).glob("*.json"):
            # A file that is damaged, or from a newer version, is left as it is.
            with suppress(OSError, ValueError):
                saved: Saved = files.read(path, kind)
                in_use, age = files.is_in_use(path), time.time() - path.stat().st_mtime
                if age > saved.kept_for and not in_use:
                    path.unlink()
                else:
                    found.append(((in_use, age), saved))
    return [saved for _, saved in sorted(found, key=lambda each: each[0])]


def write(saved: Saved) -> BinaryIO:
    # Unlike msgspec, json can write a name that is not valid Unicode, which it is for the server to refuse.
    return files.write(saved.path, json.dumps(msgspec.to_builtins(saved)).encode())


def _is_on_disk(saved: Saved) -> bool:
    """Whether the record's file still has its token. Another terminal may have taken the seat with a newer one."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return bool(json.loads(saved.path.read_bytes())["token"] == saved.token)
    return False


def set_hidden(saved: Saved, is_hidden: bool) -> None:
    """Hides or shows a record. It keeps its age, as this is no use of it."""
    if saved.is_hidden != is_hidden and _is_on_disk(saved):
        with suppress(OSError):
            before = saved.path.stat()
            write(replace(saved, is_hidden=is_hidden)).close()
            os.utime(saved.path, (before.st_atime, before.st_mtime))


def forget(saved: Saved) -> None:
    if _is_on_disk(saved):
        with suppress(OSError):
            saved.path.unlink()


def forget_request(token: str) -> None:
    with suppress(OSError):
        _path_by_token("requests", token).unlink()
