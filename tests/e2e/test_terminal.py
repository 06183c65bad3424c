"""The real command on a real pseudo-terminal."""

import asyncio

import pytest

from tests.harness.processes import eventually
from tests.harness.terminal import terminal


async def test_a_terminal_gets_the_full_screen_takes_a_click_and_ctrl_c_does_not_resign(lab, server):
    o = await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"{server.site}/r/{o.room}") as (screen, process):
        await screen.shows("Your move (X).")
        screen.type(b"\x1b[<0;9;5M\x1b[<0;9;5m")
        assert (await o.until(lambda state: state["moves"]))["moves"] == ["a3"]
        await screen.answers(b"\x03", "Stopped. You have not resigned.")
        assert await asyncio.to_thread(process.wait) == 130
    assert (await o.until_online("X", False))["result"] is None


async def test_a_full_room_offers_to_watch_and_plain_mode_has_no_escape_codes(lab, server):
    x, _ = await lab.pair(server)
    async with terminal(lab.folder, "join", x.room, "--server", server.address, "--plain") as (screen, process):
        await screen.shows("Watch it?")
        await screen.answers(b"y\n", "You are watching")
        screen.type(b"quit\n")
        assert await asyncio.to_thread(process.wait) == 0
        assert b"\x1b" not in screen.output


@pytest.mark.parametrize("env", [{"PYTHONIOENCODING": "latin-1"}, {"LC_ALL": "C"}])
async def test_a_terminal_that_is_not_utf_8_gets_line_mode_and_survives_an_accented_key(lab, server, env):
    o = await lab.peer(server, "create", mark="O", name="민준")
    async with terminal(lab.folder, "join", f"{server.site}/r/{o.room}", **env) as (screen, process):
        await screen.shows("Your move (X).")
        assert b"\x1b" not in screen.output
        screen.type(b"\xe9\nb2\n")
        assert (await o.until(lambda state: state["moves"]))["moves"] == ["b2"]
        screen.type(b"quit\n")
        assert await asyncio.to_thread(process.wait) == 0
        await screen.shows("You have not resigned.")
        assert b"\\u" not in screen.output


@pytest.mark.parametrize("command", ["solve", "play"])
async def test_a_latin_1_key_on_the_full_screen_gets_a_sentence_and_a_failing_status(lab, server, command):
    async with terminal(lab.folder, command, "--server", server.address) as (screen, process):
        await screen.shows("quit")
        await screen.answers(b"\xe9a", "not UTF-8, which the full screen cannot read. Use --plain.")
        assert await asyncio.to_thread(process.wait) == 1
        assert b"Traceback" not in screen.output


async def test_the_analysis_board_is_played_against_the_bot_and_a_mistake_is_tried_again(lab, server):
    async with terminal(lab.folder, "solve", NOUGHTS_SERVER=server.address, NOUGHTS_NAME="Zed") as (screen, process):
        await screen.shows("X to move.")
        await screen.answers(b"sc3a3b2p", "Your move (O).", "marks have been swapped", "Zed")
        await screen.answers(b"b3", "You lost")
        await screen.answers(b"v", "Missed a block.")
        screen.output = b""
        await screen.answers(b"t", "Your move (O).")
        await screen.answers(b"a1", "Moves: a1")
        screen.type(b"q")
        assert await asyncio.to_thread(process.wait) == 0


@pytest.mark.parametrize("mode", [[], ["--plain"]])
async def test_the_bell_rings_when_a_friend_arrives(lab, mode):
    server = await lab.server()
    async with terminal(lab.folder, "play", "--public", "--server", server.address, *mode) as (screen, _):
        await screen.shows("Waiting for an opponent.")
        [room] = (await (await lab.peer(server)).ask("list_rooms"))["rooms"]
        assert not screen.has_rung()
        await lab.peer(server, "join", room=room["room"])
        await eventually(screen.has_rung)


async def test_an_error_has_no_escapes_on_a_terminal_that_is_not_utf_8(lab):
    async with terminal(lab.folder, "join", "see you all there at about eight", PYTHONIOENCODING="ascii") as (
        screen,
        _,
    ):
        await screen.shows("names no room")
        assert b"\\u" not in screen.output


async def test_a_tournament_asks_for_a_name_and_then_takes_the_full_screen(lab, server):
    host = await lab.peer(server, "create_tournament")
    async with terminal(lab.folder, "join", f"{server.site}/t/{host.tournament['code']}") as (screen, process):
        await screen.shows("Type your name")
        await screen.answers(b"Ann\n", "Each game opens by itself.")
        await host.do("start_round", round=1)
        await screen.shows("Your move (X).")
        await eventually(screen.has_rung)
        await screen.answers(b"q", "You are still in the tournament.")
        assert await asyncio.to_thread(process.wait) == 0
