"""One WebSocket to a server: sends requests, pairs them with their replies, and passes on every frame."""

import asyncio
import json
import logging
import ssl
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts_cli.address import Address
from noughts_cli.errors import Unreachable

Frame = dict[str, Any]

_MAX_FRAME = 4096
# The library would print a traceback over the board for a missed ping.
_LOGGER = logging.getLogger("noughts_cli.websockets")
_LOGGER.disabled = True


async def dial(address: Address) -> ClientConnection:
    try:
        return await connect(
            address.socket,
            compression=None,
            proxy=None if address.is_local else True,
            open_timeout=5,
            ping_interval=5,
            ping_timeout=8,
            close_timeout=1,
            logger=_LOGGER,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        advice = "Try again shortly" if status in (429, 502, 503) else "Check that --server names a noughts server"
        raise Unreachable(f"The server at {address} turned the connection away (HTTP {status}). {advice}.") from None
    except ssl.SSLError as error:
        raise Unreachable(f"TLS with {address} failed ({error.reason}). Check --server and its certificate.") from None
    except (OSError, WebSocketException, ImportError):
        advice = "Start one with `noughts serve`, or name another with --server"
        raise Unreachable(f"No noughts server answers at {address}. {advice}.") from None


class Link:
    def __init__(
        self, socket: ClientConnection, on_frame: Callable[[Frame], None], on_close: Callable[["Link"], None]
    ) -> None:
        self.open = True
        self._socket, self._on_frame, self._on_close = socket, on_frame, on_close
        self._ids = count(1)
        self._pending: dict[int, asyncio.Future[Frame | None]] = {}
        self._reader = asyncio.create_task(self._read())

    async def ask(self, request: Frame) -> Frame:
        """The reply, after `on_frame` has seen it. Raises Refused or Unreachable."""
        number, reply = next(self._ids), None
        text = json.dumps({**{key: value for key, value in request.items() if value is not None}, "id": number})
        if len(text) > _MAX_FRAME:
            raise Refused(Code.BAD_REQUEST, "That is far too long for a name, a code or a cell.")
        if self.open:
            self._pending[number] = asyncio.get_running_loop().create_future()
            try:
                with suppress(ConnectionClosed):
                    await self._socket.send(text)
                    reply = await self._pending[number]
            finally:
                del self._pending[number]
        if reply is None:
            raise Unreachable("The connection broke before the server answered. Try again.")
        if reply.get("type") == "error":
            raise Refused(str(reply.get("code")), printable(str(reply.get("message"))))
        return reply

    async def close(self) -> None:
        await self._socket.close()
        await asyncio.wait([self._reader])

    async def _read(self) -> None:
        try:
            # A frame that makes no sense means that this is no noughts server: hang up.
            with suppress(ConnectionClosed, ValueError, KeyError, AttributeError):
                async for text in self._socket:
                    frame = json.loads(text)
                    self._on_frame(frame)
                    if (waiter := self._pending.get(frame.get("id"))) and not waiter.done():
                        waiter.set_result(frame)
        finally:
            self.open = False
            self._socket.transport.abort()
            for waiter in self._pending.values():
                if not waiter.done():
                    waiter.set_result(None)
            self._on_close(self)
