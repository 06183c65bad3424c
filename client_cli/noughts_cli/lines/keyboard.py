"""Standard input, read without holding up the event loop: the socket must stay alive at a prompt."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import cache

from noughts.game.notation import quoted
from noughts.protocol.invitations import without_keys
from noughts_cli.present.output import say

QUIT = ("quit", "exit", "q")
# These need no server, so a person's are kept waiting behind a request for no more than so many seconds.
_LOCAL, _LONGEST_WAIT = (*QUIT, "help", "board"), 1.5


def read_line() -> str | None:
    """None at the end. It is unbuffered, so it leaves all that follows for the next reader."""
    # Besides, a thread that holds the buffer's lock at exit aborts Python.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as source:
        return source.readline().decode("utf-8-sig", errors="replace") or None
    return None


@cache
def _read_lines(loop: asyncio.AbstractEventLoop) -> asyncio.Queue[str | None]:
    """Each line as it comes, then None. Rooms that follow each other share it, as a thread cannot be stopped."""
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        # The loop may close first.
        with suppress(RuntimeError):
            while (line := read_line()) is not None:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines


async def obey_input(obey: Callable[[str], Awaitable[None]]) -> bool:
    """Passes each command on. Gives True for quit, and False at the end of the input."""
    lines, is_typed = _read_lines(asyncio.get_running_loop()), sys.stdin.isatty()
    commands: asyncio.Queue[str] = asyncio.Queue()
    has_quit = False

    async def read() -> None:
        nonlocal has_quit
        while (line := await lines.get()) is not None:
            command = "help" if line.strip() == "?" else " ".join(line.split())
            if command.lower() not in _LOCAL:
                commands.put_nowait(command)
                continue
            with suppress(TimeoutError):
                await asyncio.wait_for(commands.join(), _LONGEST_WAIT if is_typed else None)
            if has_quit := command.lower() in QUIT:
                break
            await obey(command)
        if not has_quit:
            await commands.join()

    async def obey_in_turn() -> None:
        while True:
            if command := await commands.get():
                await obey(command)
            commands.task_done()

    await first_of(read(), obey_in_turn())
    while not commands.empty():
        if unsent := commands.get_nowait():
            say(f"{quoted(without_keys(unsent))} was not sent.")
    return has_quit


async def first_of(*work: Coroutine[None, None, None]) -> None:
    """Runs the reading of commands beside whatever else can end it."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
