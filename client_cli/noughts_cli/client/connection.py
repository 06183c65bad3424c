"""The connection that keeps a client in its place, a room or a tournament, by the table in `phases`.

While the socket is slow or lost, one task looks for another, which replaces the old one only once it has been let in.
"""

import asyncio
import math
import random
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from noughts.protocol.errors import Code, Refused
from noughts_cli.address import Address
from noughts_cli.client.dialling import dial
from noughts_cli.client.phases import TRANSITIONS, Event, Phase
from noughts_cli.client.socket import Frame, Socket, refusal_in
from noughts_cli.errors import Unreachable

Snapshot = TypeVar("Snapshot")

_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_PAUSE_IN_A_SWITCH = 0.2, 2.0, 8.0
# The time limit for one try at getting in. It doubles each time that it runs out.
_FIRST_TRY, _LONGEST_TRY = 2.0, 16.0
# A quiet socket is pinged. Its answer is late after the second figure, and counts as lost after as long again.
_PATIENT, _ON_THE_CLOCK = (2.5, 1.5), (1.0, 1.0)
_SILENT_FOR_GOOD = 12.0
TEMPORARY = (Code.UNAVAILABLE, Code.RATE_LIMITED)
"""The refusals that may pass by themselves. They say nothing of what became of an earlier try."""


def new_token() -> str:
    return secrets.token_urlsafe(18)


@dataclass
class Place(ABC, Generic[Snapshot]):
    """What a connection needs to know of the room or the tournament that it keeps a client in."""

    FRAMES: ClassVar[tuple[str, str, str]]
    """The types of an arrival, an update and a departure."""
    DEPARTURES: ClassVar[dict[str, str]]
    """A sentence for each reason in a departure."""
    NOUN: ClassVar[str]
    NOT_INSIDE: ClassVar[str]
    HOW_TO_RETURN: ClassVar[str]

    latest: Snapshot | None = None
    """The last state or standing. Each frame gives a new object."""
    ended: str | None = None
    is_leaving: bool = False
    """Whether a `leave` is unanswered. A place that turns out to be gone was then given up, and is not sought again."""

    @property
    def current(self) -> Snapshot:
        if self.latest is None:
            raise Refused(Code.NOT_IN_ROOM, self.NOT_INSIDE)
        return self.latest

    @abstractmethod
    def receive(self, frame: Frame) -> None:
        """Receives an arrival or an update. The newest frame is true even with a lower version, as after a failover."""

    @abstractmethod
    def forget_token(self) -> None: ...

    @abstractmethod
    def request_to_return(self) -> Frame: ...

    @property
    def is_seeking(self) -> bool:
        return False

    @property
    def is_on_the_clock(self) -> bool:
        return False

    def may_return_after(self, reason: str) -> bool:
        """Whether a departure may be the doing of a request of our own, which has left another way in."""
        return False

    @abstractmethod
    def another_way_in(self, refused: Frame, refusal: Refused) -> Frame | None:
        """The request to try next, if one may get back in where the last was refused."""

    def why_shut_out(self, refusal: Refused) -> str:
        return self.DEPARTURES["left"] if self.is_leaving else refusal.message

    def why_out(self, reason: str) -> str:
        return self.DEPARTURES.get(reason, f"You are no longer in the {self.NOUN}.")


