"""What a client must know of a request that changes something, so that it happens once or is named as not done.

The tables are in `room_changes` and `tournament_changes`. The browser's `net/` has the same ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from noughts_cli.client.socket import Frame

View = TypeVar("View")


@dataclass(slots=True)
class Attempt(Generic[View]):
    """One request, from when it is asked for until it has ended."""

    request: Frame
    seen: View
    """What was on show when it was asked for."""
    before: View
    """What was so when the first of its unanswered frames was sent."""
    now: View
    is_inside: bool = True
    in_doubt: bool = False
    """A frame of it may have been stored, or may yet be."""
    has_crossed: bool = False
    """It went out at once, and another change got to the server first."""


@dataclass(frozen=True, slots=True)
class Change(Generic[View]):
    """A new request has to answer each question. Only the rare exceptions at the end have defaults."""

    not_done: str
    maybe_not_done: str
    """Both are sentences, whose blanks are the request's fields."""
    took_effect: Callable[[Attempt[View]], bool]
    """Asked only while it is in doubt."""
    obstacles: tuple[Callable[[Attempt[View]], str | None], ...]
    """Each says why it must not be sent, if what the person saw no longer holds."""
    guards: Callable[[View], Frame]
    """The fields that make the server refuse a frame that comes late."""
    is_covered_up: Callable[[Attempt[View]], bool] | None = None
    """Whether what has happened since would have wiped out the signs that it took effect."""
    is_fleeting: bool = False
    """It is worth nothing later: it waits for nothing, nothing waits for it, and it is never sent twice."""
