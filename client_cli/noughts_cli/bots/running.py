"""Runs a bot command to its end, so that no bot's process and no seat is left behind."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress

import click

from noughts_cli.bots.faults import Fault

if sys.platform == "win32":
    from asyncio import run as _run_loop
else:
    # A match is thousands of short exchanges with a process, and this loop spends less on each.
    from uvloop import run as _run_loop


def run(command: Coroutine[None, None, None]) -> None:
    try:
        _run_loop(_until_terminated(command))
    except asyncio.CancelledError:
        raise click.Abort from None
    except Fault as fault:
        fault.show()
        sys.exit(1)


async def _until_terminated(command: Coroutine[None, None, None]) -> None:
    """SIGTERM cancels the command, as asyncio makes Ctrl+C do."""
    task = asyncio.current_task()
    assert task
    with suppress(NotImplementedError):  # Windows has no such signal to send.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    await command
