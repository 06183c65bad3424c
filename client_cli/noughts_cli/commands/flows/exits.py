"""How a command ends, after a room or a tournament."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from noughts_cli.client import Client, Tournament
from noughts_cli.errors import INTERRUPTED, Problem
from noughts_cli.present.unanswered import Unanswered

_MISTAKES_KEPT = "Your mistakes are kept as puzzles: noughts practice mistakes"


class Presenter(Protocol):
    leaving: bool
    unanswered: Unanswered

    @property
    def has_kept_mistakes(self) -> bool: ...

    def exit_message(self) -> str | None: ...


@contextmanager
def reporting_exit(presenter: Presenter, client: Client | Tournament) -> Iterator[None]:
    """Around either mode. Ctrl+C, or a place that is lost and was not given up, ends the command as a failure."""
    try:
        yield
    except asyncio.CancelledError:
        way_back = presenter.exit_message() or "Run the command again when you like."
        raise Problem(f"Stopped. {way_back}", INTERRUPTED) from None
    finally:
        notes = presenter.unanswered.last_words()
        # Once the place is gone, that says it all.
        for note in [] if client.ended else notes:
            print(note)
    if client.ended and not presenter.leaving:
        raise Problem(client.ended)
    if presenter.has_kept_mistakes:
        print(_MISTAKES_KEPT)
    if message := presenter.exit_message():
        print(message)
