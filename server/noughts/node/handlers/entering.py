"""The five ways into a room, and the limits on them."""

from random import Random

from noughts.node.handlers.caller import Caller
from noughts.node.handlers.matchmaking import Matchmaker
from noughts.node.handlers.misses import MISSES, Misses
from noughts.node.limits import PerAddress
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom, Newcomer, unknown_room
from noughts.node.settings import Settings
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.protocol.invitations import is_code
from noughts.rooms import seats
from noughts.rooms.secrets import code_for, key_of, new_code, new_token


class Entering:
    def __init__(
        self, rooms: Registry[LiveRoom], matchmaker: Matchmaker, misses: Misses, settings: Settings, rng: Random
    ) -> None:
        self._rooms, self._matchmaker, self._misses, self._rng = rooms, matchmaker, misses, rng
        self._new_rooms = PerAddress(settings.limits.rooms_per_minute)
        self._max_spectators, self._strangers = settings.limits.max_spectators, settings.strangers

    async def enter(self, caller: Caller, request: ask.Entry, arrived: float) -> None:
        """Puts the caller in a room and replies, or raises."""
        if not self._strangers and (isinstance(request, ask.QuickMatch) or getattr(request, "public", False)):
            raise Refused(Code.NO_STRANGERS, "This server has no public rooms and no quick match. Invite a friend.")
        if isinstance(request, ask.Watch):
            newcomer = Newcomer(caller, request, arrived)
        else:
            token = new_token(self._rng) if request.token is None else request.token
            newcomer = Newcomer(caller, request, arrived, token, key_of(token))
        if caller.room:
            await self._enter_again(caller, caller.room, newcomer)
        elif isinstance(request, ask.Join | ask.Resume | ask.Watch):
            await self._enter_by_code(caller, newcomer, request)
        else:
            self._new_rooms.spend_or_refuse(caller.address, "new rooms")
            if isinstance(request, ask.Create):
                await self._create(newcomer, request)
            else:
                await self._matchmaker.match(caller, newcomer, request)

    async def _enter_again(self, caller: Caller, room: LiveRoom, player: Newcomer) -> None:
        """The request that gave a socket its seat may be sent again."""
        request = player.request
        elsewhere = isinstance(request, ask.Resume) or (isinstance(request, ask.Join) and request.room != room.code)
        if elsewhere or not room.is_seated(player):
            raise Refused(Code.ALREADY_IN_ROOM, f"You are already in room {room.code}. Leave it first.")
        if isinstance(request, ask.QuickMatch):
            await self._matchmaker.match_again(caller, room, player, request)
        else:
            await room.resume(player)

    async def _create(self, player: Newcomer, request: ask.Create) -> None:
        attempt = 0
        while True:
            code = code_for(player.key, attempt) if request.token else new_code(self._rng)
            if await self._rooms.get(code).open(lambda code, at: seats.create(code, request, player.key, at), [player]):
                return None
            if request.token:
                try:
                    return await self._rooms.get(code).resume(player)
                except Refused as refusal:
                    if refusal.code not in (*MISSES, Code.UNREADABLE_ROOM):
                        raise
                    attempt += refusal.code != Code.UNKNOWN_ROOM or isinstance(refusal, OtherKind)

    async def _enter_by_code(
        self, caller: Caller, newcomer: Newcomer, request: ask.Join | ask.Resume | ask.Watch
    ) -> None:
        with self._misses.counting(caller.address, has_token=isinstance(request, ask.Resume)):
            if not is_code(request.room):
                raise unknown_room()
            room = self._rooms.get(request.room)
            if isinstance(request, ask.Watch):
                await room.watch(newcomer, self._max_spectators)
            elif isinstance(request, ask.Join):
                await room.enter(
                    newcomer, lambda before: seats.join(before, request.name, newcomer.key, request.program)
                )
            else:
                await room.resume(newcomer)
