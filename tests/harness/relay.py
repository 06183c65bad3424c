"""A TCP relay that can lose what passes through it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass


@dataclass
class Pipe:
    writers: tuple
    subscriber: bool = False
    lose_requests: bool = False
    lose_replies: bool = False


class Relay:
    def __init__(self, target):
        self.target, self.pipes, self.delay = target, [], 0
        self.lose_replies_after = None
        """Once a request holds these bytes, it goes through, but no more replies do on its connection."""

    async def start(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def cut(self):
        for pipe in self.pipes:
            for writer in pipe.writers:
                writer.transport.abort()

    def kill(self):
        self._server.close()
        self.cut()

    async def _accept(self, reader, writer):
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            self.pipes.append(pipe := Pipe((writer, far_writer)))
            await asyncio.gather(
                self._copy(pipe, reader, far_writer, True), self._copy(pipe, far_reader, writer, False)
            )
        writer.close()

    async def _copy(self, pipe, reader, writer, is_request):
        with suppress(OSError):
            while data := await reader.read(65536):
                if is_request:
                    pipe.subscriber |= b"SUBSCRIBE" in data
                    if self.lose_replies_after and self.lose_replies_after in data:
                        pipe.lose_replies, self.lose_replies_after = True, None
                if not (pipe.lose_requests if is_request else pipe.lose_replies):
                    await asyncio.sleep(self.delay)
                    writer.write(data)
        writer.close()
