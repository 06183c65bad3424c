"""Standard input, read without holding up the event loop: the socket must stay alive at a prompt."""

import asyncio
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import closing, suppress

from noughts.game.notation import quoted
from noughts.protocol.invitations import without_keys
from noughts.protocol.names import printable
from noughts_cli.client import Client, Tournament
from noughts_cli.present.output import say
from noughts_cli.saved.unanswered import SLOW_AFTER

QUIT = ("quit", "exit", "q")
# These need no server, so a person's are kept waiting behind a request for no more than so many seconds.
_LOCAL, _LONGEST_WAIT = (*QUIT, "help", "board"), 1.5


# A read cannot be stopped, so one that a game has left waiting is finished by whatever reads next.
_unfinished_read: list[Future[str | None]] = []


def read_line() -> str | None:
    """The next line of input, or None at the end."""
    return _unfinished_read.pop().result() if _unfinished_read else _read()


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
    return read_line()


class _Typed:
    """A typed command. A person is shown one that takes a while, or it would seem to have been missed."""

    def __init__(self, text: str, by_a_person: bool) -> None:
        self.text, self.at = text, time.monotonic()
        notice = f"Sending {printable(without_keys(text))}..."
        self._timer = asyncio.get_running_loop().call_later(SLOW_AFTER, say, notice) if by_a_person and text else None

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()


async def _obey_input(obey: Callable[[str, float], Awaitable[None]]) -> bool:
    """Passes each command on, with when it was typed. Gives True for quit, and False at the end of the input."""
    is_typed = sys.stdin.isatty()
    commands: asyncio.Queue[_Typed] = asyncio.Queue()
    has_quit = False

    async def read() -> None:
        nonlocal has_quit
        while (line := await _read_in_a_thread()) is not None:
            command = "help" if line.strip() == "?" else " ".join(line.split())
            if command.lower() not in _LOCAL:
                commands.put_nowait(_Typed(command, is_typed))
                continue
            with suppress(TimeoutError):
                await asyncio.wait_for(commands.join(), _LONGEST_WAIT if is_typed else None)
            if has_quit := command.lower() in QUIT:
                break
            await obey(command, time.monotonic())
        if not has_quit:
            await commands.join()

    async def obey_in_order() -> None:
        while True:
            with closing(await commands.get()) as typed:
                if typed.text:
                    await obey(typed.text, typed.at)
            commands.task_done()

    await _first_of(read(), obey_in_order())
    while not commands.empty():
        with closing(commands.get_nowait()) as unsent:
            if unsent.text:
                say(f"{quoted(without_keys(unsent.text))} was not sent.")
    return has_quit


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
    """A room or a tournament that obeys typed commands."""

    def __init__(self, client: Client | Tournament) -> None:
        self._scripted, self._changed = not sys.stdin.isatty(), asyncio.Event()
        self._place = client

    @abstractmethod
    async def obey(self, text: str, typed_at: float) -> None: ...

    async def _take_commands(self, needs_input: Callable[[], bool], *beside: Coroutine[None, None, None]) -> None:
        """Ends at quit, or with any of the work `beside` it. A script that has run out ends when it `needs_input`."""

        async def obey_input() -> None:
            if not await _obey_input(self.obey) and self._scripted:
                await self._until(needs_input)

        await _first_of(obey_input(), *beside)

    async def _until(self, ready: Callable[[], object]) -> None:
        """Waits until that holds, or until the seat or the place is lost."""
        while not (self._place.ended or ready()):
            self._changed.clear()
            await self._changed.wait()
