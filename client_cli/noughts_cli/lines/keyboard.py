"""Standard input, read without holding up the event loop: the socket must stay alive at a prompt."""

import asyncio
import sys
import threading
from contextlib import suppress


def read_lines() -> asyncio.Queue[str | None]:
    """Each line as it comes, then None."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        # The loop may close first. Unbuffered, as a thread that holds the buffer's lock at exit aborts Python.
        with suppress(RuntimeError):
            with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as source:
                for line in source:
                    loop.call_soon_threadsafe(lines.put_nowait, line.decode("utf-8-sig", errors="replace"))
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines
