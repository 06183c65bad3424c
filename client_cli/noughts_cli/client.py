"""The Python client. Both terminal modes are built on it."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from typing import Any, Self

import msgspec

from noughts.game.board import Cell, Mark
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import Deadline, State
from noughts_cli.address import Address
from noughts_cli.errors import Unreachable
from noughts_cli.link import Frame
from noughts_cli.stay import Stay, Ticket

__all__ = ["Client", "Refused", "State", "Ticket", "Unreachable"]


class Client:
    """A place in one room at a time. Use it with `async with`.

    Requests raise `Refused` when the server says no, and `Unreachable` when it cannot be asked. In a room,
    the client reconnects by itself for up to `patience` seconds.
    """

    def __init__(self, server: str | None = None, *, patience: float = 120) -> None:
        self.on_change: Callable[[], None] | None = None
        """Called for every state, and whenever `connected` or `ended` changes."""
        self._stay = Stay(Address.read(server), patience, self._changed)
        self._news = asyncio.Event()
        self._next_token = secrets.token_urlsafe(18)

    async def __aenter__(self) -> Self:
        await self._stay.link()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Disconnects. This is not resigning: the seat can be resumed."""
        self.on_change = None
        await self._stay.close()
        self._changed()

    @property
    def state(self) -> State:
        """The latest state of the room that the client is in, or was last in."""
        if self._stay.state is None:
            raise Refused(Code.NOT_IN_ROOM, "You are not in a room. Create one, or join one.")
        return self._stay.state

    @property
    def ticket(self) -> Ticket | None:
        """None for a spectator, and once the seat is gone."""
        return self._stay.ticket

    @property
    def mark(self) -> Mark | None:
        """None for a spectator. It swaps at each rematch."""
        if self.ticket is None:
            return None
        seat = self.ticket.seat
        return next((mark for mark, player in self.state.players.items() if player and player.seat == seat), None)

    @property
    def connected(self) -> bool:
        return self._stay.connected

    @property
    def ended(self) -> str | None:
        """Once the client has lost its room, a sentence that says why."""
        return self._stay.ended

    def time_left(self, mark: Mark) -> float | None:
        """The seconds on a side's clock just now; None in an untimed game."""
        clock = self.state.clock
        if clock is None:
            return None
        left: int = getattr(clock, mark)
        used = max(0, self._stay.elapsed - clock.held) if clock.running == mark else 0
        return max(0, left - used) / 1000

    def time_until(self, deadline: Deadline) -> float:
        """The seconds until one of `state.deadlines` falls."""
        return max(0, deadline.at - self._stay.service_time) / 1000

    async def states(self) -> AsyncIterator[State]:
        """The current state, and then the latest each time it changes, until the client is out of the room."""
        seen = None
        while self._stay.inside:
            news = self._news
            if self.state is not seen and self.connected:
                seen = self.state
                yield seen
            else:
                await news.wait()
        if self._stay.gave_up:
            raise Unreachable(self.ended)

    async def create(
        self,
        *,
        name: str | None = None,
        mark: str | None = None,
        bot: str | None = None,
        clock: tuple[float, float] | None = None,
        public: bool = False,
    ) -> State:
        """Opens a room. `clock` is the initial time and the increment, in seconds."""
        control = {"initial": clock[0], "increment": clock[1]} if clock else None
        return await self._once(type="create", name=name, mark=mark, bot=bot, clock=control, public=public)

    async def join(self, room: str, *, name: str | None = None) -> State:
        """Takes the free seat. After a failure it is safe to call again: it cannot take two."""
        request = {"type": "join", "room": room, "name": name, "token": self._next_token}
        try:
            await self._ask(request)
        except Unreachable:
            await self._ask(request)
        self._next_token = secrets.token_urlsafe(18)
        return self.state

    async def resume(self, room: str, token: str) -> State:
        return await self._once(type="resume", room=room, token=token)

    async def watch(self, room: str) -> State:
        return await self._once(type="watch", room=room)

    async def quick_match(self, *, name: str | None = None) -> State:
        return await self._once(type="quick_match", name=name)

    async def list_rooms(self) -> list[State]:
        return msgspec.convert((await self._ask({"type": "list_rooms"}))["rooms"], list[State])

    async def add_bot(self, level: str = "perfect") -> State:
        return await self._once(type="add_bot", level=level)

    async def move(self, cell: Cell) -> State:
        ply, played = len(self.state.moves), (cell.strip().lower(),)
        return await self._guarded("move", lambda state: state.moves[ply : ply + 1] == played, cell=cell)

    async def offer_draw(self) -> State:
        return await self._guarded("offer_draw", lambda state: _ended_by(state, "agreement"))

    async def accept_draw(self) -> State:
        return await self._guarded("accept_draw", lambda state: _ended_by(state, "agreement"))

    async def decline_draw(self) -> State:
        return await self._guarded("decline_draw", lambda state: state.draw_offer is None)

    async def resign(self) -> State:
        return await self._guarded("resign", lambda state: _ended_by(state, "resignation"))

    async def rematch(self) -> State:
        game = self.state.game
        return await self._guarded("rematch", lambda state: state.game > game)

    async def decline_rematch(self) -> State:
        return await self._guarded("decline_rematch", lambda state: state.rematch_offer is None)

    async def leave(self) -> None:
        """Gives the seat up for good, which resigns a game in progress."""
        await self._ask({"type": "leave"})

    async def _ask(self, request: Frame) -> Frame:
        return await (await self._stay.link()).ask(request)

    async def _once(self, **request: Any) -> State:
        await self._ask(request)
        return self.state

    async def _guarded(self, kind: str, took_effect: Callable[[State], bool], **fields: str) -> State:
        """Sends a request with the position that it was meant for, which makes it safe to send again."""
        request = {"type": kind, "game": self.state.game, "ply": len(self.state.moves), **fields}
        repeated = False
        while True:
            link = await self._stay.link()
            try:
                await link.ask(request)
            except Unreachable:
                if not self._stay.inside:
                    raise
                repeated = True
                await link.close()
                continue
            except Refused:
                if not (repeated and took_effect(self.state)):
                    raise
            return self.state

    def _changed(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
        if self.on_change:
            # A fault in the caller's code is reported by the event loop, and does not break the connection.
            try:
                self.on_change()
            except Exception as error:
                asyncio.get_running_loop().call_exception_handler({"message": "on_change failed", "exception": error})


def _ended_by(state: State, reason: str) -> bool:
    return state.result is not None and state.result.reason == reason
