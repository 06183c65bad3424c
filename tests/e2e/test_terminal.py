"""The real command on a real pseudo-terminal."""

import asyncio
import signal

import pytest

from tests.harness.processes import eventually
from tests.harness.terminal import terminal


async def test_a_terminal_gets_the_full_screen_takes_a_click_and_ctrl_c_does_not_resign(lab, server):
    o = await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"{server.site}/r/{o.room}") as (screen, process):
        await screen.shows("Your move (X).")
        screen.type(b"\x1b[<0;9;5M\x1b[<0;9;5m")
        assert (await o.until(lambda state: state["moves"]))["moves"] == ["a3"]
        screen.type(b"\x03")
        await screen.shows("Stopped. You have not resigned.")
        assert await asyncio.to_thread(process.wait) == 130
    assert (await o.until_online("X", False))["result"] is None


async def test_a_full_room_offers_to_watch_and_plain_mode_has_no_escape_codes(lab, server):
    x, _ = await lab.pair(server)
    async with terminal(lab.folder, "join", x.room, "--server", server.address, "--plain") as (screen, process):
        await screen.shows("Watch it?")
        screen.type(b"y\n")
        await screen.shows("You are watching")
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
        screen.type(b"\xe9a")
        await screen.shows("not UTF-8, which the full screen cannot read. Use --plain.")
        assert await asyncio.to_thread(process.wait) == 1
        assert b"Traceback" not in screen.output


async def test_the_analysis_board_is_played_against_the_bot_and_a_mistake_is_tried_again(lab, server):
    async with terminal(lab.folder, "solve", NOUGHTS_SERVER=server.address, NOUGHTS_NAME="Zed") as (screen, process):
        await screen.shows("X to move.")
        screen.type(b"sc3a3b2p")
        for words in ("Your move (O).", "marks have been swapped", "Zed"):
            await screen.shows(words)
        screen.type(b"b3")
        await screen.shows("You lost")
        screen.type(b"v")
        await screen.shows("Missed a block.")
        screen.output = b""
        screen.type(b"t")
        await screen.shows("Your move (O).")
        screen.type(b"a1")
        await screen.shows("Moves: a1")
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
        screen.type(b"Ann\n")
        await screen.shows("Each game opens by itself.")
        await host.do("start_round", round=1)
        await screen.shows("Your move (X).")
        await eventually(screen.has_rung)
        screen.type(b"q")
        await screen.shows("You are still in the tournament.")
        assert await asyncio.to_thread(process.wait) == 0


@pytest.mark.parametrize(
    ("mode", "keys", "words"),
    [
        ([], b"ry", "You may not have resigned."),
        (["--plain"], b"resign\n", "You may not have resigned."),
        ([], b"b2", "Your move b2 may not have been played."),
    ],
)
async def test_a_request_that_is_unanswered_at_the_end_is_named(lab, server, mode, keys, words):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"http://{relay.address}/r/{o.room}", *mode) as (screen, process):
        await screen.shows("Your move (X).")
        relay.pipes[-1].lose_replies = True
        relay.hold(b"GET")
        screen.type(keys[:1])
        if keys == b"ry":
            await screen.shows("Resign this game?")
        screen.type(keys[1:])
        state = await o.until(lambda state: state["result"] or state["moves"])
        process.send_signal(signal.SIGINT) if mode else screen.type(b"q")
        await screen.shows(words)
        await screen.shows("noughts resume")
        assert (b"You have not resigned" in screen.output) == (state["result"] is None)
