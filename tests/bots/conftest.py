import re
from textwrap import dedent

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file in the folder in which the lab runs its commands."""

    def write(source, name="bot.py"):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(source).lstrip("\n"))
        return str(file)

    return write


@pytest.fixture
def run(lab):
    async def run(*args, status=0):
        command = await lab.command("bot", *args)
        assert await command.finish() == status, command.errors
        assert "Traceback" not in command.errors
        # Whether there are lines of progress depends on how busy the machine is.
        command.errors = re.sub(r"(?m)^.*%, about .* left\n", "", command.errors)
        return command

    return run
