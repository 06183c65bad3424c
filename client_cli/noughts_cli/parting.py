"""How a person's stay ends, in a room or in a tournament."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from noughts_cli.client import Client, Tournament
from noughts_cli.errors import Problem

_MISTAKES_KEPT = "Your mistakes are kept as puzzles: noughts practice mistakes"


class Stay(Protocol):
    leaving: bool

    @property
    def has_kept_mistakes(self) -> bool: ...

    def parting(self) -> str | None: ...


@contextmanager
def seen_off(stay: Stay, member: Client | Tournament) -> Iterator[None]:
    """Around either mode. Ctrl+C, or a place that is lost and was not given up, ends the command as a failure."""
    try:
        yield
    except asyncio.CancelledError:
        raise Problem(f"Stopped. {stay.parting() or 'Run the command again when you like.'}", 130) from None
    if member.ended and not stay.leaving:
        raise Problem(member.ended)
    if stay.has_kept_mistakes:
        print(_MISTAKES_KEPT)
    if parting := stay.parting():
        print(parting)
