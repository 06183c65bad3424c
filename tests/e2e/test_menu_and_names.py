"""Plain `noughts`: the menu, the remembered name and hosting, for a person. A script meets none of them."""

import asyncio
import re
import shutil
import sys

import pytest

from noughts_cli.main import noughts
from tests.harness.processes import ROOT, eventually, free_port
from tests.harness.terminal import menu, terminal


def with_default_port(port):
    """So that whatever else runs on this machine is left alone."""
    script = f"import noughts.node.settings as it; it.DEFAULT_PORT = {port}; import noughts_cli.main as it; it.main()"
    return sys.executable, "-c", script


async def test_in_a_script_it_prints_the_help_whose_sections_have_every_command(lab):
    bare, asked = await lab.command(), await lab.command("--help")
    assert (await bare.finish(), await asked.finish(), bare.output) == (0, 0, asked.output)
    assert re.findall(r"(?m)^(\w.*):$", bare.output)[:3] == ["Play", "Watch", "Learn"]
    assert set(re.findall(r"(?m)^  (\w+)  ", bare.output)) == set(noughts.commands)
    for example in re.findall(r"(?m)^  noughts (.*?)  ", bare.output):
        name, *arguments = example.removesuffix(" --help").split()
        assert noughts.commands[name].make_context(name, arguments).params


async def test_the_menu_takes_a_name_and_a_pasted_invitation_and_later_returns_to_the_game(lab, server):
    o = await lab.peer(server, "create", mark="O")
    async with menu(lab.folder, server.address) as (screen, process):
        await screen.shows("What is your name?")
        screen.type(b"[b]Ann\r")
        await screen.shows("noughts · [b]Ann")
        for text, outcome in (("see you there", "names no room"), (f"Play!\r{server.site}/r/{o.room}", "Your move")):
            screen.output = b""
            screen.type(b"4")
            await screen.shows("your code or link")
            screen.type(f"\x1b[200~{text}\x1b[201~\r".encode())
            await screen.shows(outcome)
        screen.type(b"q")
        await screen.shows("Return to a game (your turn in 1)")
        await screen.shows("You have not resigned.")
        screen.type(b"q")
        assert await asyncio.to_thread(process.wait) == 0
    assert (await o.until_online("X", False))["players"]["X"]["name"] == "[b]Ann"
    async with menu(lab.folder, server.address, "--plain") as (screen, _):
        screen.type(b"5\n")
        await screen.shows(f"1. Your turn: {o.room}, Anonymous. On {server.address}.")
        screen.type(b"1\n?\n")
        await screen.shows("give up this game")
        assert (b"\x1b" in screen.output, b"your name?" in screen.output) == (False, False)


async def test_the_menu_leads_to_games_with_no_server_and_to_practice_and_back(lab):
    async with terminal(lab.folder, launcher=with_default_port(free_port())) as (screen, process):
        await screen.shows("What is your name?")
        screen.type(b"\r")
        await eventually((lab.folder / "noughts/name.json").exists)
        for keys, words in ((b"\r\x1b[B\r", "Your move"), (b"71", "Exercise 1 of 4"), (b"3", "Player 2")):
            screen.type(keys)
            await screen.shows(words)
            screen.output = b""
            screen.type(b"q")
            await screen.shows("What would you like to do?")
        screen.type(b"q")
        assert (await asyncio.to_thread(process.wait), b"your name?" in screen.output) == (0, False)


async def test_in_line_mode_the_menu_meets_strangers_and_loses_no_line_after_a_game(lab):
    server = await lab.server()
    public = await lab.peer(server, "create", name="Cy", public=True)
    async with menu(lab.folder, server.address, "--plain") as (screen, process):
        screen.type(b"Ann\nplay a stranger\n")
        await screen.shows("3. Play Cy (X).")
        screen.type(b"3\n\n")
        assert (await public.until(lambda state: state["turn"]))["players"]["O"]["name"] == "Ann"
        screen.type(b"leave\n")
        # The game ends by itself, with a read of the keyboard still waiting.
        await screen.shows("You have left the room.")
        stranger = await lab.peer(server, "quick_match")
        screen.type(b"8\n1\n")
        await stranger.until(lambda state: state["turn"])
        for requests, answer in ((["offer_draw"], b"no\n"), (["resign", "rematch"], b"Yes\n")):
            screen.output = b""
            for request in requests:
                await stranger.do(request)
            await screen.shows("Type yes or no.")
            screen.type(answer)
            await stranger.until(lambda state: not (state["draw_offer"] or state["rematch_offer"]))
        assert stranger.state["game"] == 2
        # Its seat must not count as open in another terminal, or joining would offer to watch.
        screen.output = b""
        screen.type(f"quit\n4\n{stranger.room}\nquit\nquit\n".encode())
        await screen.shows(f"Room {stranger.room}. You are")
        assert await asyncio.to_thread(process.wait) == 0


async def test_a_server_with_no_strangers_has_none_on_the_menu(lab):
    async with menu(lab.folder, (await lab.server("--no-strangers")).address, "--plain", NOUGHTS_NAME="Ann") as (
        screen,
        _,
    ):
        await screen.shows("Type a number")
        assert b"stranger" not in screen.output


async def test_a_window_that_is_too_small_gets_line_mode(lab, server):
    async with menu(lab.folder, server.address, COLUMNS="60", LINES="18") as (screen, _):
        screen.type(b"\nwhat\nname Ann\n")
        for words in ("needs a window of 80x24", "not one of the choices", "You play as Ann."):
            await screen.shows(words)


async def test_a_near_miss_of_a_command_is_put_right(lab):
    assert "put join before" in (await lab.failure("K7QF2M"))[1]
    assert "?." not in (await lab.failure("paly"))[1]
    await (await lab.command("help", "play")).expect("--one-device")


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
        screen.type(b"\n")
        await screen.shows("You are in as Ann 李.")


async def test_with_no_server_a_person_can_host_a_friend_until_they_quit(lab):
    port = free_port()
    async with terminal(lab.folder, "play", launcher=with_default_port(port)) as (screen, process):
        await screen.shows("Host one on your network")
        screen.type(b"\n")
        await screen.shows(" --server ")
        [code] = set(re.findall(rf"noughts join (\w+) --server [\d.]+:{port}", screen.output.decode()))
        friend = await lab.command("join", code, "--server", f"127.0.0.1:{port}")
        await screen.shows("Your move (X).")
        screen.type(b"b2")
        await friend.expect("played b2")
        screen.type(b"q")
        await screen.shows("end the room for your friend too?")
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
            screen.type(b"n\n")
            await screen.shows("noughts serve")
            assert await asyncio.to_thread(process.wait) == 1
