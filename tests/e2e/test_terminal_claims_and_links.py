"""Patient rooms, personal links and one device, through the real command."""

import asyncio
import json
import os
import re

from websockets.asyncio.server import serve

from noughts_cli.present.personal_link import qr_code
from tests.harness.processes import eventually
from tests.harness.terminal import menu, terminal


def tokens(lab):
    return [json.loads(each.read_text())["token"] for each in (lab.folder / "state/noughts/seats").glob("*.json")]


async def test_only_a_persons_room_is_patient_and_a_script_in_one_claims_by_itself(lab):
    server = await lab.server("--grace", "0.3")
    script = await lab.command("play", "--server", server.address)
    assert not (await lab.peer(server, "watch", room=(await script.expect("Room "))[:6])).state["patient"]
    async with terminal(lab.folder, "play", "--plain", "--server", server.address) as (screen, _):
        await screen.shows("For its QR code, type qr.")
        screen.type(b"qr\n")
        await screen.shows("\r\n".join(qr_code(re.search(r"http\S+", screen.output.decode())[0])))
        o = await lab.peer(server, "join", room=re.search(r"Room (\w+)", screen.output.decode())[1], name="Bo")
        await screen.shows("Your move")
        screen.type(b"b2\nsay good game\n")
        await o.until(lambda state: state["reaction"])
        o.drop()
        await screen.shows("The game will wait for Bo (O). In 1 s you can claim the win.")
        await screen.shows("type claim to claim the win.")
        screen.type(b"claim\nrematch sharp 15+1\n")
        await screen.shows("You win: Bo (O) stayed away too long.")
        assert b"#key=" not in screen.output
    x = await lab.peer(server, "create", patient=True)
    script = await lab.command("join", x.room, "--server", server.address)
    await script.expect("You are O")
    await x.do("move", cell="b2")
    script.type("a1")
    await x.until(lambda state: len(state["moves"]) == 2)
    x.drop()
    assert (await script.finish(), "You win" in script.output) == (0, True)


async def test_a_personal_link_adds_this_terminal_and_harms_no_saved_seat(lab, server):
    x, o = await lab.pair(server)
    link = f"{server.site}/r/{x.room}#key="
    joined = await lab.command("join", f"Mine: <{link}{x.token}>.")
    joined.type("quit")
    assert (await joined.finish(), "You are X" in joined.output, x.token in joined.output) == (0, True, False)
    key = (await o.do("create_link", code=o.room, token=o.token))["key"]
    for args, words in (
        (("resume", f"{link}{o.token[:-1]}"), "That personal link does not work"),
        (("resume", f"{server.site}/r/222222#key={o.token}"), "That personal link does not work"),
        (("resume", f"{link}{key}"), "It is kept"),
        (("join", f"#key={o.token}"), "names no room"),
    ):
        _, message = await lab.failure(*args)
        assert (words in message, o.token[:8] in message, tokens(lab)) == (True, False, [x.token]), message
    async with terminal(lab.folder / "state", "resume", f"{link}{key}", "--plain") as (screen, _):
        screen.type(b"?\ny\nlink qr\n")
        for words in ("Type y for yes", "You are O", "Only for you", "▀", f"{link}once-"):
            await screen.shows(words)
        assert (tokens(lab), o.token.encode() in screen.output) == ([o.token], False)
    assert f"only once. To go back: noughts resume {o.room}" in (await lab.failure("join", f"{link}{key}"))[1]


async def test_a_link_to_another_server_is_sent_no_saved_token(lab, server):
    x, frames = await lab.peer(server, "create"), []
    guest = await lab.command("join", x.room, "--server", server.address)
    guest.type("quit")
    assert await guest.finish() == 0

    async def note(socket):
        frames.append(await socket.recv())

    async with serve(note, "127.0.0.1", 0) as other:
        await lab.failure("join", f"http://127.0.0.1:{other.sockets[0].getsockname()[1]}/r/{x.room}#key=once-abc")
    assert [[seat["token"] for seat in json.loads(each)["seats"]] for each in frames] == [["once-abc"]]


