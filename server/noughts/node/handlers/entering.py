"""The five ways into a room, and the limits on them."""

from random import Random

from noughts.node.handlers.caller import Caller
from noughts.node.handlers.matchmaking import Matchmaker
from noughts.node.limits import PerAddress
from noughts.node.live.commit_loop import unknown_room
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom, Newcomer
from noughts.node.settings import Limits
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.rooms import seats
from noughts.rooms.secrets import is_code, key_of, new_code, new_token

_MISSES = (Code.UNKNOWN_ROOM, Code.BAD_TOKEN)


class Entering:
    def __init__(
        self, rooms: Registry, matchmaker: Matchmaker, misses: PerAddress, limits: Limits, rng: Random
    ) -> None:
        self._rooms, self._matchmaker, self._misses, self._rng = rooms, matchmaker, misses, rng
        self._new_rooms = PerAddress(limits.rooms_per_minute)
        self._max_spectators = limits.max_spectators

    async def enter(self, caller: Caller, request: ask.Entry, arrived: float) -> None:
        """Puts the caller in a room and replies, or raises."""
        if caller.room:
            await self._enter_again(caller, caller.room, request, arrived)
        elif isinstance(request, ask.Create | ask.QuickMatch):
            if not self._new_rooms.spend(caller.address):
                raise Refused(Code.RATE_LIMITED, "Too many new rooms from your address. Wait a minute.")
            player = self._player(caller, request, arrived, None)
            if isinstance(request, ask.Create):
                await self._create(player, request)
            else:
                await self._matchmaker.match(caller, player, request.name)
        else:
            await self._enter_by_code(caller, request, arrived)

    def _player(self, caller: Caller, request: ask.Entry, arrived: float, token: str | None) -> Newcomer:
        token = new_token(self._rng) if token is None else token
        return Newcomer(caller, request, arrived, token, key_of(token))

    async def _enter_again(self, caller: Caller, room: LiveRoom, request: ask.Entry, arrived: float) -> None:
        repeats = isinstance(request, ask.Join) and request.room == room.code and request.token
        if not (repeats and await room.welcome_again(self._player(caller, request, arrived, repeats))):
            raise Refused(Code.ALREADY_IN_ROOM, f"You are already in room {room.code}. Leave it first.")

    async def _create(self, player: Newcomer, request: ask.Create) -> None:
        while not await self._rooms.room(new_code(self._rng)).open(
            lambda code, at: seats.create(code, request, player.key, at), [player]
        ):
            pass

    async def _enter_by_code(self, caller: Caller, request: ask.Join | ask.Resume | ask.Watch, arrived: float) -> None:
        # A token cannot be guessed, so a neighbour's guessing never keeps a player from their own seat.
        if self._misses.exhausted(caller.address) and not isinstance(request, ask.Resume):
            raise _too_many_misses()
        try:
            if not is_code(request.room):
                raise unknown_room()
            room = self._rooms.room(request.room)
            if isinstance(request, ask.Watch):
                await room.watch(Newcomer(caller, request, arrived), self._max_spectators)
                return
            player = self._player(caller, request, arrived, request.token)
            if isinstance(request, ask.Join):
                await room.enter(player, lambda before: seats.join(before, request.name, player.key))
            else:
                await room.enter(player, lambda before: seats.resume(before, player.key))
        except Refused as refusal:
            if refusal.code in _MISSES and not self._misses.spend(caller.address):
                raise _too_many_misses() from None
            raise


def _too_many_misses() -> Refused:
    return Refused(Code.RATE_LIMITED, "Too many wrong codes or tokens from your address. Wait a minute.")
