"""The name under which someone plays. This alone decides which names are remembered, and where those are sent.

Only a person's is remembered: a script gets what it asks for, every time.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

from noughts.protocol.names import has_ink, read_name
from noughts.protocol.replies import State
from noughts_cli.present.output import has_a_person
from noughts_cli.saved import person


class Use(Enum):
    """What a name is typed for."""

    FRIENDS = auto()
    STRANGERS = auto()
    ONE_DEVICE = auto()
    TOURNAMENT = auto()


def use_in(state: State) -> Use:
    return Use.TOURNAMENT if state.match else Use.STRANGERS if state.public or state.quick else Use.FRIENDS


def choose(use: Use, given: str | None, confirm: Callable[[str], str]) -> str | None:
    """The name to send. `confirm` shows a remembered one that strangers have not had, and gives the person's choice."""
    if given is None:
        if stated := _from_the_environment():
            return stated
        name = None if use is Use.TOURNAMENT else remembered()
        if not name or use is not Use.STRANGERS or person.saved_name().is_for_strangers:
            return name
        given = confirm(name)
    note(given, use)
    return given


def own() -> str | None:
    """The name that friends get."""
    return _from_the_environment() or remembered()


def _from_the_environment() -> str | None:
    return os.environ.get("NOUGHTS_NAME") or None


def remembered() -> str | None:
    with suppress(ValueError):
        return read_name(name) if has_a_person() and (name := person.saved_name().name) else None
    return None


def is_yet_to_be_asked() -> bool:
    """Whether this person has never given a name, not even a blank one."""
    return not (_from_the_environment() or person.name_path().exists())


def change(name: str) -> str:
    """Sets the name from the menu. Gives the reason if it will not be used."""
    try:
        read_name(name)
    except ValueError as error:
        return str(error)
    note(name, Use.FRIENDS)
    return "NOUGHTS_NAME is set, and is used in place of that name." if _from_the_environment() else ""


def forget(name: str | None) -> None:
    """Forgets a name that the site has refused, or that a host has taken away."""
    with suppress(ValueError):
        if name and remembered() == read_name(name):
            note("", Use.FRIENDS)


def note(name: str, use: Use) -> None:
    """Remembers a name. A blank one forgets the last, and one that the server would refuse changes nothing."""
    if has_a_person() and use in (Use.FRIENDS, Use.STRANGERS):
        with suppress(ValueError):
            person.save_name(read_name(name) if has_ink(name) else "", use is Use.STRANGERS)
