"""The public face of the Python client."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any, Self

import msgspec

from noughts.game.board import Cell, Mark
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import Deadline, FinishedGame, State
from noughts_cli.address import Address
from noughts_cli.client.coaching import Analysis, Moves, Review, game_of, written
from noughts_cli.client.connection import Connection
from noughts_cli.client.courier import NOT_IN_ROOM, Courier
from noughts_cli.client.place import Place, Ticket, new_token
from noughts_cli.client.socket import Frame


class Client:
    """A place in one room at a time. Use it with `async with`.

    Requests raise `Refused` when the server says no, and `Unreachable` when it cannot be asked. In a room,
    the client reconnects by itself for up to `patience` seconds. A request that is over the server's rate, or
    that the server cannot save just now, waits for as long, unless `pace` is false.
    """

    def __init__(self, server: str | None = None, *, patience: float = 120, pace: bool = True) -> None:
        self.on_change: Callable[[], None] | None = None
        """Called for every state, and whenever `connected` or `ended` changes."""
        self._place = Place()
        self._connection = Connection(Address.read(server), patience, self._place, self._changed)
        self._courier = Courier(self._connection, self._place, patience if pace else 0)
        # The last request to enter, with its token, for as long as it may have been stored unanswered.
        self._unanswered: tuple[Frame, str] | None = None
        self._shown: tuple[State | None, bool, str | None] = (None, False, None)

    async def __aenter__(self) -> Self:
        await self._connection.socket()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Disconnects. This is not resigning: the seat can be resumed."""
        self.on_change = None
        self._courier.stop_waiting()
        await self._connection.close()

    @property
    def state(self) -> State:
        """The latest state of the room that the client is in, or was last in."""
        if self._place.state is None:
            raise Refused(Code.NOT_IN_ROOM, NOT_IN_ROOM)
        return self._place.state

    @property
    def ticket(self) -> Ticket | None:
        """None for a spectator, and once the seat is gone."""
        return self._place.ticket

    @property
    def mark(self) -> Mark | None:
        """None for a spectator. It swaps at each rematch."""
        return self._place.mark

    @property
    def connected(self) -> bool:
        return self._connection.is_connected

    @property
    def ended(self) -> str | None:
        """Once the client has lost its room, a sentence that says why."""
        return self._place.ended

    def time_left(self, mark: Mark) -> float | None:
        """The seconds on a side's clock just now; None in an untimed game."""
        clock = self.state.clock
        if clock is None:
            return None
        left: int = getattr(clock, mark)
        used = max(0, self._place.elapsed - clock.held) if clock.running == mark else 0
        return max(0, left - used) / 1000

    def time_until(self, deadline: Deadline | int) -> float:
        """The seconds until one of `state.deadlines`, or a service time such as `move_due` or `rematch_after`."""
        at = deadline if isinstance(deadline, int) else deadline.at
        return max(0, at - self._place.service_time) / 1000

    async def states(self) -> AsyncIterator[State]:
        """The current state, and then the latest each time it changes, until the client is out of the room."""
        seen = None
        while self._connection.is_inside:
            if self.state is not seen and self.connected:
                seen = self.state
                yield seen
            else:
                await self._connection.next_change()
        self._courier.check_not_given_up()

    async def create(
        self,
        *,
        name: str | None = None,
        mark: str | None = None,
        bot: str | None = None,
        clock: tuple[float, float] | None = None,
        public: bool = False,
        start: Mapping[str, object] | Sequence[Cell] | str | None = None,
        program: bool = False,
        token: str | None = None,
    ) -> State:
        """Opens a room. `clock` is the initial time and the increment, in seconds. The last two are as for `join`.

        `start` is a position: the protocol's dict, a list of moves, or text that holds moves, a board or a link.
        """
        control = {"initial": clock[0], "increment": clock[1]} if clock else None
        options = {"mark": mark, "bot": bot, "clock": control, "public": public, "start": _position(start)}
        return await self._take_seat(token, program, type="create", name=name, **options)

    async def join(
        self, room: str, *, name: str | None = None, program: bool = False, token: str | None = None
    ) -> State:
        """Takes the free seat. `program` shows the others that a program is playing.

        Bring your own random `token` to save it before the seat is taken. The same call with it gives the same seat.
        """
        return await self._take_seat(token, program, type="join", room=room, name=name)

    async def resume(self, room: str, token: str) -> State:
        await self._courier.enter({"type": "resume", "room": room, "token": token})
        self._connection.renew_seek()
        return self.state

    async def watch(self, room: str) -> State:
        await self._courier.enter({"type": "watch", "room": room})
        return self.state

    async def quick_match(self, *, name: str | None = None, program: bool = False, token: str | None = None) -> State:
        """Meets a stranger, or waits for one. `program` and `token` are as for `join`."""
        return await self._take_seat(token, program, type="quick_match", name=name)

    async def list_rooms(self) -> list[State]:
        return msgspec.convert((await self._courier.query({"type": "list_rooms"}))["rooms"], list[State])

    async def list_games(self) -> list[FinishedGame]:
        """The room's last finished games, oldest first."""
        return msgspec.convert((await self._courier.query({"type": "list_games"}))["games"], list[FinishedGame])

    async def add_bot(self, level: str = "perfect") -> State:
        return await self._guarded("add_bot", _has_bot, level=level)

    async def rename(self, name: str) -> State:
        """Changes the name on the seat, for everyone in the room."""
        await self._courier.insist({"type": "rename", "name": name}, lambda: False)
        return self.state

    async def move(self, cell: Cell) -> State:
        ply, played = len(self.state.moves), (cell.strip().lower(),)
        return await self._guarded("move", lambda state: state.moves[ply : ply + 1] == played, cell=cell)

    async def offer_draw(self) -> State:
        def was_made(state: State) -> bool:
            return _ended_by(state, "agreement") or state.draw_offer == mark or could_offer != _can_offer(state, mark)

        mark, could_offer = self.mark, _can_offer(self.state, self.mark)
        return await self._guarded("offer_draw", was_made)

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

    async def analyze(self, *, board: str | None = None, moves: Moves | None = None, first: str = "X") -> Analysis:
        """Labels every move on a board, or after some moves. With neither, it takes the room's position."""
        board = self.state.board if board is None and moves is None else board
        request = {"type": "analyze", "board": board, "moves": written(moves), "first": first}
        return msgspec.convert(await self._courier.query(request), Analysis)

    async def review(self, moves: Moves | None = None, *, first: str | None = None, given: int | None = None) -> Review:
        """Grades each move of a game but the `given` first ones. With no moves, it takes the room's game."""
        game = game_of(self.state) if moves is None else {"moves": written(moves), "first": first, "given": given}
        return msgspec.convert(await self._courier.query({"type": "review", **game}), Review)

    async def leave(self) -> None:
        """Gives the seat up for good, which resigns a game in progress."""
        self._place.is_leaving = True
        try:
            await self._courier.insist({"type": "leave"}, lambda: not self._connection.is_inside)
        finally:
            self._place.is_leaving = False

    async def _take_seat(self, token: str | None, program: bool, **request: Any) -> State:
        """After a failure it is safe to call again: the same request brings the same token, so it cannot take two."""
        request["program"] = program or None
        if token is None and self._unanswered and self._unanswered[0] == request:
            token = self._unanswered[1]
        may_be_a_repeat, token = token is not None, new_token() if token is None else token
        self._unanswered = request, token
        await self._courier.enter({**request, "token": token})
        self._unanswered, self._place.is_program = None, program
        if may_be_a_repeat:
            self._connection.renew_seek()
        return self.state

    async def _guarded(self, kind: str, took_effect: Callable[[State], bool], **fields: str) -> State:
        """Sends a request with the position that it was meant for, which makes it safe to send again."""
        request = {"type": kind, "game": self.state.game, "ply": len(self.state.moves), **fields}
        await self._courier.insist(request, lambda: took_effect(self.state))
        return self.state

    def _changed(self) -> None:
        before, self._shown = self._shown, (self._place.state, self.connected, self.ended)
        if self._shown[0] is before[0] and (before[0] is None or self._shown == before):
            return
        if self.on_change:
            # A fault in the caller's code is reported by the event loop, and does not break the connection.
            try:
                self.on_change()
            except Exception as error:
                asyncio.get_running_loop().call_exception_handler({"message": "on_change failed", "exception": error})


def _position(start: Mapping[str, object] | Sequence[Cell] | str | None) -> Frame | None:
    if isinstance(start, str):
        return {"position": start}
    return None if start is None else dict(start) if isinstance(start, Mapping) else {"moves": list(start)}


def _has_bot(state: State) -> bool:
    return any(player and player.bot for player in state.players.values())


def _can_offer(state: State, mark: Mark | None) -> bool:
    return bool(mark and (player := state.players[mark]) and player.can_offer_draw)


def _ended_by(state: State, reason: str) -> bool:
    return state.result is not None and state.result.reason == reason
