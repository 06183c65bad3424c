"""All the values that a node has a use for just now, by code, and what happens to one that meets a bug."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Generic, TypeVar

from noughts.node.live.audience import Entry
from noughts.node.live.kind import Kind, Services
from noughts.node.live.live_value import LiveValue, Owner
from noughts.node.live.peer import Peer
from noughts.node.live.stored_copy import Failed
from noughts.node.timers import Timeouts
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.rooms.record import kind_of
from noughts.rooms.room import Moment
from noughts.store.base import Stored
from noughts.words import t

Answer = TypeVar("Answer")
Live = TypeVar("Live", bound=LiveValue[Any, Any])
_OUTSIDE = {
    "room": t("You are not in a room. Create one, or join one."),
    "tournament": t("You are not in a tournament. Create one, or join one."),
}

# After its first bug a value can be used again at once. Each further one doubles the wait, until a minute has none.
_LONGEST_BACKOFF, _FORGIVEN_AFTER = 32, 60
# Peers who are back this soon after a bug never show as offline.
_BACK_WITHIN = 5


class Registry(Generic[Live]):
    """Those of one kind."""

    def __init__(self, kind: Kind[Any], services: Services, make: Callable[[str, Owner], Live]) -> None:
        self.kind, self.services, self._make = kind, services, make
        self._loop = asyncio.get_running_loop()
        self._live: dict[str, Live] = {}
        # For each code that has lately met a bug: the seconds of its backoff, and when that ends.
        self._backoffs: dict[str, tuple[int, float]] = {}
        self._forgiving = Timeouts[str](_FORGIVEN_AFTER, self._backoffs.__delitem__)

    def __len__(self) -> int:
        return len(self._live)

    def __contains__(self, code: str) -> bool:
        return code in self._live

    def __iter__(self) -> Iterator[Live]:
        return iter(list(self._live.values()))

    def hold(self, code: str) -> Live:
        """For a `with`: the value stays this node's only one of that code until the block ends. May raise Failed."""
        live = self._live.get(code)
        if live is None:
            if code in self._backoffs and self._loop.time() < self._backoffs[code][1]:
                raise Failed()
            live = self._live[code] = self._make(code, self)
        return live

    def hold_for(self, peer: Peer) -> Live:
        """As `hold`, for the one that the peer is in."""
        code = peer.places.get(self.kind.name)
        if code is None:
            raise Refused(Code.NOT_IN_ROOM, _OUTSIDE[self.kind.name])
        return self._live[code]

    async def create(self, codes: Iterable[str], make: Callable[[str, Moment], Any], entry: Entry) -> None:
        """Makes a value under the first code that is free, and lets its creator in. A repeat finds what it made."""
        for code in codes:
            with self.hold(code) as live:
                while not await live.create(make, [entry]):
                    try:
                        return await live.resume(entry)
                    except Refused as refusal:
                        if isinstance(refusal, OtherKind) or refusal.code in (Code.BAD_TOKEN, Code.UNREADABLE_ROOM):
                            break
                        # If it has gone meanwhile, the code is free after all.
                        if refusal.code != self.kind.missing().code:
                            raise
                else:
                    return None
        raise AssertionError("The codes never run out.")

    def run(self, code: str, action: Callable[[Live], object]) -> None:
        """For a caller that no bug of this value's may reach."""
        with suppress(Refused), self.hold(code) as live:
            action(live)

    def contain(self, code: str, work: Callable[[], Answer]) -> Answer:
        """For pure work on a value that is not held. A bug in it counts as that value's, and raises Failed."""
        try:
            return work()
        except Exception:
            with self.hold(code):
                raise

    def later(self, code: str, seconds: float, action: Callable[[], None]) -> None:
        def ring() -> None:
            if code in self._live:
                self.run(code, lambda live: action())

        self._loop.call_later(seconds, ring)

    def release(self, live: Live) -> None:
        """By identity: after a bug, its code may have a new value already."""
        if self._live.get(live.code) is live:
            del self._live[live.code]

    def fail(self, live: Live, bug: Exception) -> None:
        """Drops the copy and closes its sockets. The store has all that matters, and the clients come back to that."""
        self.services.log.error(f"{self.kind.name}_failed", exc_info=bug, **{self.kind.name: live.code})
        self.services.metrics.bugs.labels(self.kind.name).inc()
        if live.copy.has_failed:
            return
        live.copy.has_failed = True
        live.alarm.cancel()
        self.release(live)
        wait = min(self._backoffs[live.code][0] * 2 or 1, _LONGEST_BACKOFF) if live.code in self._backoffs else 0
        self._backoffs[live.code] = wait, self._loop.time() + wait
        self._forgiving.start(live.code)
        # The store still says that they are here. If putting that right fails too, it comes back to this line.
        self._loop.call_later(wait + _BACK_WITHIN, self.run, live.code, LiveValue.sync)
        for peer in [*live.audience.players, *live.audience.watchers]:
            live.audience.remove(peer)
            # A turn later, so that the request which met the bug is answered first.
            self._loop.call_soon(peer.socket.close, "bug")


class Registries:
    """Those of every kind, as the heartbeat sees them."""

    def __init__(self, *registries: Registry[Any]) -> None:
        self._by_kind = {registry.kind.name: registry for registry in registries}

    def __len__(self) -> int:
        return sum(map(len, self._by_kind.values()))

    def timers(self) -> int:
        return sum(live.alarm.is_set for registry in self._by_kind.values() for live in registry)

    def hear(self, code: str, stored: Stored | None) -> None:
        kinds = [kind for kind, registry in self._by_kind.items() if code in registry]
        # A value can name this node when it has no socket there, as after a write that landed late.
        for kind in kinds or ([kind_of(stored.data)] if stored else []):
            if kind in self._by_kind:
                self._by_kind[kind].run(code, lambda live: live.hear(stored))

    def resync(self) -> None:
        for registry in self._by_kind.values():
            for live in registry:
                live.resync()

    def nodes_stopped(self, nodes: frozenset[str]) -> None:
        for registry in self._by_kind.values():
            for live in registry:
                live.nodes_stopped(nodes)

    def disconnect(self, peer: Peer) -> None:
        for kind, code in list(peer.places.items()):
            self._by_kind[kind].run(code, lambda live: live.disconnect(peer))
