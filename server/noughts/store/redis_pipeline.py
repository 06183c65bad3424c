"""One open connection to Redis, on which a command is sent without waiting for the answers to earlier ones."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

import hiredis
from redis.asyncio.connection import Connection
from redis.exceptions import ResponseError

from noughts.batcher import Spawn
from noughts.store.redis_faults import FAULTS

Command = tuple[str | bytes | int, ...]

# Redis gets two seconds to answer. They are counted in ticks, so that a pause of our own process counts as one,
# and the answers that came meanwhile are read before Redis is blamed.
_TICK = 0.25
_SILENT_TICKS = 8


class Pipeline:
    """Answers come in the order of the commands. The first fault ends it."""

    def __init__(
        self,
        connection: Connection,
        spawn: Spawn,
        on_fault: Callable[[Exception], object],
        on_message: Callable[[bytes], None] | None = None,
    ) -> None:
        """`on_message` is for a connection that subscribes."""
        self._connection, self._on_fault, self._on_message = connection, on_fault, on_message
        self._loop = asyncio.get_running_loop()
        self._unsent: list[bytes] = []
        self._has_unsent = asyncio.Event()
        self._waiting: deque[asyncio.Future[Any]] = deque()
        self._silent_ticks = 0
        self._ended: asyncio.Future[Exception] = self._loop.create_future()
        self.closed = asyncio.Event()
        spawn(self._run())

    def send(self, command: Command) -> asyncio.Future[Any]:
        """The future gets the answer. A refusal or a fault is its result too, so that it need not be awaited."""
        future = self._loop.create_future()
        if self._ended.done():
            future.set_result(self._ended.result())
        else:
            self._waiting.append(future)
            # The library's own packing checks each argument in Python first, which is a tenth of a move's cost.
            self._unsent.append(hiredis.pack_command(command))  # type: ignore[arg-type]
            self._has_unsent.set()
        return future

    def end(self, cause: Exception) -> None:
        if not self._ended.done():
            self._ended.set_result(cause)
            while self._waiting:
                self._answer(cause)

    async def _run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(each()) for each in (self._write, self._read, self._watch)]
                await asyncio.shield(self._ended)
                for task in tasks:
                    task.cancel()
        except* FAULTS as faults:
            if not self._ended.done():
                self._on_fault(faults.exceptions[0])
                self.end(faults.exceptions[0])
        finally:
            await self._connection.disconnect(nowait=True)
            self.closed.set()

    async def _write(self) -> None:
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            commands, self._unsent = self._unsent, []
            # The library would connect again by itself, and the answers would then be out of step.
            if not self._connection.is_connected:
                return
            await self._connection.send_packed_command(commands, check_health=False)

    async def _read(self) -> None:
        while True:
            try:
                answer = await self._connection.read_response()
            except ResponseError as refusal:
                answer = refusal
            self._silent_ticks = 0
            if self._on_message and isinstance(answer, list) and answer[0] == b"message":
                self._on_message(answer[2])
            elif self._waiting:
                self._answer(answer)

    def _answer(self, answer: object) -> None:
        future = self._waiting.popleft()
        if not future.done():
            future.set_result(answer)

    async def _watch(self) -> None:
        while self._silent_ticks < _SILENT_TICKS:
            await asyncio.sleep(_TICK)
            self._silent_ticks += bool(self._waiting)
        raise TimeoutError
