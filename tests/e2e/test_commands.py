"""The real command, through pipes."""

import asyncio
import json
import re
import signal
import stat
import sys

import pytest

from noughts_cli.address import Address
from noughts_cli.main import noughts
from tests.harness.processes import PATIENCE, ROOT


async def host(lab, server, *options):
    command = await lab.command("play", "--server", server.site, "--name", "Ann", *options)
    return command, (await command.expect("To invite someone: noughts ")).split()


async def test_invitations_name_the_public_url_and_not_the_address_that_was_dialled(lab):
    site = "https://games.example/noughts"
    server = await lab.server("--public-url", site)
    x, invitation = await host(lab, server)
    assert invitation[2:] == ["--server", site]
    assert (await x.expect("Or send this link: ")).strip() == f"{site}/r/{invitation[1]}"
    bot = await lab.command("bot", "host", str(ROOT / "examples/first_bot.py"), "--server", server.site)
    assert (await bot.expect(" is open: ")).startswith(f"{site}/r/")


async def test_two_scripts_play_a_whole_game_from_the_command_that_was_passed_on(lab, nodes):
    x, invitation = await host(lab, nodes[0])
    x.type("A1", "zz", "b1", "c1", "review")
    o = await lab.command(*invitation[:-1], nodes[1].address)
    o.type("a2", "a2", "b2")
    assert (await x.finish(), await o.finish()) == (0, 0)
    assert "You win on a1-b1-c1." in x.output
    assert "a2 is taken." in o.output
    assert "Ann (X) wins on a1-b1-c1." in o.output
    assert all(
        words in x.output for words in ("'zz' is not a square", "lost the game", "noughts review a1 a2 b1 b2 c1")
    )
    assert "\x1b" not in x.output + o.output


async def test_offers_show_with_no_key_pressed_and_resigning_and_rematches_work(lab, server):
    x, _ = await host(lab, server, "--clock", "300+5")
    o = await lab.command("join", await x.expect("Or send this link: "), "--name", "Bo")
    for actor, typed, reader, shown in [
        (o, "draw", x, "Bo (O) offers a draw."),
        (x, "decline", o, "Your draw offer was declined."),
        (o, "hint", o, "Hints only work"),
        (o, "resign", x, "You win: Bo (O) resigned."),
        (o, "rematch", x, "offers a rematch."),
        (x, "accept", o, "Game 2 begins. You are X."),
        (x, "draw", o, "offers a draw."),
        (o, "accept", x, "Score: Bo (X) 0, Ann (O) 1, draws 1."),
        (o, "leave", x, "left the room."),
    ]:
        actor.type(typed)
        await reader.expect(shown)
    assert (await x.finish(), await o.finish()) == (0, 0)


async def test_a_prompt_outlasts_three_keepalive_periods(lab, server):
    x, invitation = await host(lab, server)
    o = await lab.peer(server, "join", room=invitation[1])
    await x.expect("Your move")
    # The flag of a 29 s clock elsewhere tells when three of the server's 9.5 s periods have passed.
    timer = await lab.peer(server, "create", bot="easy", clock={"initial": 14.5})
    for game in (1, 2):
        await timer.do("move", cell="b2" if timer.state["board"][4] == "." else "a1")
        await timer.until(lambda state, game=game: state["result"] and state["game"] == game)
        await timer.do("rematch")
    await o.do("offer_draw")
    await x.expect("offers a draw")
    assert "Reconnect" not in x.output


async def test_quitting_does_not_resign_and_resume_returns_to_the_seat_that_is_not_in_use(lab):
    server = await lab.server()
    x, invitation = await host(lab, server)
    o = await lab.command(*invitation)
    x.type("b2")
    await o.expect("Your move")
    x.process.kill()
    await o.expect("Ann (X) is offline.")
    files = list((lab.folder / "state/noughts/seats").iterdir())
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 2
    x = await lab.command("resume")
    await x.expect("You are X")
    server.kill()
    await x.expect("Reconnecting")
    o.type("a1")
    await server.start()
    await x.expect("played a1")
    x.type("quit")
    assert await x.finish() == 0
    assert "You have not resigned" in x.output
    assert all(json.loads(file.read_text())["token"] not in x.output + o.output for file in files)


async def test_a_bot_game_needs_no_server_and_loads_neither_redis_nor_textual(lab):
    # The default address is moved to a port that this test holds shut, whatever else runs on this machine.
    script = """if True:
        import atexit, socket, sys
        import noughts.node.settings as settings
        shut = socket.socket()
        shut.bind(("127.0.0.1", 0))
        settings.DEFAULT_PORT = shut.getsockname()[1]
        atexit.register(lambda: print("loaded:", {"redis", "textual"} & set(sys.modules)))
        from noughts_cli.main import main
        main()"""
    game = await lab.command("-c", script, "play", "--bot", "perfect", "--mark", "O", executable=sys.executable)
    game.type("hint")
    assert await game.finish() == 0
    assert all(words in game.output for words in ("You are O", "Your move (O).", "Draw*", "loaded: set()"))
    assert not (lab.folder / "state").exists()


