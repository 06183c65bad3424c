"""The Python client for a room, and what it knows of that room."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

import msgspec

from noughts.game.board import Cell, Mark
from noughts.protocol.coaching import Analysis, Review
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import ONE_USE, find_invitation
from noughts.protocol.replies import Deadline, FinishedGame, State, Terms
from noughts_cli.client.arguments import (
    Clock,
    Moves,
    Position,
    cell_of,
    control_of,
    key_in,
    moves_of,
    position_of,
    terms_of,
    text_of_board,
)
from noughts_cli.client.base import BaseClient
from noughts_cli.client.connection import Place
from noughts_cli.client.room_changes import ROOM_CHANGES, RoomView
from noughts_cli.client.socket import Frame

_OUTDATED = (
    "That personal link does not work: it is cut short or out of date. Get a new one on the device that has the seat."
)


@dataclass(frozen=True, slots=True)
class Ticket:
    """A seat's room, number and token: all that is needed to get it back. Keep the token secret."""

    room: str
    seat: int
    token: str = field(repr=False)


def ends_a_pairing(state: State) -> bool:
    """Whether this is a tournament's room whose two games are both over."""
    return bool(state.match and state.result and state.match.next_game_at is None)


@dataclass
class RoomPlace(Place[State]):
    """What a client knows of its room: the latest state, and who it is there."""

    FRAMES = ("joined", "state", "left")
    DEPARTURES: ClassVar[dict[str, str]] = {
        "left": "You have left the room.",
        "closed": "The room has closed. Its players left, or whoever runs the site closed it.",
        "expired": "The room has closed, because nobody played in it for a long time.",
    }
    NOUN = "room"
    NOT_INSIDE = "You are not in a room. Create one, or join one."
    HOW_TO_RETURN = "Go back to the game when it does."

    ticket: Ticket | None = None
    site: str | None = None
    sent_at: int = 0
    """The service time at which the latest state was sent."""

    def receive(self, frame: Frame) -> None:
        self.latest, self.sent_at = msgspec.convert(frame["state"], State), frame["now"]
        self._clock = asyncio.get_running_loop().time
        self._got_at = self._clock()
        if frame["type"] == "joined":
            self.ticket = Ticket(frame["room"], frame["seat"], frame["token"]) if frame["token"] else None
            self.site, self.ended = frame.get("site"), None

    def why_out(self, reason: str) -> str:
        if self.latest and self.latest.match and reason == "expired":
            return "The room is gone, with its tournament."
        return "The server has closed the room." if self.ticket and reason == "closed" else super().why_out(reason)

    def forget_token(self) -> None:
        self.ticket = None

    @property
    def mark(self) -> Mark | None:
        if self.ticket is None or self.latest is None:
            return None
        seat = self.ticket.seat
        return next((mark for mark, player in self.latest.players.items() if player and player.seat == seat), None)

    @property
    def is_seeking(self) -> bool:
        in_a_seek = bool(self.ticket and self.latest and self.latest.quick and self.latest.status == "waiting")
        return in_a_seek and not self.is_leaving

    @property
    def is_on_the_clock(self) -> bool:
        return bool(self.latest and self.latest.clock and self.latest.turn and self.latest.turn == self.mark)

    @property
    def elapsed(self) -> int:
        """The ms since the state came, by a clock that the time of day cannot move."""
        return round((self._clock() - self._got_at) * 1000)

    def request_to_return(self) -> Frame:
        if self.ticket:
            return {"type": "resume", "room": self.ticket.room, "token": self.ticket.token}
        return {"type": "watch", "room": self.current.room}

    def another_way_in(self, refused: Frame, refusal: Refused) -> Frame | None:
        """A new quick match, in place of a seek that was lost while its player was offline."""
        if not (self.is_seeking and refused["type"] == "resume"):
            return None
        me = next(filter(None, self.current.players.values()))
        return {"type": "quick_match", "name": me.name, "program": me.program, "token": refused["token"]}


