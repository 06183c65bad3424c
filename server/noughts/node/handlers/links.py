"""Making a personal link, and letting in whoever brings one. Rooms and tournaments are served alike."""

from random import Random
from typing import Any

from msgspec.structs import replace

from noughts.node.core.peer import Peer
from noughts.node.core.registry import Registry, unchanged
from noughts.node.core.subscribers import Subscription
from noughts.node.handlers.erasing import unknown_code
from noughts.node.limits import Guesses
from noughts.node.live.rooms import Rooms
from noughts.node.live.tournaments import Tournaments
from noughts.node.quotas import PLACE_BYTES
from noughts.protocol.admin import HostKey
from noughts.protocol.errors import OtherKind, Refused
from noughts.protocol.invitations import ONE_USE, is_code
from noughts.protocol.replies import LinkKey
from noughts.protocol.requests import CreateLink
from noughts.rooms import links
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import key_of, new_token
from noughts.tournaments import revisions
from noughts.tournaments.tournament import Tournament


def _with_link(value: Any, token: str, at: Moment) -> Any:
    """A room or a tournament, with an unused link for one of its tokens."""
    offered = links.offer(value.links, token, value.keys, at.rng)
    return value if offered is value.links else replace(value, links=offered)


async def open_link(registry: Registry[Any, Any], code: str, newcomer: Subscription, nonce: str | None) -> None:
    """Gives a newcomer the real token, if theirs is a link's key. The link is spent only by their entry."""
    key = newcomer.token
    if not (key and key.startswith(ONE_USE) and is_code(code)):
        return
    value = await registry.change(code, "presence", unchanged)
    assert value
    if newcomer.key in value.keys:
        return

    def spend(it: Room | Tournament) -> Room | Tournament:
        left = links.spend(it.links, key, nonce)
        return it if left is it.links else replace(it, links=left)

    newcomer.token = links.token_of(value.links, key, nonce)
    newcomer.key, newcomer.spend_link = key_of(newcomer.token), spend


class LinkRequests:
    def __init__(self, rooms: Rooms, tournaments: Tournaments, guesses: Guesses, site: str, rng: Random) -> None:
        self._rooms, self._tournaments, self._guesses, self._site, self._rng = rooms, tournaments, guesses, site, rng

    async def new_host_key(self, code: str) -> HostKey:
        """Gives an admin a new token and link for a tournament's host, in place of the old ones."""
        token = new_token(self._rng)
        renewed = await self._tournaments.change(
            code, "new_host_key", lambda it, at: _with_link(revisions.new_host_key(it, key_of(token)), token, at)
        )
        assert renewed
        return HostKey(code, token, links.unused_key(renewed.links, token), self._site)

    async def create(self, peer: Peer, request: CreateLink) -> None:
        try:
            if not is_code(request.code):
                raise unknown_code()
            try:
                await self._create_in(self._rooms, peer, request)
            except OtherKind:
                await self._create_in(self._tournaments, peer, request)
        except Refused as refusal:
            raise self._guesses.counted(refusal, peer.address, request.code, key_of(request.token)) from None

    async def _create_in(self, registry: Registry[Any, Any], peer: Peer, request: CreateLink) -> None:
        value = await registry.change(
            request.code, request.type, lambda it, at: _with_link(it, request.token, at), peer, lambda *_: PLACE_BYTES
        )
        assert value
        peer.reply(LinkKey(links.unused_key(value.links, request.token)))
