"""A menu, as both terminal modes show it."""

from collections.abc import Callable
from dataclasses import dataclass

Action = Callable[[], bool | None]
"""It gives True to lead back to the menu."""


@dataclass(frozen=True, slots=True)
class Question:
    """An entry that needs a line of text before it can be done."""

    prompt: str
    then: Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    about: str
    leads_to: "Action | Question | list[Entry]"
    board: str | None = None
    """That of the game to which it leads."""
