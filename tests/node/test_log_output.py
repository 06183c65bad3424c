"""Whatever becomes of the log's reader, play goes on and the node can be stopped."""

import asyncio
import fcntl
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.harness.peer import play
from tests.harness.processes import Server, clean_env, eventually

WITH_LITTLE_ROOM = """
from noughts.node.telemetry import logs
logs._MOST_WAITING_LINES = 20
from noughts_cli.main import main
main()
"""


@pytest.mark.parametrize("reader", ["has stopped", "has gone"])
async def test_lines_that_cannot_be_written_are_counted_and_sigterm_ends_the_node_as_usual(lab, reader):
    server = Server(
        lab.place(), "--no-limits", "--log-level", "debug", launcher=(sys.executable, "-c", WITH_LITTLE_ROOM)
    )
    read_end, write_end = os.pipe()
    fcntl.fcntl(write_end, fcntl.F_SETPIPE_SZ, 4096)
    server.process = subprocess.Popen(server.command, stdout=subprocess.DEVNULL, stderr=write_end, env=clean_env())
    os.close(write_end)
    if reader == "has gone":
        os.close(read_end)

    async def is_up():
        with suppress(OSError):
            return await server.health() == 200

    async def has_dropped_lines():
        await play(*await lab.pair(server), "a1 a2 b1 b2 c1")
        return (await server.metrics())["noughts_log_lines_dropped_total"] > 50

    try:
        await eventually(is_up)
        await eventually(has_dropped_lines)
        assert await server.stop() == 0
    finally:
        await asyncio.to_thread(server.kill)
        if reader == "has stopped":
            os.close(read_end)
