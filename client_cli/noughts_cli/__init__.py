"""The noughts client. The names in `__all__` are the whole public Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from noughts.protocol.errors import Refused
    from noughts.protocol.replies import State
    from noughts.protocol.tournament_replies import Standing
    from noughts_cli.client import Admin, Analysis, Client, Review, Ticket, Tournament
    from noughts_cli.errors import Unreachable

__all__ = [
    "Admin",
    "Analysis",
    "Client",
    "Refused",
    "Review",
    "Standing",
    "State",
    "Ticket",
    "Tournament",
    "Unreachable",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that commands which need no network start quickly.
    if name in __all__:
        return getattr(import_module("noughts_cli.client"), name)
    raise AttributeError(name)
