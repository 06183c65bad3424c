"""Standard input, read without holding up the event loop: the socket must stay alive at a prompt."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress

QUIT = ("quit", "exit", "q")


def read_line() -> str | None:
    """None at the end. It is unbuffered, so it leaves all that follows for the next reader."""
    # Besides, a thread that holds the buffer's lock at exit aborts Python.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as source:
        return source.readline().decode("utf-8-sig", errors="replace") or None
    return None


def read_lines() -> asyncio.Queue[str | None]:
    """Each line as it comes, then None."""
    loop = asyncio.get_running_loop()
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
    lines = read_lines()
    while (line := await lines.get()) is not None:
        command = " ".join(line.split())
        if command.lower() in QUIT:
            return True
        if command:
            await obey("help" if command == "?" else command)
    return False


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
