"""The five ways into a room, and the limits on them."""

from random import Random

from noughts.node.handlers.matchmaking import Matchmaker
from noughts.node.handlers.misses import Misses
from noughts.node.limits import PerAddress
from noughts.node.live.audience import Entry
from noughts.node.live.peer import Peer
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom, unknown_room
from noughts.node.moderation.blocks import Blocks
from noughts.node.shares import ROOM_BYTES
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code
from noughts.rooms import seats
from noughts.rooms.room import Room
from noughts.rooms.secrets import codes_for, key_of, new_codes, new_token
from noughts.words import t

# Translators: the address is an IP address.
_TOO_MANY = t("Too many new rooms from your address. Wait a minute.")


class _IsPublic(Refused):
    """Never sent: a join learns by this that it must first be checked against the blocks."""


class Entering:
    def __init__(
        self, rooms: Registry[LiveRoom], matchmaker: Matchmaker, blocks: Blocks, misses: Misses, rng: Random
    ) -> None:
        self._rooms, self._matchmaker, self._blocks, self._misses, self._rng = rooms, matchmaker, blocks, misses, rng
        settings = rooms.services.settings
        self._new_rooms, self._strangers = PerAddress(settings.limits.rooms_per_minute), settings.strangers

    async def enter(self, peer: Peer, request: ask.RoomEntry) -> None:
        """Puts the peer in a room and replies, or raises."""
        wants_strangers = request.type == "quick_match" or (request.type == "create" and request.public)
        if wants_strangers and not self._strangers:
            raise Refused(Code.NO_STRANGERS, t("This server has no public rooms and no quick match. Invite a friend."))
        entry = Entry(peer, address=await self._blocks.admit(peer.address) if wants_strangers else "")
        if request.type != "watch":
            entry.token = new_token(self._rng) if request.token is None else request.token
            entry.key = key_of(entry.token)
        if "room" in peer.places:
            await self._enter_again(entry, request)
        elif request.type == "create":
            self._new_rooms.spend_or_refuse(peer.address, _TOO_MANY)
            peer.share.pay(ROOM_BYTES)
            codes = codes_for(entry.key) if request.token else new_codes(self._rng)
            tag = peer.language.tag
            await self._rooms.create(
                codes, lambda code, at: seats.create(code, request, entry.key, at, entry.address, tag), entry
            )
        elif request.type == "quick_match":
            self._new_rooms.spend_or_refuse(peer.address, _TOO_MANY)
            peer.share.pay(ROOM_BYTES)
            await self._matchmaker.match(entry, request)
        else:
            await self._enter_by_code(entry, request)

    async def _enter_again(self, entry: Entry, request: ask.RoomEntry) -> None:
        """The request that gave a socket its seat may be sent again."""
        with self._rooms.hold_for(entry.peer) as room:
            elsewhere = request.type == "resume" or (request.type == "join" and request.room != room.code)
            if elsewhere or room.audience.players.get(entry.peer) != entry.key:
                raise Refused(
                    Code.ALREADY_IN_ROOM, t("You are already in room {code}. Leave it first.", code=room.code)
                )
            if request.type == "quick_match":
                await self._matchmaker.match_again(room, entry, request)
            else:
                await room.resume(entry)

    async def _enter_by_code(self, entry: Entry, request: ask.Join | ask.Resume | ask.Watch) -> None:
        with self._misses.counting(entry.peer.address, request.room, entry.key, has_token=request.type == "resume"):
            if not is_code(request.room):
                raise unknown_room()
            with self._rooms.hold(request.room) as room:
                if request.type == "join":
                    await self._join(room, entry, request)
                elif request.type == "resume":
                    await room.resume(entry)
                else:
                    await room.admit("watch", entry)

    async def _join(self, live: LiveRoom, entry: Entry, request: ask.Join) -> None:
        def join(room: Room) -> Room:
            if room.has_strangers and not (entry.address or room.mark_of(entry.key)):
                raise _IsPublic(Code.BLOCKED, "")
            address = entry.address if room.has_strangers else ""
            return seats.join(room, request.name, entry.key, request.program, address)

        try:
            await live.admit("join", entry, join)
        except _IsPublic:
            entry.address = await self._blocks.admit(entry.peer.address)
            await live.admit("join", entry, join)
