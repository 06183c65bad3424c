"""The noughts client. The names in `noughts_cli.client.__all__` are the whole public Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from noughts_cli.client import *  # noqa: F403


def __getattr__(name: str) -> object:
    # Loaded on first use, so that commands which need no network start quickly.
    if name == "__all__" or (name[:1].isupper() and name in import_module("noughts_cli.client").__all__):
        return getattr(import_module("noughts_cli.client"), name)
    raise AttributeError(name)
