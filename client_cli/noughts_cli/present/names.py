"""The name under which someone plays. Only a person's is remembered: a script gets what it asks for, every time."""

import os
from contextlib import suppress

from noughts.protocol.names import has_ink, read_name
from noughts_cli.present.output import has_a_person
from noughts_cli.saved import name as saved_name


def stated_name(given: str | None) -> str | None:
    """The one that the command gives, which is remembered, or else NOUGHTS_NAME."""
    if given is None:
        return os.environ.get("NOUGHTS_NAME") or None
    remember(given)
    return given


def chosen_name(given: str | None) -> str | None:
    stated = stated_name(given)
    return remembered() if stated is None else stated


def remembered() -> str | None:
    with suppress(ValueError):
        return read_name(name) if has_a_person() and (name := saved_name.read()) else None
    return None


def change(name: str) -> str:
    """From the menu. Gives the reason if it will not be used."""
    try:
        read_name(name)
    except ValueError as error:
        return str(error)
    remember(name)
    return "" if stated_name(None) is None else "NOUGHTS_NAME is set, and is used in place of that name."


def forget(refused: str | None) -> None:
    if refused and has_ink(refused) and remembered() == read_name(refused):
        remember("")


def remember(name: str) -> None:
    """A blank one forgets the last. One that the server would refuse changes nothing."""
    if has_a_person():
        with suppress(ValueError):
            saved_name.write(read_name(name) if has_ink(name) else "")
