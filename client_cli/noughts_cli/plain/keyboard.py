"""Standard input, read without holding up the event loop: the socket must stay alive at a prompt."""

import asyncio
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress

from noughts.game.notation import Unreadable, quoted
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import without_keys
from noughts.protocol.names import printable
from noughts_cli.client import Client, Tournament
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present.output import say
from noughts_cli.saved.unanswered import SLOW_AFTER

QUIT = ("quit", "exit", "q")
# These need no server, so a person's are kept waiting behind a request for no more than so many seconds.
_LOCAL, _LONGEST_WAIT = (*QUIT, "help", "board"), 1.5
# A read cannot be stopped, so one that a game has left waiting is finished by whatever reads next.
_unfinished_read: list[Future[str | None]] = []


def ask(question: str) -> str | None:
    """The answer, without blanks around it; or None at the end of the input."""
    say(question)
    typed = _unfinished_read.pop().result() if _unfinished_read else _read()
    return typed and typed.strip()


def _read() -> str | None:
    # Unbuffered, it leaves what follows for the next reader. And a thread that holds a buffer at exit aborts Python.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as source:
        return source.readline().decode("utf-8-sig", errors="replace") or None
    return None


async def _read_in_a_thread() -> str | None:
    if not _unfinished_read:
        _unfinished_read.append(reading := Future[str | None]())
        reading.set_running_or_notify_cancel()
        threading.Thread(target=lambda: reading.set_result(_read()), daemon=True).start()
    await asyncio.wrap_future(_unfinished_read[0])
    return _unfinished_read.pop().result()


async def _first_of(*work: Coroutine[None, None, None]) -> None:
    """Runs until any part of the work ends."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


class Prompt(ABC):
    """A room or a tournament that obeys typed commands, in order."""

    def __init__(self, client: Client | Tournament) -> None:
        self._scripted, self._changed = not sys.stdin.isatty(), asyncio.Event()
        self._place = client
        # Each command, when it was typed, and the timer that will say that it is slow.
        self._commands: asyncio.Queue[tuple[str, float, asyncio.TimerHandle]] = asyncio.Queue()

    @abstractmethod
    async def obey(self, text: str, typed_at: float) -> None: ...

    async def _take_commands(self, needs_input: Callable[[], bool], *beside: Coroutine[None, None, None]) -> None:
        """Ends at quit, or with any of the work `beside` it. A script that has run out ends when it `needs_input`."""
        await _first_of(self._read_commands(needs_input), self._obey_in_order(), *beside)

    async def _read_commands(self, needs_input: Callable[[], bool]) -> None:
        while (typed := await _read_in_a_thread()) is not None:
            text = "help" if typed.strip() == "?" else " ".join(typed.split())
            if text.lower() in _LOCAL:
                with suppress(TimeoutError):
                    async with asyncio.timeout(None if self._scripted else _LONGEST_WAIT):
                        await self._commands.join()
                if text.lower() in QUIT:
                    return self._drop_unsent()
                await self.obey(text, time.monotonic())
            elif text:
                timer = asyncio.get_running_loop().call_later(SLOW_AFTER, self._say_sending, text)
                self._commands.put_nowait((text, time.monotonic(), timer))
        await self._commands.join()
        if self._scripted:
            await self._until(needs_input)
        return None

    async def _obey_in_order(self) -> None:
        while True:
            text, typed_at, timer = await self._commands.get()
            try:
                await self.obey(text, typed_at)
            except (Refused, Unreadable, Unreachable) as error:
                say(for_a_command(error))
            finally:
                timer.cancel()
            self._commands.task_done()

    def _say_sending(self, text: str) -> None:
        """A person is shown a command that takes a while, or it would seem to have been missed."""
        if not self._scripted:
            say(f"Sending {printable(without_keys(text))}...")

    def _drop_unsent(self) -> None:
        while not self._commands.empty():
            text, _, timer = self._commands.get_nowait()
            timer.cancel()
            say(f"{quoted(without_keys(text))} was not sent.")

    async def _until(self, ready: Callable[[], object]) -> None:
        """Waits until that holds, or until the seat or the place is lost."""
        while not (self._place.ended or ready()):
            self._changed.clear()
            await self._changed.wait()
