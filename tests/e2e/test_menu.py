"""The menu that plain `noughts` opens on a terminal."""

import asyncio
import json
import os

from tests.harness.processes import eventually, free_port
from tests.harness.terminal import menu, save_a_seat, terminal, with_default_port


async def test_the_menu_takes_a_name_and_a_pasted_invitation_and_later_returns_to_the_game(lab, server):
    o = await lab.peer(server, "create", mark="O")
    async with menu(lab.folder, server.address) as (screen, process):
        await screen.shows("What is your name?")
        await screen.answers(b"[b]Ann\r", "noughts · [b]Ann")
        for text, outcome in (("see you there", "names no room"), (f"Play!\r{server.site}/r/{o.room}", "Your move")):
            screen.output = b""
            await screen.answers(b"4", "your code or link")
            await screen.answers(f"\x1b[200~{text}\x1b[201~\r".encode(), outcome)
        await screen.answers(b"q", "Return to a game (your turn in 1)")
        await screen.shows("You have not resigned.")
        screen.type(b"q")
        assert await asyncio.to_thread(process.wait) == 0
    assert (await o.until_online("X", False))["players"]["X"]["name"] == "[b]Ann"
    async with menu(lab.folder, server.address, "--plain") as (screen, _):
        await screen.answers(b"5\n", f"1. Your turn: {o.room}, Anonymous. On {server.address}.")
        await screen.answers(b"1\n?\n", "give up this game")
        assert (b"\x1b" in screen.output, b"your name?" in screen.output) == (False, False)


async def test_the_menu_leads_to_games_with_no_server_and_to_practice_and_back(lab):
    async with terminal(lab.folder, launcher=with_default_port(free_port())) as (screen, process):
        await screen.shows("What is your name?")
        screen.type(b"\r")
        await eventually((lab.folder / "noughts/name.json").exists)
        for keys, words in ((b"\r\x1b[B\r", "Your move"), (b"71", "Exercise 1 of 4"), (b"3", "Player 2")):
            await screen.answers(keys, words)
            screen.output = b""
            await screen.answers(b"q", "What would you like to do?")
        screen.type(b"q")
        assert (await asyncio.to_thread(process.wait), b"your name?" in screen.output) == (0, False)


async def test_in_line_mode_the_menu_meets_strangers_and_loses_no_line_after_a_game(lab):
    server = await lab.server()
    public = await lab.peer(server, "create", name="Cy", public=True)
    async with menu(lab.folder, server.address, "--plain") as (screen, process):
        await screen.answers(b"Ann\nplay a stranger\n", "3. Play Cy (X).")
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
        await screen.answers(f"quit\n4\n{stranger.room}\nquit\nquit\n".encode(), f"Room {stranger.room}. You are")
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
        await screen.answers(
            b"\nwhat\nname Ann\n", "needs a window of 80x24", "not one of the choices", "You play as Ann."
        )


async def test_an_old_seat_is_listed_with_its_turn_and_is_hidden_only_when_it_is_gone(lab, server):
    hosts = [await lab.peer(server, "create", name="Bo", mark="O") for _ in range(2)]
    for host in hosts:
        await save_a_seat(lab, server, host.room)
    kept, gone = (lab.folder / f"state/noughts/seats/{host.room}-1.json" for host in hosts)
    os.utime(kept, (0, 0))
    await (await lab.peer(server, "resume", room=hosts[1].room, token=json.loads(gone.read_text())["token"])).do(
        "leave"
    )
    async with menu(lab.folder / "state", server.address, "--plain") as (screen, _):
        await screen.answers(b"\nreturn to a game (your turn in 1)\n", f"1. Your turn: {hosts[0].room}, Bo.")
    assert [json.loads(each.read_text()).get("is_hidden") for each in (kept, gone)] == [None, True]


async def test_not_you_asks_about_a_game_in_progress_and_then_forgets_everything(lab, server):
    o = await lab.peer(server, "create", mark="O")
    await save_a_seat(lab, server, o.room)
    home = lab.folder / "state/noughts"
    (home / "progress.json").write_text('{"format": 1}')
    async with menu(home.parent, server.address, "--plain") as (screen, process):
        await screen.answers(b"Ann\nnot you\n1\nquit\n", "middle of a game")
        assert (await asyncio.to_thread(process.wait), len(list(home.rglob("*.json")))) == (0, 3)
    async with menu(home.parent, server.address) as (screen, _):
        await screen.shows("Not you?")
        await screen.answers(b"92", "What is your name?")
    assert list(home.rglob("*.json")) == []
    assert (await lab.peer(server, "watch", room=o.room)).state["status"] == "playing"
