"""With no server, a person's terminal can host a friend. A script's never does."""

import asyncio
import re

import pytest

from tests.harness.processes import free_port
from tests.harness.terminal import terminal, with_default_port


async def test_with_no_server_a_person_can_host_a_friend_until_they_quit(lab):
    port = free_port()
    async with terminal(lab.folder, "play", launcher=with_default_port(port)) as (screen, process):
        await screen.shows("Host one on your network")
        await screen.answers(b"\n", " --server ")
        [code] = set(re.findall(rf"noughts join (\w+) --server [\d.]+:{port}", screen.output.decode()))
        friend = await lab.command("join", code, "--server", f"127.0.0.1:{port}")
        await screen.shows("Your move (X).")
        screen.type(b"b2")
        await friend.expect("played b2")
        await screen.answers(b"q", "end the room for your friend too?")
        screen.type(b"y")
        assert await asyncio.to_thread(process.wait) == 0
        await screen.shows("the room has ended.")
        await friend.expect("the room ended when they left")
    assert not (lab.folder / "noughts/seats").exists()


@pytest.mark.parametrize("who", ["a script", "a person who says no"])
async def test_nothing_is_hosted_for(lab, who):
    program, *launcher = with_default_port(free_port())
    if who == "a script":
        command = await lab.command(*launcher, "play", executable=program)
        command.type("y")
        assert (await command.finish(), command.output, "noughts serve" in command.errors) == (1, "", True)
    else:
        async with terminal(lab.folder, "play", launcher=(program, *launcher)) as (screen, process):
            await screen.answers(b"n\n", "noughts serve")
            assert await asyncio.to_thread(process.wait) == 1
