"""One room as a node holds it: everything that a socket can do there, each with its reply."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Protocol

from noughts.node.live.audience import Member, RoomAudience
from noughts.node.live.commit_loop import Rule
from noughts.node.live.live_value import LiveValue, Services
from noughts.node.live.stored_copy import Kind, StoredCopy
from noughts.protocol import requests as ask
from noughts.protocol.encoding import encode, with_id
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.protocol.fields import RequestId
from noughts.protocol.replies import Games, Joined, Left
from noughts.rooms import deadlines, decide, history, matches, record, seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.view import view
from noughts.store.base import Index

_CROWDED = Refused(Code.RATE_LIMITED, "This room has as many spectators as it can take. Try later.")


def index_of(room: Room) -> Index | None:
    if room.quick:
        return "seek" if seats.is_seeking(room) else None
    if room.public and any(seat and seat.nodes for seat in room.seats):
        return "open" if room.status == "waiting" else "busy"
    return None


def room_kind(ttl: int) -> Kind[Room]:
    return Kind(
        encode=record.encode,
        decode=record.decode,
        missing=unknown_room,
        ttl=lambda room: matches.KEPT_FOR_MS if room.match else ttl,
        writes=attrgetter("writes"),
        nodes=attrgetter("nodes"),
        index=index_of,
        next_due=deadlines.next_due,
        catch_up=decide.catch_up,
        seal=decide.seal,
    )


def unknown_room() -> Refused:
    return Refused(Code.UNKNOWN_ROOM, "No room has that code. Check the code, or start a new room.")


def not_in_room() -> Refused:
    return Refused(Code.NOT_IN_ROOM, "You are not in a room. Create one, or join one.")


class Guest(Member, Protocol):
    def entered(self, room: "LiveRoom") -> None: ...

    def left(self) -> None: ...

    def refuse(self, refusal: Refused, request_id: RequestId) -> None: ...


@dataclass(frozen=True, slots=True)
class Newcomer:
    """A socket's request to enter. A spectator has no token, and an empty key."""

    guest: Guest
    request: ask.Entry
    arrived: float
    token: str | None = None
    key: str = ""


