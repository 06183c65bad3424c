"""One socket's conversation: each request gets exactly one reply, in order.

A task runs only while there are requests to answer. A disconnect never cancels it, so a change that was
stored is always told to the rest of the room.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from noughts.node import coach, frames, lobby
from noughts.node.table import Table
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import Departure, Error, Left, Pong, Rooms
from noughts.rooms import decide
from noughts.store.base import StoreDown

if TYPE_CHECKING:
    from noughts.node.node import Node

_ACTIONS = frozenset(kind for rules in decide.ALLOWED.values() for kind in rules)
_MAX_BACKLOG = 256


class Wire(Protocol):
    """What a session needs of its socket."""

    def send(self, data: bytes) -> None: ...

    def close(self, code: int, reason: str) -> None: ...

    def hold(self, held: bool) -> None:
        """Stops reading, or starts again."""


class Session:
    __slots__ = ("_backlog", "_closed", "_node", "_working", "address", "key", "send", "table", "wire")

    def __init__(self, node: "Node", wire: Wire, address: str) -> None:
        self.wire, self.address = wire, address
        self.send: Callable[[bytes], None] = wire.send
        self.key: str | None = None
        self.table: Table | None = None
        self._node = node
        self._backlog: list[tuple[bytes | None, bool]] = []
        self._working = self._closed = False
        node.idle.start(self)

    def evict(self, reason: Departure) -> None:
        self.table = None
        self._node.idle.start(self)
        self._reply(Left(reason), None)

    def receive(self, message: bytes | None, allowed: bool) -> None:
        """Takes a text frame, or None for a binary one, and whether it came within the socket's rate."""
        self._backlog.append((message, allowed))
        if len(self._backlog) == _MAX_BACKLOG:
            self.wire.hold(True)
        if not self._working:
            self._working = True
            self._node.hall.spawn(self._work())

    def closed(self) -> None:
        self._closed = True
        if not self._working:
            self._depart()

    async def _work(self) -> None:
        while self._backlog:
            backlog, self._backlog = self._backlog, []
            for message, allowed in backlog:
                await self._answer(message, allowed)
            if len(backlog) >= _MAX_BACKLOG:
                self.wire.hold(False)
        self._working = False
        if self._closed:
            self._depart()

    def _depart(self) -> None:
        self._node.idle.stop(self)
        table, self.table = self.table, None
        # A node that is shutting down leaves its players marked online: they are on their way to another.
        if table and not self._node.draining:
            table.audience.remove(self)
            table.sync()

    async def _answer(self, message: bytes | None, allowed: bool) -> None:
        request_id, was_outside = None, self.table is None
        try:
            if message is None:
                raise ask.BadRequest("Send JSON in a text frame, not a binary one.")
            request = ask.parse(message)
            request_id = request.id
            if not allowed:
                raise Refused(Code.RATE_LIMITED, "Too many requests. Slow down, then try again.")
            if type(request) in _ACTIONS:
                await self._act(request)  # type: ignore[arg-type]
            else:
                await self._dispatch(request)
        except Refused as refusal:
            self._refuse(refusal, refusal.id if isinstance(refusal, ask.BadRequest) else request_id)
        except StoreDown:
            self._refuse(Refused(Code.UNAVAILABLE, "The server cannot save just now. Try again shortly."), request_id)
        except Exception:
            self._node.hall.log.exception("request_failed")
            self._refuse(Refused(Code.UNAVAILABLE, "The server failed on that request."), request_id)
        if self.table is None:
            self._node.idle.start(self)
        elif was_outside:
            self._node.idle.stop(self)

    async def _dispatch(self, request: ask.AnyRequest) -> None:
        hall = self._node.hall
        if isinstance(request, ask.Entry):
            await self._node.entrance.admit(self, request)
        elif isinstance(request, ask.Leave):
            await self._leave(request)
        elif isinstance(request, ask.ListRooms):
            self._reply(Rooms(await lobby.public_rooms(hall)), request.id)
        elif isinstance(request, ask.Question):
            self._reply(coach.answer(request, hall.rng), request.id)
        else:
            self._reply(Pong(), request.id)

    async def _act(self, request: ask.Action) -> None:
        table, key = self._table(), self.key
        if key is None:
            raise Refused(Code.NOT_A_PLAYER, "You are watching this room. Only its players can do that.")
        async with table:
            self._table()
            try:
                await table.change(request.type, lambda room, at: decide.act(room, key, request, at), self)
            except Refused:
                # If the room turned out to be gone, that is the better thing to say.
                self._table()
                raise
            self.send(frames.frame(table.body(), request.id))

    async def _leave(self, request: ask.Leave) -> None:
        table, key = self._table(), self.key
        async with table:
            self._table()
            if key:
                await table.change("leave", lambda room, at: decide.leave(room, key, at), self)
            else:
                table.sync()
            table.audience.remove(self)
            self.table = None
            self._reply(Left("left"), request.id)

    def _table(self) -> Table:
        """Checked again after each wait, as the socket may have lost its room meanwhile."""
        if self.table is None:
            raise Refused(Code.NOT_IN_ROOM, "You are not in a room. Create one, or join one.")
        return self.table

    def _refuse(self, refusal: Refused, request_id: ask.RequestId) -> None:
        self._node.hall.metrics.refusals.labels(refusal.code).inc()
        self._reply(Error(refusal.code, refusal.message), request_id)

    def _reply(self, reply: object, request_id: ask.RequestId) -> None:
        self.send(frames.frame(frames.encode(reply), request_id))
