"""One socket's conversation: each request gets exactly one reply, in order.

A task runs only while there are requests to answer. A disconnect never cancels it, so a change that was
stored is always told to the rest of the room. It needs no supervisor: the dispatcher logs and answers any failure.
"""

import asyncio
from collections.abc import Callable

from noughts.node.handlers.caller import Caller, Idlers, Socket
from noughts.node.handlers.dispatch import Dispatcher
from noughts.node.telemetry.metrics import Metrics
from noughts.node.timers import Timeouts
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code
from noughts.protocol.parsing import BadRequest, Rejected, parse

_MAX_BACKLOG = 256


class Session:
    __slots__ = ("_backlog", "_caller", "_dispatcher", "_loop", "_on_done", "_socket", "_stopping", "_task")

    def __init__(self, socket: Socket, caller: Caller, dispatcher: Dispatcher) -> None:
        self._socket, self._caller, self._dispatcher = socket, caller, dispatcher
        self._loop = asyncio.get_running_loop()
        # Each request or its refusal, with the time of its arrival. The first is being answered.
        self._backlog: list[tuple[ask.AnyRequest | Rejected, float]] = []
        self._on_done: Callable[[], None] | None = None
        self._task: asyncio.Task[None] | None = None
        self._stopping = False

    def receive(self, message: bytes | None, retry_after: int | None) -> None:
        """Takes a text frame, or None for a binary one. `retry_after` is None unless it is over the socket's rate."""
        if self._stopping:
            return
        arrived = self._loop.time()
        self._backlog.append((_read(message, retry_after), arrived))
        if len(self._backlog) == 1:
            self._caller.asked(arrived)
            self._task = self._loop.create_task(self._work())
        elif len(self._backlog) == _MAX_BACKLOG:
            self._socket.hold(True)

    def closed(self) -> None:
        """What the client sent to be stored is still stored, with whatever leads up to it. The rest is dropped."""
        backlog = self._backlog
        while len(backlog) > 1 and not isinstance(backlog[-1][0], ask.Change):
            backlog.pop()
        if not (backlog and isinstance(backlog[-1][0], ask.Change)):
            self._caller.go()
        # A node that is stopping leaves its players marked online: they are on their way to another.
        if not self._stopping:
            self._when_done(self._caller.disconnect)

    def stop(self) -> None:
        """Answers what has been asked, and then sends the client off to connect again."""
        self._stopping = True
        self._when_done(self._socket.close_for_restart)

    def _when_done(self, action: Callable[[], None]) -> None:
        if self._backlog:
            self._on_done = action
        else:
            action()

    async def _work(self) -> None:
        backlog, caller = self._backlog, self._caller
        while True:
            await self._dispatcher.answer(caller, *backlog[0])
            if len(backlog) == _MAX_BACKLOG:
                self._socket.hold(False)
            del backlog[0]
            if not backlog:
                break
            caller.asked(backlog[0][1])
            # Other sockets go first.
            await asyncio.sleep(0)
        self._task = None
        caller.answered()
        if self._on_done:
            self._on_done()


class Sessions:
    """Starts a session for each new socket."""

    def __init__(self, dispatcher: Dispatcher, idle_timeout: float, metrics: Metrics) -> None:
        self._dispatcher, self._metrics = dispatcher, metrics
        self._idlers: Idlers = Timeouts(idle_timeout, lambda close: close())

    def start(self, socket: Socket, address: str) -> Session:
        caller = Caller(address, socket, self._idlers, self._metrics)
        return Session(socket, caller, self._dispatcher)


def _read(message: bytes | None, retry_after: int | None) -> ask.AnyRequest | Rejected:
    if message is None:
        return BadRequest("Send JSON in a text frame, not a binary one.")
    try:
        request = parse(message)
    except BadRequest as refusal:
        return refusal.with_traceback(None)
    if retry_after is None:
        return request
    return Rejected(Code.RATE_LIMITED, "Too many requests. Slow down, then try again.", request.id, retry_after)
