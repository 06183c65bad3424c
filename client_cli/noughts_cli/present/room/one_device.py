"""Two people at one terminal: an ordinary room, with a client in each seat. The first one's state is on show."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from msgspec.structs import replace

from noughts.game.board import Cell, Mark
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import State, Terms
from noughts_cli.client import Client
from noughts_cli.client.room_changes import ROOM_CHANGES
from noughts_cli.present.room.choices import Act, Choices
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.present.room.updates import updates

NAMES = "Player 1", "Player 2"


async def catch_up(client: Client, other: Client) -> None:
    """Waits until a client has the other's state, as two sockets receive an update at different times."""
    version = other.state.version
    async for state in client.states():
        if state.version >= min(version, other.state.version):
            return


class _ChoicesOfBoth(Choices):
    def why_not(self, act: Act) -> str | None:
        if act in (Act.REACT, Act.ANSWER, Act.CLAIM, Act.REPORT):
            return "You don't need that when you are both here."
        # An offer stands only if its acceptance was cut off, and asking again finishes it.
        state = replace(self.state, draw_offer=None, rematch_offer=None)
        return Choices(state, self.me, self.time_until).why_not(act)


@dataclass(eq=False, kw_only=True)
class OneDevicePresenter(RoomPresenter):
    ON_ONE_DEVICE = True

    other: Client

    def __post_init__(self) -> None:
        super().__post_init__()
        self._one_request = asyncio.Lock()
        self._waiting_moves: list[Cell] = []
        self.unanswered.clients.append(self.other)

    @property
    def me(self) -> None:
        return None

    @property
    def choices(self) -> Choices:
        return _ChoicesOfBoth(self.client.state, self.client.state.turn or self.client.mark, self.client.time_until)

    async def move(self, cell: Cell) -> None:
        shown = self.client.state
        follows = tuple(dict.fromkeys((*shown.moves, *self._waiting_moves)))
        self._waiting_moves.append(cell)
        try:
            async with self._in_order(shown, "move", cell=cell):
                # If the move before it has failed, this one would fall to the wrong side.
                if self.client.state.turn and self.client.state.moves != follows:
                    raise Refused(Code.STALE, f"Your move {cell} was not played. It was meant for another position.")
                await self._as(self.client.state.turn, lambda client: client.move(cell))
        finally:
            self._waiting_moves.remove(cell)

    async def resign(self, shown: State) -> None:
        async with self._in_order(shown, "resign"):
            await self._as(shown.turn, Client.resign)

    async def offer_draw(self, shown: State) -> None:
        async with self._in_order(shown, "offer_draw"):
            await self._agree(Client.offer_draw, lambda state: state.result is not None)

    async def rematch(self, terms: Terms | None = None) -> None:
        game = self.client.state.game
        await self._agree(lambda client: client.rematch(terms), lambda state: state.game > game)

    async def rename(self, name: str, mark: Mark | None = None) -> None:
        await self._as(mark or self.choices.me, lambda client: client.rename(name))

    async def leave(self) -> None:
        with suppress(Refused):
            await self.other.leave()
        await super().leave()

    @asynccontextmanager
    async def _in_order(self, shown: State, kind: str, **fields: str) -> AsyncIterator[None]:
        """Keeps both clients' requests in one order, as whose turn it is depends on those before."""
        try:
            await self._one_request.acquire()
        except asyncio.CancelledError as error:
            error.add_note(ROOM_CHANGES[kind].not_done.format_map(fields))
            raise
        try:
            self._require_game(shown, kind, **fields)
            yield
        finally:
            self._one_request.release()

    async def _agree(self, offer: Callable[[Client], Awaitable[State]], is_done: Callable[[State], bool]) -> None:
        for mark in (self.client.mark, self.other.mark):
            if not is_done(self.client.state):
                await self._as(mark, offer)

    async def _as(self, mark: Mark | None, request: Callable[[Client], Awaitable[State]]) -> None:
        if mark == self.client.mark:
            await request(self.client)
        else:
            await catch_up(self.other, self.client)
            await request(self.other)
            await catch_up(self.client, self.other)

    def _updates(self, before: State) -> list[str]:
        """The updates, without the comings and goings of the second socket."""
        state = self.client.state
        players = {
            mark: was and replace(was, online=now.online) if (now := state.players[mark]) else was
            for mark, was in before.players.items()
        }
        return updates(replace(before, players=players), state, None, self.who)
