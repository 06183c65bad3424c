"""The five ways into a room, and the limits on them."""

import asyncio
import secrets
from typing import TYPE_CHECKING

from noughts.node import frames, lobby
from noughts.node.hall import Hall
from noughts.node.limits import PerAddress
from noughts.node.settings import Limits
from noughts.node.table import Change, Table, unknown_room
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import Joined
from noughts.rooms import seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import is_code, key_of, new_code
from noughts.rooms.view import view

if TYPE_CHECKING:
    from noughts.node.session import Session

_MISSES = (Code.UNKNOWN_ROOM, Code.BAD_TOKEN)


class Entrance:
    def __init__(self, hall: Hall, limits: Limits) -> None:
        self.misses = PerAddress(limits.misses_per_minute)
        self._hall = hall
        self._new_rooms = PerAddress(limits.rooms_per_minute)
        self._max_spectators = limits.max_spectators
        self._matching = asyncio.Lock()

    async def admit(self, session: "Session", request: ask.Entry) -> None:
        """Puts the session in a room and sends it `joined`, or raises."""
        if session.table:
            await self._admit_again(session, session.table, request)
        elif isinstance(request, ask.Create | ask.QuickMatch):
            if not self._new_rooms.spend(session.address):
                raise Refused(Code.RATE_LIMITED, "Too many new rooms from your address. Wait a minute.")
            token = secrets.token_urlsafe(18)
            session.key = key = key_of(token)
            if isinstance(request, ask.Create):
                await self._create(session, request, token, key)
            else:
                await self._match(session, request, token, key)
        else:
            await self._admit_by_code(session, request)

    async def _admit_again(self, session: "Session", table: Table, request: ask.Entry) -> None:
        if isinstance(request, ask.Join) and request.room == table.code and request.token:
            async with table:
                if session.table is table and table.room and key_of(request.token) == session.key:
                    self._welcome(session, table, request, request.token)
                    return
        raise Refused(Code.ALREADY_IN_ROOM, f"You are already in room {table.code}. Leave it first.")

    async def _admit_by_code(self, session: "Session", request: ask.Join | ask.Resume | ask.Watch) -> None:
        too_many = Refused(Code.RATE_LIMITED, "Too many wrong codes or tokens from your address. Wait a minute.")
        # A token cannot be guessed, so a neighbour's guessing never keeps a player from their own seat.
        if self.misses.exhausted(session.address) and not isinstance(request, ask.Resume):
            raise too_many
        try:
            if not is_code(request.room):
                raise unknown_room()
            if isinstance(request, ask.Watch):
                session.key = None
                await self._enter(session, request.room, request, None, self._watch)
                return
            token = secrets.token_urlsafe(18) if request.token is None else request.token
            session.key = key = key_of(token)
            if isinstance(request, ask.Join):
                await self._enter(
                    session, request.room, request, token, lambda room, _: seats.join(room, request.name, key)
                )
            else:
                await self._enter(session, request.room, request, token, lambda room, _: seats.resume(room, key))
        except Refused as refusal:
            if refusal.code in _MISSES and not self.misses.spend(session.address):
                raise too_many from None
            raise

    def _watch(self, room: Room, at: Moment) -> Room:
        if room.audience >= self._max_spectators:
            raise Refused(Code.RATE_LIMITED, "This room has as many spectators as it can take. Try later.")
        return room

    async def _create(self, session: "Session", request: ask.Create, token: str, key: str) -> None:
        hall = self._hall
        while not await self._open(
            session, seats.create(new_code(hall.rng), request, key, hall.moment()), request, token
        ):
            pass

    async def _match(self, session: "Session", request: ask.QuickMatch, token: str, key: str) -> None:
        def take_seat(room: Room, at: Moment) -> Room:
            if not seats.is_seeking(room):
                raise Refused(Code.ROOM_FULL, "Someone else was quicker.")
            return seats.join(room, request.name, key)

        hall = self._hall
        # One at a time on each node, or all who arrive together would race for the same seat.
        # A turn of this loop fails only when another node's seeker has got somewhere.
        async with self._matching:
            while True:
                code = await lobby.longest_waiting(hall)
                if code is None:
                    room = seats.seek(new_code(hall.rng), request.name, key, hall.moment())
                    if await self._open(session, room, request, token):
                        return
                    continue
                try:
                    await self._enter(session, code, request, token, take_seat)
                    return
                except Refused as refusal:
                    if refusal.code not in (Code.ROOM_FULL, Code.UNKNOWN_ROOM):
                        raise

    async def _open(self, session: "Session", room: Room, request: ask.Entry, token: str) -> bool:
        table = self._hall.table(room.code)
        async with table:
            if made := await table.create(room, session):
                table.audience.add(session)
                self._welcome(session, table, request, token)
            return made

    async def _enter(
        self, session: "Session", code: str, request: ask.Entry, token: str | None, change: Change
    ) -> None:
        table = self._hall.table(code)
        async with table:
            await table.change(request.type, change, session, entering=True)
            table.audience.add(session)
            self._welcome(session, table, request, token)

    def _welcome(self, session: "Session", table: Table, request: ask.Entry, token: str | None) -> None:
        room, now = table.room, self._hall.pulse.now()
        assert room
        mark = room.mark_of(session.key) if session.key else None
        session.table = table
        joined = Joined(room.code, token, room.index_of(mark) if mark else None, mark, view(room, now), now)
        session.send(frames.frame(frames.encode(joined), request.id))
