"""A TCP relay that can delay, hold back or lose what passes through it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from websockets.utils import apply_mask

from tests.harness.processes import PATIENCE


@dataclass
class Pipe:
    writers: tuple
    requests: list = field(default_factory=list)
    """Each read from the near end. For a client that waits for its replies, that is one for each round trip."""
    subscriber: bool = False
    lose_requests: bool = False
    lose_replies: bool = False
    held: bool = False
    ended: bool = False


def _unmasked(data):
    """The text of a client's WebSocket frame of under 64 KiB, if that is what this is."""
    start = 8 if data[1:2] == b"\xfe" else 6
    return apply_mask(data[start:], data[start - 4 : start]) if data[0] == 0x81 and len(data) > start else b""


class Relay:
    def __init__(self, target):
        self.target, self.pipes = target, []
        self.delay = 0
        """The seconds that everything takes, each way."""
        self.cut_off = False
        """While set, everything is lost, on new connections too."""
        self.lose_replies_after = None
        """Once a request holds these bytes, it goes through, but no more replies do on its connection."""
        self._hold_from, self._holding, self._released = None, asyncio.Event(), asyncio.Event()

    async def start(self, port=0):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", port)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    def hold(self, marker=b""):
        """Until `release`, keeps back each request that has these bytes, and all behind it on its connection."""
        self._hold_from, self._holding, self._released = marker, asyncio.Event(), asyncio.Event()

    async def until_holding(self):
        await asyncio.wait_for(self._holding.wait(), PATIENCE)

    def release(self):
        self._hold_from = None
        self._released.set()

    def cut(self):
        for pipe in self.pipes:
            for writer in pipe.writers:
                writer.transport.abort()

    def lead_to(self, server):
        """As if the site had been restarted on that server's data."""
        self.target = server.port
        self.cut()

    def mend(self):
        """Ends `cut_off`, and the connections that it has left with gaps."""
        self.cut()
        self.cut_off = False

    def kill(self):
        self._server.close()
        self.cut()
        self.release()

    async def _accept(self, reader, writer):
        with suppress(OSError):
            await asyncio.sleep(2 * self.delay)  # TCP's own handshake.
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            self.pipes.append(pipe := Pipe((writer, far_writer)))
            requests, replies = asyncio.Queue(), asyncio.Queue()
            await asyncio.gather(
                self._take(pipe, reader, requests, True),
                self._take(pipe, far_reader, replies, False),
                self._deliver(requests, far_writer, far_writer.write_eof),
                self._deliver(replies, writer, writer.close),
            )
            far_writer.close()
            pipe.ended = True
        writer.close()

    async def _take(self, pipe, reader, queue, is_request):
        clock = asyncio.get_running_loop().time
        with suppress(OSError):
            while data := await reader.read(65536):
                gate = self._inspect(pipe, data) if is_request else None
                if not (self.cut_off or (pipe.lose_requests if is_request else pipe.lose_replies)):
                    queue.put_nowait((clock() + self.delay, gate, data))
        queue.put_nowait(None)

    def _inspect(self, pipe, request):
        """Gives the event that the request must wait for, if any."""
        pipe.requests.append(request)
        pipe.subscriber |= b"SUBSCRIBE" in request
        if self.lose_replies_after and self.lose_replies_after in request + _unmasked(request):
            pipe.lose_replies, self.lose_replies_after = True, None
        if self._hold_from is None or self._hold_from not in request:
            return None
        pipe.held = True
        self._holding.set()
        return self._released

    async def _deliver(self, queue, writer, finish):
        while parcel := await queue.get():
            due, gate, data = parcel
            if gate:
                await gate.wait()
            await asyncio.sleep(due - asyncio.get_running_loop().time())
            if not writer.is_closing():
                writer.write(data)
        with suppress(OSError):
            finish()
