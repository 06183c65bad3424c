"""A terminal can be killed at any moment, and still get its seat back."""

import json
import signal
import stat

import pytest

from tests.harness.processes import eventually
from tests.harness.tournaments import gather


def saved(lab, folder):
    return sorted((lab.folder / "state/noughts").glob(f"{folder}/*.json"))


async def killed_before_the_reply(lab, relay, args, is_stored):
    """The server stores the request, and the terminal never hears of it."""
    # A client's frames are masked. This is how each short text frame begins, and no handshake holds it.
    relay.lose_replies_after = b"\x81"
    command = await lab.command(*args)
    await eventually(lambda: any(pipe.lose_replies for pipe in relay.pipes))
    # Or else it would soon try again by itself.
    relay.cut_off = True
    await eventually(is_stored)
    command.process.kill()
    await command.process.wait()
    relay.mend()
    assert saved(lab, "seats") == []


@pytest.mark.parametrize("way_back", ["resume", "the same command"])
@pytest.mark.parametrize("way_in", ["join", "play", "quick"])
async def test_a_terminal_killed_before_the_reply_gets_that_very_seat(lab, way_in, way_back):
    server = await lab.server()
    relay = await lab.relay(server.port)
    other = await lab.peer(server, {"join": "create", "play": None, "quick": "quick_match"}[way_in])
    args = ["join", other.room] if way_in == "join" else ["play", "--quick" if way_in == "quick" else "--public"]
    args += ["--name", "Ann", "--server", relay.address]

    async def her_seat():
        states = (await other.do("list_rooms"))["rooms"] if way_in == "play" else [other.state]
        seats = [(state["room"], mark, each) for state in states for mark, each in state["players"].items() if each]
        found[:] = [(room, mark) for room, mark, each in seats if each["name"] == "Ann"]
        return found

    found = []
    await killed_before_the_reply(lab, relay, args, her_seat)
    [(room, mark)], [request] = found, saved(lab, "requests")
    assert (stat.S_IMODE(request.stat().st_mode), json.loads(request.read_text())["format"]) == (0o600, 1)
    command = await lab.command(*(["resume"] if way_back == "resume" else args))
    await command.expect(f"Room {room}. You are {mark}.")
    assert (len(saved(lab, "seats")), saved(lab, "requests")) == (1, [])


@pytest.mark.parametrize(("kind", "way_back"), [("r", "resume"), ("r", "link"), ("t", "resume"), ("t", "link")])
async def test_a_terminal_killed_after_it_has_spent_a_link_still_gets_the_real_token(lab, server, kind, way_back):
    if kind == "r":
        ann = await lab.peer(server, "create")
        code, token = ann.room, ann.token
    else:
        host, [ann] = await gather(lab, [server], ["Ann"])
        code, token = host.tournament["code"], ann.entry_token
    relay, key = await lab.relay(server.port), (await ann.do("create_link", code=code, token=token))["key"]
    link, relay.lose_replies_after = f"http://{relay.address}/{kind}/{code}#key={key}", b'"nonce"'

    async def is_spent():
        listed = await ann.do("list_seats", seats=[{"room": code, "token": key}])
        return not any(listed["seats"] + listed["places"])

    def tokens():
        return [json.loads(each.read_text())["token"] for each in saved(lab, "*")]

    first = await lab.command("join", link)
    await eventually(is_spent)
    relay.cut_off = True
    first.process.kill()
    await first.process.wait()
    assert tokens() == [key]
    relay.mend()
    second = await lab.command("resume", *[link] * (way_back == "link"))
    second.type("quit")
    assert (await second.finish(), tokens()) == (0, [token])


async def test_a_seeker_killed_on_the_way_to_another_room_gets_the_seat_there(lab):
    server = await lab.server()
    relay = await lab.relay(server.port)
    ann = await lab.command("play", "--quick", "--server", relay.address)
    await ann.expect("Looking for")
    fickle, patient = await lab.peer(server, "quick_match"), await lab.peer(server, "quick_match")
    await ann.expect("X has 1:00")
    relay.hold()
    await fickle.do("leave")
    await ann.expect("Looking for")
    relay.pipes[0].lose_replies = True
    relay.release()
    await patient.until(lambda state: state["status"] == "playing")
    ann.process.kill()
    await ann.process.wait()
    await (await lab.command("resume")).expect(f"Room {patient.room}. You are")


@pytest.mark.parametrize(("kind", "welcome"), [("create", "You are O"), ("create_tournament", "Ann")])
async def test_a_key_that_a_server_does_not_know_is_hidden_until_it_does(lab, server, kind, welcome):
    wrong, relay, host = await lab.server(), await lab.relay(server.port), await lab.peer(server, kind)
    code = host.room if kind == "create" else host.tournament["code"]
    command = await lab.command("join", code, "--name", "Ann", "--server", relay.address)
    await command.expect(welcome)
    relay.lead_to(wrong)
    assert await command.finish() == 1
    assert "no saved game to resume" in (await lab.failure("resume"))[1]
    assert "is gone" in (await lab.failure("resume", code))[1]
    relay.lead_to(server)
    command = await lab.command("resume")
    await command.expect(welcome)
    command.type("leave")
    assert (await command.finish(), saved(lab, "*")) == (0, [])


async def test_a_refused_request_is_not_kept(lab, server):
    await lab.failure("join", "222222", "--server", server.address)
    await lab.failure("play", "--name", "\udcff", "--server", server.address)
    assert saved(lab, "requests") == []


async def test_joining_a_room_that_is_full_of_ones_own_seat_goes_back_to_it(lab, server):
    x = await lab.peer(server, "create")
    for _ in range(2):
        o = await lab.command("join", x.room, "--server", server.address)
        o.type("quit")
        assert (await o.finish(), "You are O" in o.output) == (0, True)


async def test_a_terminal_that_wakes_to_find_its_seat_gone_forgets_only_its_own_token(lab, server):
    x = await lab.peer(server, "create")
    old = await lab.command("join", x.room, "--server", server.address)
    await old.expect("You are O")
    old.process.send_signal(signal.SIGSTOP)
    [file] = saved(lab, "seats")
    await (await lab.peer(server, "resume", room=x.room, token=json.loads(file.read_text())["token"])).do("leave")
    new = await lab.command("join", x.room, "--server", server.address)
    await new.expect("You are O")
    newer = file.read_text()
    old.process.send_signal(signal.SIGCONT)
    assert (await old.finish(), file.read_text()) == (1, newer)


async def test_both_seats_of_one_device_are_resumed(lab, server):
    first = await lab.command("play", "--one-device", "--name", "Ann", "--server", server.address)
    first.type("name O Bo", "a1", "a2", "b1")
    assert await first.finish() == 0
    second = await lab.command("resume")
    second.type("b2", "c1", "rematch sharp", "resign")
    for words in ("Ann (X) wins on", "From now on: tricky starts, no clock.", "Bo (X) wins: Ann (O) resigned."):
        await second.expect(words)
    assert await second.finish() == 0