class Client(BaseClient[State, RoomView]):
    """A place in one room at a time. Use it with `async with`.

    Requests raise `Refused` when the server says no, and `Unreachable` when it cannot be asked. In a room,
    the client reconnects by itself for up to `patience` seconds. A request that is over the server's rate, or
    that the server cannot save just now, waits for as long, unless `pace` is false.

    Entering another room first leaves one whose game is over.
    """

    _place: RoomPlace
    _changes = ROOM_CHANGES

    def __init__(self, server: str | None = None, *, patience: float = 120, pace: bool = True) -> None:
        super().__init__(RoomPlace(), server, patience, pace)

    @property
    def state(self) -> State:
        """The latest state of the room that the client is in, or was last in."""
        return self._place.current

    @property
    def ticket(self) -> Ticket | None:
        """The way back to the seat. None for a spectator, and once the seat is gone."""
        return self._place.ticket

    @property
    def mark(self) -> Mark | None:
        """The client's mark, or None for a spectator. It swaps at each rematch."""
        return self._place.mark

    @property
    def site(self) -> str | None:
        """The address for links to the room, if its server has a `--public-url`."""
        return self._place.site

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
        return max(0, at - self._place.sent_at - self._place.elapsed) / 1000

    def states(self) -> AsyncIterator[State]:
        """The current state, and then the latest each time it changes, until the client is out of the room.

        In a tournament's room, the last is the one that ends the second game.
        """
        return self._snapshots(ends_a_pairing)

    async def create(
        self,
        *,
        name: str | None = None,
        mark: str | None = None,
        bot: str | None = None,
        clock: Clock | None = None,
        public: bool = False,
        start: Position | None = None,
        sharp: bool = False,
        patient: bool = False,
        program: bool = False,
        token: str | None = None,
    ) -> State:
        """Opens a room. `clock` is the initial time and the increment, in seconds. The last two are as for `join`.

        `start` is a position: the protocol's dict, a list of moves, or text that holds moves, a board or a link.
        With `sharp`, each game has a fresh start. In a `patient` room, one who is away loses only to a `claim`.
        """
        options = {"mark": mark, "bot": bot, "clock": control_of(clock), "public": public, "start": position_of(start)}
        return await self._take_seat(token, program, type="create", name=name, sharp=sharp, patient=patient, **options)

    async def join(
        self, room: str, *, name: str | None = None, program: bool = False, token: str | None = None
    ) -> State:
        """Takes the free seat. `program` shows the others that a program is playing.

        Bring your own random `token` to save it before the seat is taken. The same call with it gives the same seat.
        A personal link gives the seat that it is for, as with `resume`.
        """
        if key_in(room) is not None:
            return await self.resume(room)
        return await self._take_seat(token, program, type="join", room=room, name=name)

    async def resume(self, room: str, token: str | None = None, *, nonce: str | None = None) -> State:
        """Returns to a seat. A personal link needs no `token`, and `ticket` then has the real one.

        A link that works once can be retried by this client, or by any that brings the same random `nonce`.
        """
        is_a_link, token = token is None, key_in(room) if token is None else token
        if token is None:
            raise Refused(Code.BAD_REQUEST, "Give the seat's token, or its personal link, which ends in #key=...")
        try:
            return await self._enter_with_token({"type": "resume", "room": room}, token, nonce)
        except Refused as refusal:
            if is_a_link and refusal.code == Code.BAD_TOKEN and not token.startswith(ONE_USE):
                raise Refused(refusal.code, _OUTDATED) from None
            raise

    async def watch(self, room: str) -> State:
        return await self._enter({"type": "watch", "room": room})

    async def quick_match(self, *, name: str | None = None, program: bool = False, token: str | None = None) -> State:
        """Meets a stranger, or waits for one. `program` and `token` are as for `join`."""
        return await self._take_seat(token, program, type="quick_match", name=name)

    async def create_link(self) -> str:
        """A key that leads to this seat once: as a `token`, or after `#key=` in the room's link."""
        return await self._create_link(self.state.room, self.ticket.token if self.ticket else None)

    async def list_rooms(self) -> list[State]:
        return msgspec.convert((await self._query("list_rooms"))["rooms"], list[State])

    async def allows_strangers(self) -> bool:
        """Whether the server has public rooms and quick matches."""
        return bool((await self._query("list_rooms"))["strangers"])

    async def list_games(self) -> list[FinishedGame]:
        """The room's last finished games, oldest first."""
        return msgspec.convert((await self._query("list_games"))["games"], list[FinishedGame])

    async def add_bot(self, level: str = "perfect") -> State:
        return await self._change("add_bot", level=level)

    async def rename(self, name: str) -> State:
        """Changes the name on the seat, for everyone in the room."""
        return await self._change("rename", name=name)

    async def move(self, cell: Cell) -> State:
        return await self._change("move", cell=cell_of(cell))

    async def offer_draw(self) -> State:
        return await self._change("offer_draw")

    async def accept_draw(self) -> State:
        return await self._change("accept_draw")

    async def decline_draw(self) -> State:
        return await self._change("decline_draw")

    async def resign(self) -> State:
        return await self._change("resign")

    async def claim(self) -> State:
        """Wins the game of an opponent who is away, from `state.claim_at` on. Before any move, it frees their seat."""
        return await self._change("claim")

    async def react(self, name: str) -> State:
        """Sends a reaction at once or not at all, so a second within two seconds is refused."""
        return await self._change("react", reaction=name)

    async def rematch(self, terms: Mapping[str, object] | Terms | None = None) -> State:
        """Offers a rematch on `terms` such as `{"clock": (15, 1), "sharp": True}`, or accepts one on its own."""
        return await self._change("rematch", terms=terms_of(terms))

    async def decline_rematch(self) -> State:
        return await self._change("decline_rematch")

    async def report_player(self, seat: int) -> None:
        """Reports a person in this public room or quick match to whoever runs the site. A repeat counts once."""
        await self._query("report_player", room=self.state.room, seat=seat)

    async def analyze(
        self, *, board: Sequence[str] | None = None, moves: Moves | None = None, first: str = "X"
    ) -> Analysis:
        """Labels every move on a board, or after some moves. With neither, it takes the room's position."""
        board = self.state.board if board is None and moves is None else board
        reply = await self._query("analyze", board=text_of_board(board), moves=moves_of(moves), first=first)
        return msgspec.convert(reply, Analysis)

    async def review(self, moves: Moves | None = None, *, first: str | None = None, given: int | None = None) -> Review:
        """Grades each move of a game but the `given` first ones. With no moves, it takes the room's game."""
        if moves is None:
            result = msgspec.to_builtins(self.state.result)
            reply = await self._query("review", moves=self.state.moves, given=self.state.given, result=result)
        else:
            reply = await self._query("review", moves=moves_of(moves), first=first, given=given)
        return msgspec.convert(reply, Review)

    async def leave(self) -> None:
        """Gives the seat up for good, which resigns a game in progress."""
        await self._leave("leave")

    async def _take_seat(self, token: str | None, program: bool, **request: object) -> State:
        return await self._enter_with_token({**request, "program": program or None}, token)

    async def _enter(self, request: Frame) -> State:
        """Enters a room. It first leaves a finished one, unless the request is for the client's own seat."""
        if self._connection.is_inside and _is_played_out(self.state) and not _is_for(self.ticket, request):
            # The room may have closed in the meantime.
            with suppress(Refused):
                await self.leave()
        try:
            return await super()._enter(request)
        except Refused as refusal:
            if refusal.code != Code.ALREADY_IN_ROOM or not self._connection.is_inside:
                raise
            cost = ", which resigns the game in progress" if self.ticket and self.state.turn else ""
            message = f"You are already in room {self.state.room}. Call leave() first{cost}."
            raise Refused(refusal.code, message) from None

    async def _look(self, before: RoomView | None = None) -> RoomView:
        earlier: list[FinishedGame] = []
        if before and self._connection.is_inside and self.state.game > before.state.game:
            # Without them, the request is judged by its game as it was last seen.
            with suppress(Refused):
                earlier = await self.list_games()
        return RoomView(self.state, self.mark, earlier=tuple(earlier))


def _is_played_out(state: State) -> bool:
    return ends_a_pairing(state) if state.match else state.result is not None


def _is_for(ticket: Ticket | None, request: Frame) -> bool:
    """Whether a request to enter is for a ticket's seat. A `resume` goes by room, as all rounds have one token."""
    if ticket is None:
        return False
    invitation = find_invitation(room) if isinstance(room := request.get("room"), str) else None
    has_its_token = request["type"] != "resume" and request.get("token") == ticket.token
    return has_its_token or bool(invitation and invitation.code == ticket.room)
