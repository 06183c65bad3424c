"""Where each quick match's own token has been sent, so that the same request again finds the same seat."""

from contextlib import suppress

import msgspec

from noughts.node.core.copy import Kind
from noughts.node.core.registry import Registries, Registry
from noughts.node.core.subscribers import Subscribers
from noughts.rooms.room import Moment

_KEY_FORMAT, _KEY_LASTS_MS = 1, 600_000


class _Sent(msgspec.Struct, frozen=True):
    """The room to which a quick match's token was sent."""

    format: int
    room: str


def _decode_sent(data: bytes) -> _Sent:
    with suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(data, type=_Sent)
    return _Sent(_KEY_FORMAT, "")


class IdempotencyKeys:
    """A key's record is stored before its seat is taken, under a name that no room can have."""

    def __init__(self, registries: Registries, room_ttl: int) -> None:
        kind = Kind[_Sent]("sent", msgspec.json.encode, _decode_sent, lambda sent: min(room_ttl, _KEY_LASTS_MS))
        self._records, self._store = Registry[_Sent, Subscribers[_Sent]](kind, registries), registries.committer.store

    async def room_of(self, key: str) -> str:
        """Empty if the key has been sent to none."""
        stored = await self._store.read(f"claim:{key}")
        return _decode_sent(stored.data).room if stored else ""

    async def send(self, key: str, old_room: str, room: str) -> bool:
        """False if the key has been sent elsewhere since it was read, as when a second tab is asking too."""
        sent = _Sent(_KEY_FORMAT, room)

        def rule(held: _Sent | None, at: Moment) -> _Sent | None:
            return sent if (held.room if held else "") == old_room else held

        return await self._records.change(f"claim:{key}", "quick_match", rule) is sent