class Connection:
    def __init__(self, address: Address, patience: float, place: Place[Any], on_change: Callable[[], None]) -> None:
        self.phase = Phase.OUTSIDE
        self._address, self._patience, self._place, self._on_change = address, patience, place, on_change
        self._socket: Socket | None = None
        self._round_trip = 0.0
        self._dialling = asyncio.Lock()
        self._changed = asyncio.Event()
        self._recovery: asyncio.Task[None] | None = None
        self._pinger: asyncio.Task[None] | None = None
        self._phase_since = 0.0

    @property
    def is_inside(self) -> bool:
        return self.phase not in (Phase.OUTSIDE, Phase.ENTERING, Phase.GAVE_UP)

    @property
    def is_connected(self) -> bool:
        return self._socket is not None and self._socket.is_open and self.phase is not Phase.RECONNECTING

    async def next_change(self) -> None:
        await self._changed.wait()

    async def socket(self) -> Socket:
        """A socket on which to ask. Once inside, this waits until there is one."""
        while self.phase is Phase.RECONNECTING:
            await self.next_change()
        async with self._dialling:
            if self._socket is None or not (self._socket.is_open or self.is_inside):
                self._socket = await self._dial()
            return self._socket

    async def enter(self, request: Frame, longest_outage: float) -> None:
        """Sends a request to enter, which must be safe to repeat. Raises Refused or Unreachable.

        While the server cannot save, it tries again for `longest_outage` seconds.
        """
        while self.phase is Phase.ENTERING:
            await self.next_change()
        if self.is_inside:
            await (await self.socket()).ask(request)
            return
        self._fire(Event.ENTER)
        try:
            await self.socket()
            await self._get_in(request, self._socket, longest_outage)
        except BaseException as error:
            # After anything but a plain no, this socket may be inside after all, or be on a failing node.
            if not isinstance(error, Refused) or error.code == Code.UNAVAILABLE:
                self._drop_socket()
            self._fire(Event.OUT)
            raise

    async def finds_no_working_node(self, within: float) -> bool:
        """Whether a switch of nodes fails in that time. Finding the place gone, as a `leave` wanted, is no failure."""
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                while self.phase is Phase.SWITCHING:
                    await self.next_change()
        return self.phase is Phase.SWITCHING

    async def close(self) -> None:
        tasks = [task for task in (self._recovery, self._pinger) if task]
        socket, self._socket = self._socket, None
        self._fire(Event.OUT)
        if tasks:
            await asyncio.wait(tasks)
        if socket:
            await socket.aclose()

    def _fire(self, event: Event) -> None:
        """Applies an event. This is the only place where the phase changes."""
        phase = TRANSITIONS[self.phase].get(event)
        if phase is None:
            return
        self.phase, self._phase_since = phase, asyncio.get_running_loop().time()
        if phase in (Phase.SWITCHING, Phase.RECONNECTING):
            self._recovery = self._recovery or asyncio.create_task(self._reconnect())
        elif self._recovery:
            self._recovery.cancel()
            self._recovery = None
        if self._pinger and (event is Event.JOINED or not self.is_inside):
            self._pinger.cancel()
            self._pinger = None
        if event is Event.JOINED and self._socket:
            self._pinger = asyncio.create_task(self._keep_pinging(self._socket))
        self._publish()

    def _publish(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        self._on_change()

    def _end(self, why: str) -> None:
        self._place.ended = why
        self._place.forget_token()
        self._fire(Event.OUT)

    async def _dial(self) -> Socket:
        return Socket(await dial(self._address), self._on_frame, self._on_close)

    def _drop_socket(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            socket.abort()

    def _on_close(self, socket: Socket) -> None:
        if socket is self._socket:
            self._fire(Event.DROPPED)

    def _on_frame(self, socket: Socket, frame: Frame) -> None:
        kind, (arrival, update, departure) = frame.get("type"), self._place.FRAMES
        if kind == arrival and Event.JOINED in TRANSITIONS[self.phase]:
            self._place.receive(frame)
            if socket is not self._socket:
                self._drop_socket()
                self._socket = socket
            self._fire(Event.JOINED)
        elif socket is not self._socket or not self.is_inside:
            return
        elif kind in (update, arrival):
            phase = self.phase
            self._place.receive(frame)
            self._fire(Event.WORKS)
            if self.phase is phase:
                self._publish()
        elif kind == departure and self._place.may_return_after(frame["reason"]):
            socket.abort()
        elif kind == departure:
            self._end(refusal_in(frame).message if frame.get("message") else self._place.why_out(frame["reason"]))
        elif kind == "pong":
            self._fire(Event.WORKS if frame["healthy"] else Event.STRUGGLES)
        elif kind == "error" and frame.get("id") is None and self._place.is_seeking:
            # The server has failed to move the seek, which may now be in no room.
            if frame["code"] in TEMPORARY:
                socket.abort()
            else:
                self._drop_socket()
                self._end(refusal_in(frame).message)
        elif kind == "error" and frame.get("code") == Code.UNAVAILABLE:
            self._fire(Event.STRUGGLES)

    async def _keep_pinging(self, socket: Socket) -> None:
        """Pings a quiet socket, as only asking shows that a node is paused or the network has changed."""
        clock = asyncio.get_running_loop().time
        while socket.is_open:
            quiet, late = _ON_THE_CLOCK if self._place.is_on_the_clock else _PATIENT
            if (wait := socket.received_at + quiet - clock()) > 0.001:
                await asyncio.sleep(min(wait, _ON_THE_CLOCK[0]))
                continue
            sent_at, ping = clock(), asyncio.create_task(_ping(socket))
            late += 2 * self._round_trip
            for wait, event in ((late, Event.STRUGGLES), (late, Event.DROPPED), (_SILENT_FOR_GOOD, None)):
                await asyncio.wait([ping], timeout=wait)
                if ping.done() or socket.received_at > sent_at:
                    break
                if event:
                    self._fire(event)
                else:
                    socket.abort()
            if ping.done():
                # One slow answer must not hide the next fault.
                self._round_trip = min(clock() - sent_at, self._round_trip + 0.5)

    async def _reconnect(self, request: Frame | None = None) -> None:
        request = request or self._place.request_to_return()
        try:
            await self._get_in(request)
        except Refused as refusal:
            if another := self._place.another_way_in(request, refusal):
                await self._reconnect(another)
            else:
                self._drop_socket()
                self._end(self._place.why_shut_out(refusal))
        except Unreachable as error:
            self._drop_socket()
            self._place.ended = str(error)
            self._fire(Event.TIMED_OUT)

    async def _get_in(self, request: Frame, socket: Socket | None = None, longest_outage: float = math.inf) -> None:
        """Sends the request on one socket after another, until it is let in or gets a refusal that will last."""
        clock, pause, limit = asyncio.get_running_loop().time, _FIRST_PAUSE, _FIRST_TRY + 4 * self._round_trip
        is_entering, outage = self.phase is Phase.ENTERING, None
        while True:
            if socket is None:
                pause = min(pause, _LONGEST_PAUSE_IN_A_SWITCH if self.phase is Phase.SWITCHING else _LONGEST_PAUSE)
                # Everyone who was on a node that died comes back at once, so spread them out.
                with suppress(TimeoutError):
                    async with asyncio.timeout(random.uniform(0, pause)):
                        await self.next_change()
                pause *= 2
            if self.phase is Phase.OUTSIDE:
                raise Unreachable("The client was closed before the server answered.")
            try:
                async with asyncio.timeout(limit):
                    socket = socket or await self._dial()
                    await socket.ask(request)
                return
            except Refused as refusal:
                if is_entering and refusal.code == Code.UNAVAILABLE:
                    outage = refusal
                elif is_entering or refusal.code not in TEMPORARY:
                    raise
            except TimeoutError:
                limit = min(limit * 2, _LONGEST_TRY)
            except Unreachable:
                pass
            finally:
                if socket and socket is not self._socket:
                    socket.abort()
            if is_entering:
                self._drop_socket()
                self._publish()
            socket = None
            if outage and clock() > self._phase_since + min(longest_outage, self._patience):
                raise outage
            if self.phase is not Phase.SWITCHING and clock() > self._phase_since + self._patience:
                raise Unreachable(f"The server at {self._address} has not come back. {self._place.HOW_TO_RETURN}")


async def _ping(socket: Socket) -> None:
    with suppress(Refused, Unreachable):
        await socket.ask({"type": "ping"})
