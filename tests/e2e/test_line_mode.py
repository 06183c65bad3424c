"""What line mode tells a player, and what it will not let them try in vain."""

import re

from noughts_cli.present.personal_link import qr_code
from tests.harness.later_server import later_server
from tests.harness.terminal import terminal


async def guest(lab, server, address=None, **options):
    x = await lab.peer(server, "create", name="Ann", **options)
    o = await lab.command("join", x.room, "--server", address or server.address)
    await o.expect("You are O")
    await x.until(lambda state: state["turn"])
    return x, o


async def test_a_name_keeps_its_case_and_the_other_side_is_told(lab, server):
    x, o = await guest(lab, server)
    o.type("name", "NAME  Bo McQuit", f"name {'x' * 25}")
    for words in ("as in: name Ann", "You are now Bo McQuit (O).", "up to 24"):
        await o.expect(words)
    await x.do("rename", name="Anna")
    await o.expect("Ann (X) is now Anna (X).")


async def test_a_rematch_that_cannot_be_offered_again_yet_says_so(lab, server):
    x, o = await guest(lab, server)
    o.type("resign", "rematch")
    await x.until(lambda state: state["rematch_offer"])
    await x.do("decline_rematch")
    await o.expect("Your rematch offer was declined.")
    o.type("rematch")
    assert 0 < int((await o.expect("You can offer a rematch again in ")).split()[0]) <= 60


async def test_a_guest_whose_host_has_gone_is_told_that_leaving_is_free(lab, server):
    x, o = await guest(lab, server)
    x.drop()
    await o.expect("you can leave without losing. Type leave.")
    o.type("leave")
    assert await o.finish() == 0
    state = (await lab.resumed(server, x)).state
    assert (state["status"], state["players"]["X"]["score"]) == ("waiting", 0)


async def test_the_time_for_a_move_is_said_and_said_again_with_the_board(lab, server):
    x, o = await guest(lab, server, public=True)
    await x.do("move", cell="b2")
    await o.expect(" s to move.")
    o.type("board")
    await o.expect(" s to move.")


async def test_a_lost_connection_says_that_the_clock_may_be_running(lab, server):
    relay = await lab.relay(server.port)
    _, o = await guest(lab, server, relay.address, clock={"initial": 60})
    relay.kill()
    await o.expect("Your clock may be running.")
    o.type("board")
    await o.expect("Your clock may be running.")


async def test_the_list_of_rooms_marks_bots_and_finished_games(lab):
    server = await lab.server()
    real = await lab.peer(server, "create", name="Ann", public=True, bot="perfect")
    await real.do("resign")
    fake = await lab.peer(server, "create", name="Ann", public=True)
    await lab.peer(server, "join", room=fake.room, name="Perfect bot")
    listing = await lab.command("rooms", "--server", server.address)
    assert await listing.expect(fake.room) == "  playing   untimed  Ann (X) v Perfect bot (O)"
    assert await listing.expect(f"{real.room}  ") == "finished  untimed  Ann (X) v Perfect bot (O, bot)"


async def test_values_from_a_later_server_are_taken_in_its_stride(lab):
    server = await lab.server()
    async with later_server(server) as address:
        host = await lab.command("play", "--public", "--server", address)
        await host.expect("The room is adjourned.")
        await (await lab.command("rooms", "--server", address)).expect("adjourned")
        game = await lab.command("play", "--bot", "easy", "--server", address)
        game.type("hint", "resign")
        assert await game.finish() == 0
        assert all(words in game.output for words in ("Time runs out for you", "Easy bot (O, bot) wins."))
        host.type("quit")
        assert await host.finish() == 0


async def test_only_a_persons_room_is_patient_and_a_script_in_one_claims_by_itself(lab):
    server = await lab.server("--grace", "0.3")
    script = await lab.command("play", "--server", server.address)
    assert not (await lab.peer(server, "watch", room=(await script.expect("Room "))[:6])).state["patient"]
    async with terminal(lab.folder, "play", "--plain", "--server", server.address) as (screen, _):
        await screen.shows("For its QR code, type qr.")
        await screen.answers(b"qr\n", "\r\n".join(qr_code(re.search(r"http\S+", screen.output.decode())[0])))
        o = await lab.peer(server, "join", room=re.search(r"Room (\w+)", screen.output.decode())[1], name="Bo")
        await screen.shows("Your move")
        screen.type(b"b2\nsay good game\n")
        await o.until(lambda state: state["reaction"])
        o.drop()
        await screen.shows("The game will wait for Bo (O). In 1 s you can claim the win.")
        await screen.shows("type claim to claim the win.")
        await screen.answers(b"claim\nrematch sharp 15+1\n", "You win: Bo (O) was away for too long.")
        assert b"#key=" not in screen.output
    x = await lab.peer(server, "create", patient=True)
    script = await lab.command("join", x.room, "--server", server.address)
    await script.expect("You are O")
    await x.do("move", cell="b2")
    script.type("a1")
    await x.until(lambda state: len(state["moves"]) == 2)
    x.drop()
    assert (await script.finish(), "You win" in script.output) == (0, True)


async def test_in_line_mode_a_persons_rematch_from_a_position_is_another_try(lab, server):
    command = ("play", "--from", "b2", "--bot", "perfect", "--plain", "--server", server.address)
    async with terminal(lab.folder, *command) as (screen, _):
        await screen.answers(b"resign\n", "you resigned")
        screen.output = b""
        await screen.answers(b"rematch\n", "Your move (O).")
        await screen.answers(b"A 1.\n", "You played a1.")
