"""The menu, as both terminal modes show it."""

from collections.abc import Callable
from dataclasses import dataclass

Action = Callable[[], "str | Item | None"]
"""Work that is done outside the menu. It gives a notice to come back with, or an item whose list to open."""
ASK_NAME = "What is your name? Friends will see it. You can leave it blank."


@dataclass(frozen=True, slots=True)
class Question:
    """A request for some text, without which an item cannot be done."""

    prompt: str
    then: Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    about: str
    leads_to: "Action | Question | list[Item]"
    board: str | None = None
    """The board of the game to which it leads."""
