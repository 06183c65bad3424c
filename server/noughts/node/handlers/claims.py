"""Where each quick match that brought its own token was sent, so that the same request again finds the same seat."""

from contextlib import suppress

import msgspec

from noughts.node.live.kind import Services
from noughts.store.base import Stored, Write

FORMAT = 1
_KEPT_FOR_MS = 600_000


class _Record(msgspec.Struct):
    format: int
    room: str


class Claim(msgspec.Struct, frozen=True):
    key: str
    stamp: str | None = None
    room: str | None = None


class Claims:
    """A claim is stored before the seat is taken, under a name that no room can have."""

    def __init__(self, services: Services, room_ttl: int) -> None:
        self._store, self._clock, self._stamps = services.store, services.clock, services.stamps
        self._ttl = min(room_ttl, _KEPT_FOR_MS)

    async def read(self, key: str) -> Claim:
        stored = await self._store.read(f"claim:{key}")
        if stored is None:
            return Claim(key)
        with suppress(msgspec.DecodeError):
            return Claim(key, stored.stamp, msgspec.json.decode(stored.data, type=_Record).room)
        return Claim(key, stored.stamp)

    async def move(self, claim: Claim, room: str) -> Claim | None:
        """None if the claim has changed since it was read, as when a second tab is asking too."""
        if not self._clock.knows():
            await self._clock.refresh()
        record = Stored(next(self._stamps), msgspec.json.encode(_Record(FORMAT, room)), self._ttl)
        refusal = await self._store.write(Write(self._clock.node, f"claim:{claim.key}", claim.stamp, record))
        return None if refusal else Claim(claim.key, record.stamp, room)
