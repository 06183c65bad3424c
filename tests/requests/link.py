"""A link between one client and a real server, on which the test decides when each frame arrives."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


class Link(AsyncExitStack):
    """A relay on which, as on a link that has died, the server never learns that the client has given a socket up."""

    def __init__(self, server):
        super().__init__()
        self._server, self.is_up = server, asyncio.Event()
        self.is_up.set()

    async def __aenter__(self):
        listener = await self.enter_async_context(serve(self._carry, "127.0.0.1", 0, close_timeout=0))
        self.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        self.callback(self.is_up.set)
        return self

    async def _carry(self, near):
        await self.is_up.wait()
        self.wire = wire = Wire(near, await connect(f"ws://{self._server.address}/ws", proxy=None))
        self.push_async_callback(wire.close)
        await wire.carry_requests()


class Wire:
    def __init__(self, near, far):
        self._near, self._far = near, far
        self._holds_frame, self._holds_replies = False, False
        self._held_replies, self._frame = [], None
        self.has_frame, self.has_reply = asyncio.Event(), asyncio.Event()
        self._replies = asyncio.create_task(self._carry_replies())

    def hold(self, *, frame, replies):
        """From the next request on."""
        self._holds_frame, self._holds_replies = frame, replies

    def cut(self):
        self._near.transport.abort()

    async def deliver_frame(self):
        await self._far.send(json.dumps(self._frame))
        await self.has_reply.wait()

    async def deliver_replies(self):
        while self._held_replies:
            await self._near.send(self._held_replies.pop(0))
        self._holds_replies = False

    async def close(self):
        await self._far.close()
        await self._replies

    async def carry_requests(self):
        with suppress(ConnectionClosed):
            async for text in self._near:
                frame = json.loads(text)
                if self._frame is None and frame["type"] != "ping" and (self._holds_frame or self._holds_replies):
                    self._frame = frame
                    self.has_frame.set()
                    if self._holds_frame:
                        continue
                await self._far.send(text)

    async def _carry_replies(self):
        async for text in self._far:
            if self._frame and json.loads(text).get("id") == self._frame["id"]:
                self.has_reply.set()
            if self._holds_replies:
                self._held_replies.append(text)
            else:
                with suppress(ConnectionClosed):
                    await self._near.send(text)
