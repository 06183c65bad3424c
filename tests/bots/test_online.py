"""`noughts bot host`, `noughts bot join` and `noughts play --bot FILE`, against real servers."""

import asyncio
import shutil
import signal

import pytest

from tests.harness.admin import TOKEN
from tests.harness.processes import ROOT
from tests.harness.terminal import terminal

FIRST = ROOT / "examples/first_bot.py"


async def open_room(command):
    await command.expect(" is open: ")
    return (await command.expect("noughts join ")).split()[0]


async def play_out(peer, mark):
    """Takes the last empty cell each time."""
    cells = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"]
    while not (state := await peer.until(lambda state: state["result"] or state["turn"] == mark))["result"]:
        await peer.do("move", cell=cells[state["board"].rindex(".")])
    return state["result"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_host_that_is_stopped_leaves_its_rooms(lab, server, stop):
    host = await lab.command("bot", "host", FIRST, "--server", server.address)
    guest = await lab.peer(server, "join", room=await open_room(host))
    assert "first_bot" in [player["name"] for player in guest.state["players"].values()]
    waiting = await open_room(host)
    await play_out(guest, guest.mark)
    await host.expect(f"{guest.room}, game 1, against Anonymous")
    host.process.send_signal(stop)
    assert (await host.finish(), host.errors) == (0, "")
    await guest.until(lambda state: any(player["left"] for player in state["players"].values()))
    assert await (await lab.peer(server)).refusal("join", room=waiting) == "unknown_room"


async def test_a_host_lives_through_a_restart_and_the_loss_of_its_room(lab):
    server = await lab.server()
    host = await lab.command("bot", "host", FIRST, "--server", server.address)
    room = await open_room(host)
    server.kill()
    await server.start()
    guest = await lab.peer(server, "join", room=room)
    assert (await play_out(guest, guest.mark))["reason"] == "line"
    await open_room(host)
    server.kill()
    shutil.rmtree(server.data)
    await server.start()
    guest = await lab.peer(server, "join", room=await open_room(host))
    assert (await play_out(guest, guest.mark))["reason"] == "line"


async def test_a_fault_resigns_one_game_and_the_host_goes_on(lab, server, write):
    write("def choose(board, mark):\n    import os; os._exit(1)")
    host = await lab.command("bot", "host", "bot.py", "--server", server.address)
    for _ in range(2):
        guest = await lab.peer(server, "join", room=await open_room(host))
        assert await play_out(guest, guest.mark) == {"winner": guest.mark, "reason": "resignation", "lines": []}
    host.process.terminate()
    assert (await host.finish(), host.errors.count("bot.py, line 1: ")) == (0, 2)


async def test_a_host_that_can_never_work_says_so_at_once(lab, server):
    assert "no file" in (await lab.failure("bot", "host", "nope.py", "--server", server.address))[1]
    assert "24" in (await lab.failure("bot", "host", FIRST, "--server", server.address, "--name", "x" * 25))[1]
    private = await lab.server("--no-strangers")
    _, said = await lab.failure("bot", "host", FIRST, "--server", private.address)
    assert ("no public rooms" in said, "noughts bot join" in said) == (True, True)


async def test_a_host_that_is_blocked_stops_with_the_reason(lab):
    server = await lab.server("--admin-token", TOKEN)
    host = await lab.command("bot", "host", FIRST, "--server", server.address)
    stranger = await lab.peer(server, "join", room=await open_room(host))
    await open_room(host)
    await stranger.do("admin_block", admin_token=TOKEN, code=stranger.room, seat=0)
    assert (await host.finish(), "may not play strangers" in host.errors) == (1, True)


async def test_a_bot_joins_by_link_and_plays_rematches_until_the_opponent_leaves(lab, server):
    ann = await lab.peer(server, "create")
    bot = await lab.command("bot", "join", FIRST, f"{server.site}/r/{ann.room}", "--name", "Robo")
    assert (await play_out(ann, "X"))["winner"] == "X"
    await ann.do("rematch")
    await ann.until(lambda state: state["game"] == 2)
    assert (await play_out(ann, "O"))["winner"] == "X"
    await ann.do("leave")
    assert await bot.finish() == 0
    assert "2, against Anonymous (O): Robo (X, program) wins on a3-b3-c3. noughts review a3 c1 b3 b1 c3" in bot.output


async def test_a_joined_bot_that_fails_resigns_and_exits(lab, server, write, run):
    ann = await lab.peer(server, "create", mark="O")
    file = write("def choose(board, mark):\n    return 'b2'")
    bot = await lab.command("bot", "join", file, ann.room, "--server", server.address)
    assert (await play_out(ann, "O"))["reason"] == "resignation"
    assert (await bot.finish(), "line 2: choose returned 'b2', which is taken" in bot.errors) == (1, True)


async def test_the_usual_server_and_name_are_taken_from_the_environment(lab, server):
    env = {"NOUGHTS_SERVER": server.address, "NOUGHTS_NAME": "Usual"}
    room = await open_room(await lab.command("bot", "host", FIRST, env=env))
    watcher = await lab.peer(server, "watch", room=room)
    await lab.command("bot", "join", FIRST, room, env=env)
    state = await watcher.until(lambda state: state["status"] != "waiting")
    assert [player["name"] for player in state["players"].values()] == ["Usual", "Usual"]


async def test_an_author_plays_their_own_bot_and_a_fault_costs_it_one_game(lab, server, write):
    write(FIRST.read_text().replace("def", "async def").replace("    return", "    assert mark == 'O'\n    return"))
    game = await lab.command("play", "--bot", "bot.py", "--server", server.address)
    game.type("a1", "b1", "c1", "rematch")
    await game.expect("bot (O, program)")
    await game.expect("noughts review a1 a3 b1 b3 c1")
    await game.expect("resigned")
    assert (await game.finish(), game.errors.startswith("bot.py, line 5: AssertionError")) == (0, True)
    assert ("resume" in game.output, "game 1, against" in game.output) == (False, False)
    write("1 / 0")
    assert "line 1: ZeroDivisionError" in (await lab.failure("play", "--bot", "bot.py", "--server", server.address))[1]


async def test_a_full_screen_shows_a_bots_fault_once_it_has_closed(server, write, tmp_path):
    file = write("def choose(board, mark):\n    print('thinking')\n    return 4")
    async with terminal(tmp_path, "play", "--bot", file, "--mark", "O", "--server", server.address) as (
        screen,
        process,
    ):
        await screen.shows("resigned")
        assert b"returned 4" not in screen.output
        screen.type(b"q")
        await screen.shows("line 3: choose returned 4")
        assert (await asyncio.to_thread(process.wait), b"thinking" in screen.output) == (0, False)
