"""What a client knows of its room: the latest state, when it came, and the seat."""

import asyncio
import secrets
from dataclasses import dataclass, field

import msgspec

from noughts.game.board import Mark
from noughts.protocol.replies import State
from noughts_cli.client.socket import Frame


@dataclass(frozen=True, slots=True)
class Ticket:
    """All that is needed to get a seat back. Keep the token secret."""

    room: str
    seat: int
    token: str = field(repr=False)


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Place:
    def __init__(self) -> None:
        self.state: State | None = None
        self.ticket: Ticket | None = None
        self.ended: str | None = None
        self.is_program = False
        self.is_leaving = False
        """A `leave` is unanswered, so a seat that turns out to be gone was given up, and is not to be sought again."""
        self._sent_at = 0

    def take(self, frame: Frame) -> None:
        """The last frame is the truth, even with a lower version: Redis may have failed over."""
        self.state, self._sent_at = msgspec.convert(frame["state"], State), frame.get("now", 0)
        self._clock = asyncio.get_running_loop().time
        self._got_at = self._clock()
        if frame["type"] == "joined":
            self.ticket = Ticket(frame["room"], frame["seat"], frame["token"]) if frame["token"] else None
            self.ended = None

    def end(self, why: str, *, keeps_seat: bool = False) -> None:
        self.ended, self.ticket = why, self.ticket if keeps_seat else None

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

    def request_to_seek(self) -> Frame:
        assert self.state
        assert self.ticket
        name = next(player.name for player in self.state.players.values() if player)
        return {"type": "quick_match", "name": name, "program": self.is_program or None, "token": self.ticket.token}