async def test_rooms_watch_and_quick_match(lab):
    server = await lab.server()
    x, invitation = await host(lab, server, "--public")
    listing = await lab.command("rooms", "--server", server.address)
    assert (await listing.finish(), " ".join(invitation) in listing.output) == (0, True)
    watcher = await lab.command("watch", *invitation[1:])
    await x.expect("1 watching")
    x.type("bot easy", "resign")
    assert (await watcher.finish(), "Ann (X) resigned" in watcher.output) == (0, True)
    for seeker in [await lab.command("play", "--quick", "--server", server.address) for _ in range(2)]:
        await seeker.expect("X has 1:00, O has 1:00.")


async def test_rooms_says_when_a_server_never_has_any(lab):
    listing = await lab.command("rooms", "--server", (await lab.server("--no-strangers")).address)
    assert await listing.finish() == 0
    assert ("This server has no public rooms" in listing.output, "--public" in listing.output) == (True, False)


async def test_each_mistake_gets_one_line_that_says_what_to_do(lab):
    server, gone = await lab.server(), await lab.relay(0)
    x, _ = await lab.pair(server)
    (lab.folder / "file").touch()
    gone.kill()
    there, nowhere = ["--server", server.address], f"127.0.0.1:{gone.port}"
    for args, advice in [
        (["play", "--server", nowhere], "noughts serve"),
        (["join", "222222", *there], "Check the code"),
        (["join", x.room, *there], f"noughts watch {x.room}"),
        (["play", "--name", "x" * 25, *there], "up to 24"),
        (["play", "--clock", "1+0", *there], "60+2"),
        (["play", "--bot", "hard", *there], "'perfect' or 'easy'"),
        (["resume"], "noughts play"),
        (["resume", "222222"], "no saved game or tournament"),
        (["serve", "--port", server.port], "--port"),
        (["serve", "--port", "0", "--redis", f"redis://{nowhere}"], "a running Redis"),
        (["serve", "--port", "0", "--data", lab.folder / "file/rooms"], "--data"),
        (["serve", "--port", "0", "--data", server.data], "another noughts server"),
        (["serve", "--grace", "soon"], "--help"),
        (["solve", "--board", "O........"], "--first O"),
        (["review", "b2", "b2"], "Move 2 (b2)"),
    ]:
        command = await lab.command(*args)
        assert await command.finish() != 0
        assert (advice in command.errors, command.errors.count("\n")) == (True, 1), (args, command.errors)


@pytest.mark.parametrize("args", [["play", "--server"], ["practice"], ["serve", "--port", "0"]])
async def test_ctrl_c_gets_one_line(lab, server, args):
    command = await lab.command(*args, *([server.address] if args[-1] == "--server" else []))
    await command.expect({"play": "Waiting", "practice": "eight lines that", "serve": "In a terminal"}[args[0]])
    command.process.send_signal(signal.SIGINT)
    await asyncio.wait_for(command.process.wait(), PATIENCE)
    assert await command.finish() == 130
    [line] = [line for line in command.errors.splitlines() if line and line[0] != "{"]
    assert line.startswith("Stopped.")


async def test_solve_and_review_print_the_servers_own_frames(lab, server):
    peer = await lab.peer(server)
    for args, kind, fields in [
        (["solve", "--board", "---/00-/xx-"], "analyze", {"board": "...OO.XX."}),
        (["review", "1.c3,a3", "2.B2"], "review", {"moves": ["c3", "a3", "b2"]}),
    ]:
        command = await lab.command(*args, "--json")
        assert await command.finish() == 0
        reply = await peer.ask(kind, **fields)
        assert {**json.loads(command.output), "id": reply["id"]} == reply
    command = await lab.command("solve", "a3", "c1")
    assert (await command.finish(), "a1  Win in 3*  This move threatens to complete a1-a2-a3" in command.output) == (
        0,
        True,
    )


async def test_practice_in_line_mode(lab):
    command = await lab.command("practice", "must-block")
    command.type("none", "c2", "b1", "why", "c2")
    assert await command.finish() == 0
    assert "leaves a2-b2-c2 open" in command.output
    assert "Exercise 4 of 4" in command.output


async def test_the_example_bot_finishes_its_games(lab, server):
    bot = await lab.command(ROOT / "examples/bot.py", Address.read(server.address), executable=sys.executable)
    assert (await bot.finish(), bot.output.count("won by")) == (0, 3)


async def test_in_a_script_it_prints_the_help_whose_sections_have_every_command(lab):
    bare, asked = await lab.command(), await lab.command("--help")
    assert (await bare.finish(), await asked.finish(), bare.output) == (0, 0, asked.output)
    assert re.findall(r"(?m)^(\w.*):$", bare.output)[:3] == ["Play", "Watch", "Learn"]
    assert set(re.findall(r"(?m)^  (\w+)  ", bare.output)) == set(noughts.commands)
    for example in re.findall(r"(?m)^  noughts (.*?)  ", bare.output):
        name, *arguments = example.removesuffix(" --help").split()
        assert noughts.commands[name].make_context(name, arguments).params


async def test_a_near_miss_of_a_command_is_put_right(lab):
    assert "put join before" in (await lab.failure("K7QF2M"))[1]
    assert "?." not in (await lab.failure("paly"))[1]
    await (await lab.command("help", "play")).expect("--one-device")
