"""What a client knows of its room: the latest state, when it came, and the seat."""

import asyncio
from dataclasses import dataclass, field
from typing import ClassVar

import msgspec

from noughts.game.board import Mark
from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts_cli.client.place import FrameTypes, Place
from noughts_cli.client.socket import Frame


@dataclass(frozen=True, slots=True)
class Ticket:
    """All that is needed to get a seat back. Keep the token secret."""

    room: str
    seat: int
    token: str = field(repr=False)


def ends_a_pairing(state: State) -> bool:
    """In a tournament's room, both games are over."""
    return bool(state.match and state.result and state.match.next_game_at is None)


class RoomPlace(Place):
    FRAMES = FrameTypes("joined", "state", "left")
    DEPARTURES: ClassVar[dict[str, str]] = {
        "left": "You have left the room.",
        "closed": "The room has closed. Its players left, or whoever runs the site closed it.",
        "expired": "The room has closed, because nobody played in it for a long time.",
    }
    NOUN = "room"
    NOT_INSIDE = "You are not in a room. Create one, or join one."
    HOW_TO_RETURN = "Go back to the game when it does."

    def __init__(self) -> None:
        super().__init__()
        self.state: State | None = None
        self.ticket: Ticket | None = None
        self.site: str | None = None
        self._sent_at = 0

    @property
    def latest(self) -> State | None:
        return self.state

    def take(self, frame: Frame) -> None:
        self.state, self._sent_at = msgspec.convert(frame["state"], State), frame["now"]
        self._clock = asyncio.get_running_loop().time
        self._got_at = self._clock()
        if frame["type"] == "joined":
            self.ticket = Ticket(frame["room"], frame["seat"], frame["token"]) if frame["token"] else None
            self.site, self.ended = frame.get("site"), None

    def why_out(self, reason: str) -> str:
        if self.state and self.state.match and reason == "expired":
            return "The room is gone, with its tournament."
        return "The server has closed the room." if self.ticket and reason == "closed" else super().why_out(reason)

    def forget_token(self) -> None:
        self.ticket = None

    @property
    def mark(self) -> Mark | None:
        if self.ticket is None or self.state is None:
            return None
        seat = self.ticket.seat
        return next((mark for mark, player in self.state.players.items() if player and player.seat == seat), None)

    @property
    def is_seeking(self) -> bool:
        in_a_seek = bool(self.ticket and self.state and self.state.quick and self.state.status == "waiting")
        return in_a_seek and not self.is_leaving

    @property
    def is_on_the_clock(self) -> bool:
        return bool(self.state and self.state.clock and self.state.turn and self.state.turn == self.mark)

    @property
    def elapsed(self) -> int:
        """The ms since the state came, by a clock that the time of day cannot move."""
        return round((self._clock() - self._got_at) * 1000)

    @property
    def service_time(self) -> int:
        return self._sent_at + self.elapsed

    def request_to_return(self) -> Frame:
        assert self.state
        if self.ticket:
            return {"type": "resume", "room": self.ticket.room, "token": self.ticket.token}
        return {"type": "watch", "room": self.state.room}

    def another_way_in(self, refused: Frame, refusal: Refused) -> Frame | None:
        """A seek that was lost while its player was offline is made again."""
        if not (self.state and self.is_seeking and refused["type"] == "resume"):
            return None
        me = next(filter(None, self.state.players.values()))
        return {"type": "quick_match", "name": me.name, "program": me.program, "token": refused["token"]}