class LiveRoom:
    """Every method that waits may raise Refused or StoreDown. Call one as soon as the room is fetched."""

    def __init__(self, code: str, services: Services[Room], site: str, on_unused: Callable[[str], None]) -> None:
        copy = StoredCopy(code, services.kind, services.store, services.clock, services.stamps)
        self.code, self._clock, self._site = code, services.clock, site
        self._audience = RoomAudience(services.clock, copy.has_expired)
        self.live = LiveValue(copy, self._audience, services, on_unused)
        self._crowd: tuple[list[Newcomer], asyncio.Future[Exception | None]] | None = None

    async def act(self, guest: Guest, request: ask.Action, arrived: float) -> None:
        async with self.live as commits:
            key = self._key_of(guest)
            if key is None:
                raise Refused(Code.NOT_A_PLAYER, "You are watching this room. Only its players can do that.")
            try:
                await commits.change(request.type, lambda room, at: decide.act(room, key, request, at), arrived, guest)
            except Refused:
                # If the room turned out to be gone, that is the better thing to say.
                self._key_of(guest)
                raise
            guest.send(with_id(self._audience.reply(), request.id))

    async def leave(self, guest: Guest, request: ask.Leave, arrived: float) -> None:
        if key := self._key_of(guest):
            async with self.live as commits:
                self._key_of(guest)
                await commits.change("leave", lambda room, at: decide.leave(room, key, at), arrived, guest)
                self._audience.remove(guest)
                # In a match the seat is kept, and must now show as offline.
                if self._audience.shown and self._audience.shown.match:
                    self.live.sync()
        else:
            self.disconnect(guest)
        guest.left()
        guest.send(with_id(encode(Left("left")), request.id))

    def games(self) -> Games:
        """As of the last state that this node's sockets were sent."""
        assert self._audience.shown
        return Games(history.finished_games(self._audience.shown))

    def disconnect(self, guest: Guest) -> None:
        self._audience.remove(guest)
        self.live.sync()

    async def open(self, make: Callable[[str, Moment], Room], newcomers: Sequence[Newcomer]) -> bool:
        """False if the code is taken, or if the room is a seek and someone else is seeking already."""
        async with self.live as commits:
            if made := await commits.create(lambda at: self._attended(make(self.code, at), at, newcomers)):
                self._welcome(newcomers)
            return made

    async def enter(self, newcomer: Newcomer, take_seat: Callable[[Room], Room]) -> None:
        async with self.live as commits:
            await commits.change(
                newcomer.request.type,
                lambda room, at: self._attended(take_seat(room), at, [newcomer]),
                newcomer.arrived,
            )
            self._welcome([newcomer])

    async def resume(self, player: Newcomer) -> None:
        await self.enter(player, lambda room: seats.resume(room, player.key))

    def is_seated(self, newcomer: Newcomer) -> bool:
        """Whether a socket asks for the seat which it has already."""
        return self._audience.key_of(newcomer.guest) == newcomer.key

    async def withdraw(self, seeker: Newcomer) -> bool:
        """Takes a socket out of its seek, with no reply. False if an opponent has come."""
        async with self.live as commits:
            await commits.change("leave", lambda room, _: seats.withdraw(room), seeker.arrived, seeker.guest)
            if withdrawn := self._audience.shown is None:
                self._audience.remove(seeker.guest)
                seeker.guest.left()
            return withdrawn

    async def watch(self, newcomer: Newcomer, limit: float) -> None:
        """The first of a crowd waits for the lock, and then lets in all who have come meanwhile with one write."""
        if self._crowd:
            crowd, done = self._crowd
            crowd.append(newcomer)
            if failure := await done:
                raise failure.with_traceback(None)
        else:
            crowd, done = self._crowd = [newcomer], asyncio.get_running_loop().create_future()
            try:
                await self._admit(crowd, limit)
            except Exception as error:
                done.set_result(error)
                raise
            done.set_result(None)

    async def _admit(self, crowd: list[Newcomer], limit: float) -> None:
        admitted: list[Newcomer] = []

        def let_in(room: Room, at: Moment) -> Room:
            admitted[:] = crowd[: int(max(0, min(limit - room.audience, len(crowd))))]
            return self._attended(room, at, admitted)

        async with self.live as commits:
            self._crowd = None
            await commits.change("watch", let_in, crowd[-1].arrived)
            self._welcome(admitted)
        for each in crowd[len(admitted) :]:
            each.guest.refuse(_CROWDED, each.request.id)

    async def change(self, event: str, rule: Rule[Room], arrived: float) -> Room | None:
        """For the node's own business with a room, which needs no socket there."""
        async with self.live as commits:
            await commits.change(event, rule, arrived)
            return self._audience.shown

    async def catch_up(self, arrived: float) -> Room | None:
        """The room as it is once its passed deadlines and dead nodes are stored."""
        return await self.change("presence", lambda room, at: self._attended(room, at, ()), arrived)

    async def provide(self, make: Callable[[Moment], Room]) -> Room | None:
        """Makes the room unless its code is in use. Gives the room that is there, or None for anything else."""
        async with self.live as commits:
            while not await commits.create(make):
                try:
                    await commits.change("presence", lambda room, at: room, asyncio.get_running_loop().time())
                    break
                except Refused as refusal:
                    if isinstance(refusal, OtherKind) or refusal.code == Code.UNREADABLE_ROOM:
                        return None
                    if refusal.code != Code.UNKNOWN_ROOM:
                        raise
            return self._audience.shown

    def _key_of(self, guest: Guest) -> str | None:
        """Asked again after each wait, as the socket may have lost its room meanwhile."""
        key = self._audience.key_of(guest)
        if key is None and guest not in self._audience:
            raise not_in_room()
        return key

    def _attended(self, room: Room, at: Moment, newcomers: Sequence[Newcomer]) -> Room:
        return self._audience.attend(room, at.node, [each.key for each in newcomers])

    def _welcome(self, newcomers: Sequence[Newcomer]) -> None:
        room, now = self._audience.shown, self._clock.now()
        assert room
        state = view(room, now)
        for each in newcomers:
            mark = room.mark_of(each.key) if each.key else None
            self._audience.add(each.guest, each.key)
            each.guest.entered(self)
            joined = Joined(room.code, each.token, room.index_of(mark) if mark else None, mark, state, now, self._site)
            each.guest.send(with_id(encode(joined), each.request.id))
        self._audience.measure_lag()
