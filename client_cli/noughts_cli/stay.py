"""Keeps a client in its room: follows the room's state, and comes back after a broken connection."""

import asyncio
import random
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field

import msgspec

from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import State
from noughts_cli.address import Address
from noughts_cli.errors import Unreachable
from noughts_cli.link import Frame, Link, dial

_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 2.0
_DEPARTURES = {
    "left": "You have left the room.",
    "closed": "The room has closed, as its players have left.",
    "expired": "The room has expired, as nothing has happened in it for too long.",
}


@dataclass(frozen=True, slots=True)
class Ticket:
    """All that is needed to get a seat back. Keep the token secret."""

    room: str
    seat: int
    token: str = field(repr=False)


class Stay:
    def __init__(self, address: Address, patience: float, on_change: Callable[[], None]) -> None:
        self.address = address
        self.state: State | None = None
        self.ticket: Ticket | None = None
        self.inside = False
        self.ended: str | None = None
        self.gave_up = False
        self._patience, self._on_change = patience, on_change
        self._link: Link | None = None
        self._dialling = asyncio.Lock()
        # While this runs, the client is between sockets or between rooms, and requests wait for it.
        self._errand: asyncio.Task[None] | None = None
        self._sent_at, self._got_at = 0, 0.0

    @property
    def connected(self) -> bool:
        return self._link is not None and self._link.open and self._errand is None

    @property
    def elapsed(self) -> int:
        """The ms since the state came, by a clock that the time of day cannot move."""
        return round((time.monotonic() - self._got_at) * 1000)

    @property
    def service_time(self) -> int:
        return self._sent_at + self.elapsed

    async def link(self) -> Link:
        while self._errand:
            await asyncio.wait([self._errand])
        if self.gave_up:
            self.gave_up = False
            raise Unreachable(self.ended)
        async with self._dialling:
            if self._link is None or not (self._link.open or self.inside):
                self._link = await self._dial()
            return self._link

    async def close(self) -> None:
        # With no link, nothing that is still on its way can start another errand.
        link, self._link = self._link, None
        if self._errand:
            self._errand.cancel()
            await asyncio.wait([self._errand])
        if link:
            await link.close()
        self.inside = False

    async def _dial(self) -> Link:
        return Link(await dial(self.address), self._on_frame, self._on_close)

    def _on_frame(self, frame: Frame) -> None:
        kind = frame.get("type")
        if kind == "left" and not (self._errand and "id" in frame):
            self._end(_DEPARTURES.get(frame["reason"], "You are no longer in the room."))
        elif kind in ("joined", "state"):
            # The last frame is the truth, even with a lower version: Redis may have failed over.
            before, self.state = self.state, msgspec.convert(frame["state"], State)
            self._sent_at, self._got_at = frame.get("now", 0), time.monotonic()
            if kind == "joined":
                self.inside, self.ended = True, None
                self.ticket = Ticket(frame["room"], frame["seat"], frame["token"]) if frame["token"] else None
            elif before and before.status == "playing" and self.is_seeking and not self._errand:
                self._run(self._seek_again())
            self._on_change()

    @property
    def is_seeking(self) -> bool:
        return bool(self.inside and self.ticket and self.state and self.state.quick and self.state.status == "waiting")

    def _on_close(self, link: Link) -> None:
        if link is self._link and self.inside and not self._errand:
            self._run(self._come_back())
            self._on_change()

    def _run(self, errand: Coroutine[None, None, None]) -> None:
        def done(task: asyncio.Task[None]) -> None:
            self._errand = None
            if self._link and not self._link.open:
                self._on_close(self._link)
            self._on_change()

        self._errand = asyncio.create_task(errand)
        self._errand.add_done_callback(done)

    def _end(self, why: str) -> None:
        self.inside, self.ended = False, why
        # Giving up on the server is the one way to be out of the room and still own the seat.
        if not self.gave_up:
            self.ticket = None
        self._on_change()

    async def _come_back(self) -> None:
        assert self.state
        request = {"type": "watch", "room": self.state.room}
        if self.ticket:
            request.update(type="resume", token=self.ticket.token)
        pause, give_up_at = _FIRST_PAUSE, time.monotonic() + self._patience
        while time.monotonic() < give_up_at:
            # Everyone who was on a node that died comes back at once, so spread them out.
            await asyncio.sleep(random.uniform(0, pause))
            pause = min(pause * 2, _LONGEST_PAUSE)
            try:
                if not (self._link and self._link.open):
                    self._link = await self._dial()
                await self._link.ask(request)
            except Refused as refusal:
                if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
                    self._end(refusal.message)
                    return
            except Unreachable:
                pass
            else:
                if self.is_seeking:
                    await self._seek_again()
                return
        self.gave_up = True
        self._end(f"The server at {self.address} has not come back. Resume the game when it does.")

    async def _seek_again(self) -> None:
        """Someone may have begun to wait while this seek was paused. Only a new one would meet them."""
        assert self._link
        assert self.state
        name = next(player.name for player in self.state.players.values() if player)
        try:
            await self._link.ask({"type": "leave"})
        except (Refused, Unreachable):
            return
        try:
            await self._link.ask({"type": "quick_match", "name": name})
        except (Refused, Unreachable) as error:
            self._end(f"The search for an opponent has stopped. {error}")
