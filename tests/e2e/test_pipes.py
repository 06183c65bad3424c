"""The real command, with a reader that goes away, as `head` does, or an input that never ends."""

import asyncio
import os
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE, run

import pytest

from tests.harness.processes import NOUGHTS, PATIENCE, clean_env


@asynccontextmanager
async def quiet_exit_after(last_output, home, *args):
    """Closes the pipe once it has carried those words. The command's input stays open."""
    source, sink = os.pipe()
    if not last_output:
        os.close(source)
    env = clean_env(XDG_STATE_HOME=str(home), PYTHONUNBUFFERED="")
    process = await asyncio.create_subprocess_exec(NOUGHTS, *args, stdin=PIPE, stdout=sink, stderr=PIPE, env=env)
    os.close(sink)
    try:
        async with asyncio.timeout(PATIENCE):
            if last_output:
                with os.fdopen(source) as lines:
                    assert await asyncio.to_thread(any, (last_output in line for line in lines))
            yield process
            assert (await process.stderr.read(), await process.wait()) == (b"", 1)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


@pytest.mark.parametrize("args", ["solve --json", "review b2 a1", "practice"])
async def test_a_pipe_that_is_closed_from_the_start(lab, args):
    async with quiet_exit_after("", lab.folder, *args.split()):
        pass


@pytest.mark.parametrize("line", [b"b2\n", b"help\n", b"quit\n"])
async def test_a_pipe_that_closes_at_the_prompt(lab, server, line):
    async with quiet_exit_after(
        "Your move", lab.folder, "play", "--bot", "easy", "--server", server.address
    ) as process:
        process.stdin.write(line)


async def test_a_pipe_that_closes_while_others_play(lab, server):
    x, _ = await lab.pair(server)
    async with quiet_exit_after("to move", lab.folder, "watch", f"{server.site}/r/{x.room}"):
        await x.do("move", cell="b2")


@pytest.mark.parametrize("args", [("review",), ("solve", "--board", "-")])
def test_an_input_with_no_end_is_refused(args):
    with Path("/dev/zero").open() as endless:
        done = run([NOUGHTS, *args], stdin=endless, capture_output=True, text=True, env=clean_env(), timeout=PATIENCE)
    assert (done.returncode, done.stderr.endswith("has no end.\n"), done.stderr.count("\n")) == (2, True, 1)
