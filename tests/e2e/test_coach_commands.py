"""The real command, in line mode: play a position, review it, try again, and meet the mistake as a puzzle."""

import json
import shlex


async def output_of(lab, *args, lines=(), **options):
    command = await lab.command(*args, **options)
    command.type(*lines)
    assert await command.finish() == 0, command.errors
    return command.output


async def test_a_position_is_played_reviewed_tried_again_and_comes_back_as_a_puzzle(lab, server):
    env = {"NOUGHTS_SERVER": server.address, "NOUGHTS_NAME": "Zed"}
    offered = await (await lab.command("solve", "c3", "a3", "b2")).expect("To play this position: noughts ")
    game = await lab.command(*shlex.split(offered), env=env)
    game.type("hint a1", "b3", "review", "rematch")
    for words in ("You are O", "Zed (O)", "+1:O+", "Perfect bot (X, bot) wins"):
        await game.expect(words)
    command, link = await game.expect("or run: noughts "), await game.expect("Its link, which lasts: ")
    assert link.startswith(f"{server.site}/review?moves=c3a3b2b3a1&")
    for words in ("4. O plays b3. Missed a block.", f"To try again from here: noughts {offered}", "Game 2"):
        await game.expect(words)
    game.type("games", "review 1", "review 7")
    for words in (f"Game 1: Perfect bot (X) won. {link}", "Missed a block.", "not the number of a finished game"):
        await game.expect(words)
    assert await game.finish() == 0
    assert [words for words in ("played c3", "plays c3", "\a") if words in game.output] == []
    assert "noughts practice mistakes" in game.output

    for args in (shlex.split(command), ["review", "look", "at", f"({link})!"]):
        review = await output_of(lab, *args)
        assert "The game had one mistake. O lost by playing b3, on move 4." in review
        assert ("/!/" in review, "/!/" in game.output.partition("4. O plays b3")[2]) == (True, False)
    assert json.loads(await output_of(lab, "review", link, "--json"))["given"] == 3

    practice = await output_of(lab, "practice", "mistakes", lines=["b3", "progress"])
    assert all(words in practice for words in ("From your game", "Not b3.", "Your own mistakes: 0 of 1"))
    assert "wins on a1" not in practice
    assert "Exercise 1 of 4" in await output_of(lab, "practice")
    assert "From your game" in await output_of(lab, "practice", "mistakes")
    assert "cleared" in await output_of(lab, "practice", "--reset")
    afresh = await output_of(lab, "practice", lines=["progress"])
    assert all(words in afresh for words in ("Exercise 1 of 4", "Nothing yet", "to redo: 0"))


async def test_a_board_on_which_o_started_is_played_with_the_marks_swapped(lab, server):
    output = await output_of(
        lab, "play", "--from", "O../.../...", "--first", "O", "--bot", "easy", "--server", server.address
    )
    assert all(words in output for words in ("marks have been swapped", "3  X . .", "Your move (O)."))


async def test_a_bad_position_is_refused_before_any_server_is_asked(lab):
    gone = await lab.relay(0)
    gone.kill()
    for args, advice in [
        (["--from", "O........"], "add --first O"),
        (["--from", "b2 b2"], "Move 2 (b2)"),
        (["--from", "b2 d4"], "'d4' is not a square"),
        (["--from", "b2", "--quick"], "Leave out"),
        (["--first", "O"], "use --mark"),
    ]:
        assert advice in (await lab.failure("play", *args, "--server", gone.address))[1]


async def test_a_review_of_a_link_says_who_resigned_and_the_solver_draws_any_cell(lab):
    assert "O resigned, so X won." in await output_of(lab, "review", "/review?moves=b2&end=resignation&winner=X")
    assert "Key to the missed win" in await output_of(lab, "solve", "a3", "c1", "--why", "b2")


async def test_a_flag_a_link_and_a_saved_seat_win_over_the_environment(lab, server):
    gone = await lab.relay(0)
    gone.kill()
    env = {"NOUGHTS_SERVER": gone.address, "NOUGHTS_NAME": "Zed"}
    for name, by_link in (("Zed", True), ("Bo", False)):
        x = await lab.peer(server, "create", mark="O")
        args = [f"{server.site}/r/{x.room}"] if by_link else [x.room, "--server", server.address, "--name", name]
        assert f"{name} (X)" in await output_of(lab, "join", *args, env=env)
    assert f"Room {x.room}." in await output_of(lab, "resume", x.room, env=env)
    assert x.room in await output_of(lab, "watch", x.room, lines=["quit"], env={"NOUGHTS_SERVER": server.address})


async def test_a_bot_game_outlives_the_usual_server_and_then_has_no_link(lab):
    gone = await lab.relay(0)
    gone.kill()
    args = ["play", "--from", "a1,a2,b1,b2", "--bot", "easy"]
    output = await output_of(lab, *args, lines=["c1", "games"], env={"NOUGHTS_SERVER": gone.address})
    assert ("Game 1: Anonymous (X) won." in output, "http" in output) == (True, False)
    assert f"NOUGHTS_SERVER ({gone.address}) does not answer, so this game is on this computer only." in output
