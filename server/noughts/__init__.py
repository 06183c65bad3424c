"""Tic-tac-toe as a library, and a room server to run inside a program. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from noughts.library import Board, analyze, choose, review
    from noughts.node.embedded import serve
    from noughts.protocol.coaching import Analysis, Review

__all__ = ["Analysis", "Board", "Review", "analyze", "choose", "review", "serve"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the library loads no server, and a command loads only what it needs.
        if name not in __all__:
            raise AttributeError(f"module 'noughts' has no attribute {name!r}")
        globals()[name] = getattr(
            import_module("noughts.node.embedded" if name == "serve" else "noughts.library"), name
        )
        return globals()[name]
