"""All the stored values that a node has a use for just now, by code."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, Protocol, TypeVar

from noughts.node.live.live_value import LiveValue
from noughts.rooms.record import kind_of
from noughts.store.base import Stored


class _Live(Protocol):
    @property
    def live(self) -> LiveValue[Any]: ...


Live = TypeVar("Live", bound=_Live)


class Registry(Generic[Live]):
    """Those of one kind."""

    def __init__(self, make: Callable[[str, Callable[[str], None]], Live]) -> None:
        """`make` is given a code, and what to call with it once the value is unused."""
        self._make = make
        self._held: dict[str, Live] = {}

    def __len__(self) -> int:
        return len(self._held)

    def __contains__(self, code: str) -> bool:
        return code in self._held

    def __iter__(self) -> Iterator[Live]:
        return iter(self._held.values())

    def get(self, code: str) -> Live:
        """Use it at once: it is dropped when its last user leaves it empty."""
        held = self._held.get(code)
        if held is None:
            held = self._held[code] = self._make(code, self._held.__delitem__)
        return held


class Registries:
    """Those of every kind, as the heartbeat sees them."""

    def __init__(self, by_kind: Mapping[str, Registry[Any]]) -> None:
        self._by_kind = by_kind

    def __len__(self) -> int:
        return sum(map(len, self._by_kind.values()))

    def _values(self) -> Iterator[LiveValue[Any]]:
        return (held.live for registry in self._by_kind.values() for held in registry)

    def timers(self) -> int:
        return sum(value.has_timer for value in self._values())

    def hear(self, code: str, stored: Stored | None) -> None:
        holders = [registry for registry in self._by_kind.values() if code in registry]
        for registry in holders:
            registry.get(code).live.hear(stored)
        # The value says that this node has a socket there, as it can after a write that landed late.
        if stored and not holders and (kind := kind_of(stored.data)) in self._by_kind:
            self._by_kind[kind].get(code).live.sync()

    def resync(self) -> None:
        for value in self._values():
            value.resync()

    def nodes_stopped(self, nodes: frozenset[str]) -> None:
        for value in self._values():
            value.nodes_stopped(nodes)
