"""The name under which a command plays."""

import os


def chosen_name(given: str | None) -> str | None:
    """The one that the command gives, or else NOUGHTS_NAME."""
    return given if given is not None else os.environ.get("NOUGHTS_NAME") or None
