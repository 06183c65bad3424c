"""The name that a terminal remembers for a person, and never for a script."""

import asyncio
import shutil

from tests.harness.processes import ROOT
from tests.harness.terminal import terminal


async def test_a_name_is_remembered_for_a_person_and_never_for_a_script(lab, server):
    async def name_of(*options, person=True, then=b"", **env):
        o = await lab.peer(server, "create", mark="O")
        command = ("join", f"{server.site}/r/{o.room}", "--plain", *options)
        if person:
            async with terminal(lab.folder / "state", *command, **env) as (screen, process):
                screen.type(then + b"quit\n")
                assert await asyncio.to_thread(process.wait) == 0
        else:
            assert await (await lab.command(*command)).finish() == 0
        return (await o.do("ping") and o.state)["players"]["X"]["name"]

    (home := lab.folder / "state/noughts").mkdir(parents=True)
    shutil.copy(ROOT / "tests/formats/1/name.json", home)
    assert await name_of(then=b"name Bo\n", NOUGHTS_NAME="Zed") == "Bo"
    assert [await name_of(person=False), await name_of("--name", "Cy", person=False)] == ["Anonymous", "Cy"]
    assert [await name_of(), await name_of("--name", "Di"), await name_of()] == ["Bo", "Di", "Di"]


async def test_a_tournament_only_offers_the_remembered_name(lab, server):
    (home := lab.folder / "noughts").mkdir()
    shutil.copy(ROOT / "tests/formats/1/name.json", home)
    host = await lab.peer(server, "create_tournament")
    async with terminal(lab.folder, "join", f"{server.site}/t/{host.tournament['code']}", "--plain") as (screen, _):
        await screen.shows("press Enter for Ann 李:")
        await screen.answers(b"\n", "You are in as Ann 李.")
