"""One socket's conversation: each request gets exactly one reply, in order.

A task runs only while there are requests to answer. A disconnect never cancels it, so a change that was
stored is always told to the rest of the room. It needs no supervisor: the dispatcher logs and answers any failure.
"""

import asyncio
from collections.abc import Callable

from noughts.node.handlers.dispatch import Dispatcher
from noughts.node.languages import language
from noughts.node.live.peer import Peer, Socket
from noughts.node.live.registry import Registries
from noughts.node.shares import Share
from noughts.node.timers import Timeouts
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code
from noughts.protocol.parsing import BadRequest, Rejected, parse
from noughts.words import t

_MAX_BACKLOG = 256


class Sessions:
    """What all of a node's sessions share."""

    def __init__(self, dispatcher: Dispatcher, registries: Registries, idle_timeout: float) -> None:
        self.dispatcher, self.registries = dispatcher, registries
        self.idlers = Timeouts[Peer](idle_timeout, lambda peer: peer.socket.close("idle"))
        """Those who are in no room and no tournament."""


class Session:
    def __init__(self, socket: Socket, address: str, share: Share, lang: str, sessions: Sessions) -> None:
        self.peer = Peer(address, share, language(lang), socket, sessions.idlers)
        self._sessions, self._dispatcher, self._loop = sessions, sessions.dispatcher, asyncio.get_running_loop()
        # Each request or its refusal, with the time of its arrival. The first is being answered.
        self._backlog: list[tuple[ask.AnyRequest | Rejected, float]] = []
        self._on_done: Callable[[], None] | None = None
        self._task: asyncio.Task[None] | None = None
        self._stopping = False

    def receive(self, message: bytes | None, retry_after: int | None) -> None:
        """Takes a text frame, or None for a binary one. `retry_after` is None unless it is over the socket's rate."""
        if self._stopping:
            return
        request, arrived = _read(message, retry_after), self._loop.time()
        if not self._backlog:
            self.peer.asks(request.id, arrived)
            # Most requests are pings, which wait for nothing and so need no task.
            if request.type == "ping":
                self._dispatcher.pong(self.peer)
                return
            self._task = self._loop.create_task(self._work())
        self._backlog.append((request, arrived))
        if len(self._backlog) == _MAX_BACKLOG:
            self.peer.socket.pause(True)

    def closed(self) -> None:
        """What the client sent to be stored is still stored, with whatever leads up to it. The rest is dropped."""
        backlog = self._backlog
        while len(backlog) > 1 and not isinstance(backlog[-1][0], ask.Change):
            backlog.pop()
        self.peer.has_gone = not (backlog and isinstance(backlog[-1][0], ask.Change))
        # A node that is stopping leaves its players marked online: they are on their way to another.
        if not self._stopping:
            self._when_done(self._disconnect)

    def stop(self) -> None:
        """Answers what has been asked, and then sends the client off to connect again."""
        self._stopping = True
        self._when_done(lambda: self.peer.socket.close("restart"))

    def _disconnect(self) -> None:
        self._sessions.registries.disconnect(self.peer)
        self._sessions.idlers.stop(self.peer)

    def _when_done(self, action: Callable[[], None]) -> None:
        if self._backlog:
            self._on_done = action
        else:
            action()

    async def _work(self) -> None:
        backlog, peer = self._backlog, self.peer
        while True:
            await self._dispatcher.answer(peer, backlog[0][0])
            if len(backlog) == _MAX_BACKLOG:
                peer.socket.pause(False)
            del backlog[0]
            if not backlog:
                break
            peer.asks(backlog[0][0].id, backlog[0][1])
            # Other sockets go first.
            await asyncio.sleep(0)
        self._task, on_done, self._on_done = None, self._on_done, None
        if on_done:
            on_done()


def _read(message: bytes | None, retry_after: int | None) -> ask.AnyRequest | Rejected:
    if message is None:
        return BadRequest(t("Send JSON in a text frame, not a binary one."))
    try:
        request = parse(message)
    except BadRequest as refusal:
        return refusal.with_traceback(None)
    if retry_after is None:
        return request
    return Rejected(Code.RATE_LIMITED, t("Too many requests. Slow down, then try again."), request.id, retry_after)
