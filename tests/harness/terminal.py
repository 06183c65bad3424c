"""The real command on a real pseudo-terminal."""

import asyncio
import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import asynccontextmanager, suppress

from tests.harness.processes import NOUGHTS, clean_env, eventually, heed_ctrl_c


class Terminal:
    def __init__(self, master):
        self._master, self.output = master, b""

    def read(self):
        with suppress(OSError):
            self.output += os.read(self._master, 65536)

    def type(self, keys):
        os.write(self._master, keys)

    def has_rung(self):
        """The bell's character also ends a command to the terminal."""
        return b"\a" in re.sub(rb"\x1b\][^\a]*\a", b"", self.output)

    async def shows(self, text):
        await eventually(lambda: text.encode() in self.output)

    async def answers(self, keys, *texts):
        self.type(keys)
        for text in texts:
            await self.shows(text)


@asynccontextmanager
async def terminal(home, *args, launcher=(NOUGHTS,), **env):
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (24, 80))
    env = clean_env(TERM="xterm-256color", XDG_STATE_HOME=str(home), **env)
    process = subprocess.Popen(
        [*launcher, *args], stdin=slave, stdout=slave, stderr=slave, env=env, preexec_fn=heed_ctrl_c
    )
    screen = Terminal(master)
    asyncio.get_running_loop().add_reader(master, screen.read)
    try:
        yield screen, process
    finally:
        asyncio.get_running_loop().remove_reader(master)
        process.kill()
        process.wait()
        os.close(master)
        os.close(slave)


def menu(home, address, *args, **env):
    """The menu asks its server about strangers, so it is always given one of the test's own."""
    return terminal(home, *args, NOUGHTS_SERVER=address, **env)


def with_default_port(port):
    """A launcher with another default port, so that whatever else runs on this machine is left alone."""
    script = f"import noughts.node.settings as it; it.DEFAULT_PORT = {port}; import noughts_cli.main as it; it.main()"
    return sys.executable, "-c", script


async def save_a_seat(lab, server, room):
    """Leaves a seat in the lab's saved files, as a terminal that joined and quit does."""
    guest = await lab.command("join", room, "--server", server.address)
    guest.type("quit")
    assert await guest.finish() == 0