async def test_an_old_seat_is_listed_with_its_turn_and_is_hidden_only_when_it_is_gone(lab, server):
    hosts = [await lab.peer(server, "create", name="Bo", mark="O") for _ in range(2)]
    for host in hosts:
        guest = await lab.command("join", host.room, "--server", server.address)
        guest.type("quit")
        assert await guest.finish() == 0
    kept, gone = (lab.folder / f"state/noughts/seats/{host.room}-1.json" for host in hosts)
    os.utime(kept, (0, 0))
    await (await lab.peer(server, "resume", room=hosts[1].room, token=json.loads(gone.read_text())["token"])).do(
        "leave"
    )
    async with menu(lab.folder / "state", server.address, "--plain") as (screen, _):
        screen.type(b"\nreturn to a game (your turn in 1)\n")
        await screen.shows(f"1. Your turn: {hosts[0].room}, Bo.")
    assert [json.loads(each.read_text()).get("is_hidden") for each in (kept, gone)] == [None, True]


async def test_both_seats_of_one_device_are_resumed(lab, server):
    first = await lab.command("play", "--one-device", "--name", "Ann", "--server", server.address)
    first.type("name O Bo", "a1", "a2", "b1")
    assert await first.finish() == 0
    second = await lab.command("resume")
    second.type("b2", "c1", "rematch sharp", "resign")
    for words in ("Ann (X) wins on", "From now on: tricky starts, no clock.", "Bo (X) wins: Ann (O) resigned."):
        await second.expect(words)
    assert await second.finish() == 0


async def test_in_line_mode_a_persons_rematch_from_a_position_is_another_try(lab, server):
    command = ("play", "--from", "b2", "--bot", "perfect", "--plain", "--server", server.address)
    async with terminal(lab.folder, *command) as (screen, _):
        screen.type(b"resign\n")
        await screen.shows("you resigned")
        screen.output = b""
        screen.type(b"rematch\n")
        await screen.shows("Your move (O).")
        screen.type(b"A 1.\n")
        await screen.shows("You played a1.")


async def test_line_mode_answers_and_quits_while_a_request_waits(lab, server):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"http://{relay.address}/r/{o.room}", "--plain") as (screen, process):
        await screen.shows("Your move (X).")
        relay.kill()
        await screen.shows("Reconnecting")
        screen.type(b"c3\ndraw\n")
        await screen.shows("Sending c3...")
        screen.type(b"?\nquit\n")
        assert await asyncio.to_thread(process.wait) == 0
        for words in ("show this list", "Your move c3 was not played.", "'draw' was not sent."):
            await screen.shows(words)


async def test_a_request_that_waits_in_a_closed_terminal_is_named_once_by_the_next(lab, server):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    closed = await lab.command("join", o.room, "--server", relay.address)
    await closed.expect("Your move (X).")
    relay.cut_off = True
    closed.type("c3")
    await eventually(lambda: list(lab.folder.glob("state/noughts/waiting/*.json")))
    closed.process.kill()
    await closed.process.wait()
    relay.mend()
    for is_told in (True, False):
        command = await lab.command("resume")
        command.type("quit")
        assert (await command.finish(), "Your move c3 may not have been played." in command.output) == (0, is_told)


async def test_a_line_that_has_waited_accepts_no_terms_that_came_after_it(lab, server):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"http://{relay.address}/r/{o.room}", "--plain") as (screen, _):
        await screen.shows("Your move (X).")
        await o.do("resign")
        await o.do("rematch", terms={"clock": {"initial": 300}})
        await screen.shows("300 s each")
        relay.cut_off = True
        screen.type(b"name Ann\naccept\n")
        await screen.shows("Sending accept...")
        await o.do("rematch", terms={"clock": {"initial": 5}})
        relay.mend()
        await screen.shows("The offer has just changed")


async def test_not_you_asks_about_a_game_in_progress_and_then_forgets_everything(lab, server):
    o = await lab.peer(server, "create", mark="O")
    guest = await lab.command("join", o.room, "--server", server.address)
    guest.type("quit")
    assert await guest.finish() == 0
    home = lab.folder / "state/noughts"
    (home / "progress.json").write_text('{"format": 1}')
    async with menu(home.parent, server.address, "--plain") as (screen, process):
        screen.type(b"Ann\nnot you\n1\nquit\n")
        await screen.shows("middle of a game")
        assert (await asyncio.to_thread(process.wait), len(list(home.rglob("*.json")))) == (0, 3)
    async with menu(home.parent, server.address) as (screen, _):
        await screen.shows("Not you?")
        screen.type(b"92")
        await screen.shows("What is your name?")
    assert list(home.rglob("*.json")) == []
    assert (await lab.peer(server, "watch", room=o.room)).state["status"] == "playing"
