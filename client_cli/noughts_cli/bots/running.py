"""The event loop of a bot command, which ends so that no bot's process and no seat is left behind."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import Coroutine

import click

from noughts_cli.bots.faults import Fault

if sys.platform == "win32":
    from asyncio import run as _run_loop
else:
    # A match is thousands of short exchanges with a process, and this loop spends less on each.
    from uvloop import run as _run_loop


def run(command: Coroutine[None, None, None], as_json: bool = False) -> None:
    try:
        _run_loop(_until_terminated(command))
    except asyncio.CancelledError:
        raise click.Abort from None
    except Fault as fault:
        fault.show()
        if as_json:
            print(json.dumps({"error": str(fault)}))
        sys.exit(1)


async def _until_terminated(command: Coroutine[None, None, None]) -> None:
    """Runs the command until SIGTERM or the closing of its terminal cancels it, as Ctrl+C does."""
    task = asyncio.current_task()
    assert task
    terminals = [each for each in (1, 2) if os.isatty(each)]

    def hang_up() -> None:
        # A write to a terminal that has gone raises, which would cut the leaving short.
        for each in terminals:
            os.dup2(os.open(os.devnull, os.O_WRONLY), each)
        # So would a second cancellation, and both the shell and the system send this signal.
        if not task.cancelling():
            task.cancel()

    if sys.platform != "win32":
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, task.cancel)
        # Under nohup it is meant to carry on.
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            loop.add_signal_handler(signal.SIGHUP, hang_up)
    await command
