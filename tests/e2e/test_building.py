"""The examples of the guide to building on noughts."""

import json
import sys

from noughts_cli import Admin, Client
from tests.harness.admin import PUBLIC, TOKEN
from tests.harness.processes import ROOT
from tests.harness.terminal import terminal

EXAMPLES = ROOT / "examples"


def test_the_guide_shows_each_example_as_it_is():
    guide = (ROOT / "docs/building.md").read_text()
    for name in ("test_with_a_server.py", "ladder.py", "learning_bot.py"):
        assert (EXAMPLES / name).read_text().split('"""', 2)[2].strip() in guide


async def test_the_fixture_serves_a_test(lab):
    (lab.folder / "test_it.py").write_text((EXAMPLES / "test_with_a_server.py").read_text())
    command = await lab.command("-m", "pytest", "-q", "test_it.py", executable=sys.executable)
    assert (await command.finish(), "1 passed" in command.output) == (0, True), command.output


async def test_the_agent_learns_to_make_no_mistake(lab):
    command = await lab.command("bot", "check", EXAMPLES / "learning_bot.py", "--json")
    assert (await command.finish(), json.loads(command.output)["mistakes"]) == (0, 0)


async def test_the_ladder_counts_a_game_that_ended_while_it_was_stopped_and_outlasts_the_server(lab):
    server = await lab.server(*PUBLIC)

    async def start():
        arguments, env = (EXAMPLES / "ladder.py", server.site, "Ann", "Bo", "Cy"), {"NOUGHTS_ADMIN_TOKEN": TOKEN}
        return await lab.command(*arguments, executable=sys.executable, env=env)

    async def resign(link):
        async with Client(server.site) as client:
            await client.resume(link)
            await client.resign()

    link = await (ladder := await start()).expect("Send Ann this link: ")
    ladder.process.kill()
    await resign(link)
    ladder = await start()
    assert await ladder.expect("Ladder: ") == "Bo, Ann, Cy"
    link = await ladder.expect("Send Ann this link: ")
    server.kill()
    await server.start()
    await resign(link)
    assert await ladder.expect("Ladder: ") == "Bo, Cy, Ann"


async def test_a_terminal_in_an_arranged_match_says_whom_it_waits_for_and_keeps_its_name(lab):
    server = await lab.server(*PUBLIC)
    async with Admin(server.site, TOKEN) as admin:
        ann, bo = (await admin.arrange(["Ann", "Bo"], clock=60)).players
    async with terminal(lab.folder, "join", ann.link, "--plain") as (screen, _):
        await screen.shows("Waiting for Bo (O). The clock waits too.")
        screen.type(b"name Zed\r")
        await screen.shows("you keep the name that you were given")
        async with Client(server.site) as client:
            await client.resume(bo.link)
            await screen.shows("Bo (O) is here.")
    assert b"without losing" not in screen.output
