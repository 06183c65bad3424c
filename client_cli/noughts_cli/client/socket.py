"""One WebSocket to a server. It sends requests, pairs them with their replies, and passes on every frame."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from itertools import count
from typing import Any, NoReturn

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts.protocol.replies import HeldPlace, HeldSeat, Seats
from noughts_cli.address import Address
from noughts_cli.client.dialling import dial
from noughts_cli.errors import Unreachable

Frame = dict[str, Any]

_MAX_FRAME = 4096


def _refuse(value: object) -> NoReturn:
    raise Refused(Code.BAD_REQUEST, f"A request takes text and numbers, and no {type(value).__name__} object.")


def refusal_in(frame: Frame) -> Refused:
    """The refusal in an `error`, or in the `left` of a blocked player. A block's end is added in local time."""
    code, message, wait = str(frame.get("code", Code.BLOCKED)), str(frame.get("message")), frame.get("retry_after")
    if code == Code.BLOCKED and wait:
        message += time.strftime(" This ends on %d %b at %H:%M.", time.localtime(time.time() + wait / 1000))
    return Refused(code, printable(message), wait)


class Socket:
    def __init__(
        self,
        connection: ClientConnection,
        on_frame: Callable[["Socket", Frame], None] = lambda socket, frame: None,
        on_close: Callable[["Socket"], None] = lambda socket: None,
    ) -> None:
        self.is_open = True
        self._connection, self._on_frame, self._on_close = connection, on_frame, on_close
        self._loop = asyncio.get_running_loop()
        self.received_at = self._loop.time()
        self._ids = count(1)
        self._pending: dict[int, asyncio.Future[Frame | None]] = {}
        self._reader = asyncio.create_task(self._read())

    async def ask(self, request: Frame, within: float | None = None) -> Frame:
        """The reply, once `on_frame` has seen it. Raises Refused, or else hangs up and raises Unreachable."""
        number, reply = next(self._ids), None
        fields = {key: value for key, value in request.items() if value is not None}
        text = json.dumps({**fields, "id": number}, default=_refuse)
        if len(text) > _MAX_FRAME:
            raise Refused(Code.BAD_REQUEST, "That is far too long for a name, a code or a square.")
        if self.is_open:
            self._pending[number] = self._loop.create_future()
            try:
                with suppress(ConnectionClosed, TimeoutError):
                    async with asyncio.timeout(within):
                        await self._connection.send(text)
                        reply = await self._pending[number]
            finally:
                del self._pending[number]
        if reply is None:
            self.abort()
            raise Unreachable("The connection broke before the server answered. Try again.")
        if reply.get("type") == "error":
            raise refusal_in(reply)
        return reply

    async def aclose(self) -> None:
        await self._connection.close()
        await asyncio.wait([self._reader])

    def abort(self) -> None:
        self.is_open = False
        self._connection.transport.abort()

    async def _read(self) -> None:
        try:
            # A frame that makes no sense means that this is no noughts server: hang up.
            with suppress(ConnectionClosed, ValueError, KeyError, AttributeError):
                async for text in self._connection:
                    if not self.is_open:
                        break
                    frame, self.received_at = json.loads(text), self._loop.time()
                    self._on_frame(self, frame)
                    if (waiter := self._pending.get(frame.get("id"))) and not waiter.done():
                        waiter.set_result(frame)
        finally:
            self.abort()
            for waiter in self._pending.values():
                if not waiter.done():
                    waiter.set_result(None)
            self._on_close(self)


async def list_held(address: Address, tokens: list[tuple[str, str]]) -> list[HeldSeat | HeldPlace | None]:
    """The seat or the place that each code and token holds. Asking spends no link, and puts nobody online."""
    async with aclosing(Socket(await dial(address))) as socket:
        reply = await socket.ask({"type": "list_seats", "seats": [{"room": code, "token": it} for code, it in tokens]})
    held = msgspec.convert(reply, Seats)
    return [seat or place for seat, place in zip(held.seats, held.places, strict=True)]
