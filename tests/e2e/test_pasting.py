"""What people paste and type, at each door of the real server and the real command."""

import json
import sys

from tests.harness.processes import http


async def test_the_wire_takes_an_invitation_and_counts_text_with_no_code_as_a_miss(lab):
    server = await lab.server("--misses-per-minute", "2")
    x = await lab.peer(server, "create")
    o = await lab.peer(server, "join", room=f"Play noughts with me: {server.site}/r/{x.room}.")
    await lab.peer(server, "resume", room=f"Room {x.room}", token=o.token)
    await lab.peer(server, "watch", room=f"noughts watch {x.room.lower()}")
    guesser = await lab.peer(server)
    refusals = [await guesser.refusal("watch", room=text) for text in ("see you there", "222222", "333333")]
    assert refusals == ["unknown_room", "unknown_room", "rate_limited"]


async def test_an_address_with_a_sentence_stuck_to_it_leads_to_the_room(server):
    ends = [".", ")", "%20see%20you", "%E2%80%8B", "./", "/see/you", "%0D%0ASet-Cookie:%20a", "%20//example.org"]
    for path in [*(f"/r/HF6VMF{end}" for end in ends), "/R/HF6VMF", "/r/hf6-vmf", "/r/(HF6VMF)"]:
        status, headers, _ = await http(server.port, path)
        assert (status, headers.get("location")) == (302, "/r/HF6VMF"), path
    for path in ("/r/HF6VMFX", "/r/hf6vmf", "/r//example.org"):
        assert (await http(server.port, path))[0] == 404, path
    assert (await http(server.port, "/r/HF6VMF/qr.svg"))[0] == 200
    assert b"two room codes" in (await http(server.port, "/r/%20Room%20HF6VMF%20or%20K7QF2M"))[2]


async def test_the_commands_take_an_invitation_with_or_without_quotes(lab, server):
    x = await lab.peer(server, "create")
    for args, greeting in [
        (["join", "Room", x.room, "--server", server.address], "You are O"),
        (["resume", "Room", f"{x.room}."], "You are O"),
        (["watch", f"noughts join {x.room} --server {server.address}"], "You are watching"),
        (["watch", "Play", "noughts", "with", "me:", f"({server.site}/r/{x.room})"], "You are watching"),
    ]:
        command = await lab.command(*args)
        command.type("quit")
        assert (await command.finish(), greeting in command.output) == (0, True), command.errors
    assert "two room codes" in (await lab.failure("join", "HF6VMF", "K7QF2M", "--server", server.address))[1]


async def test_help_loads_no_heavy_library(lab):
    script = "import sys; from noughts_cli.main import main; main(); print({'pydantic', 'regex'} & set(sys.modules))"
    command = await lab.command("-c", script, "--help", executable=sys.executable)
    assert (await command.finish(), command.output.splitlines()[-1]) == (0, "set()")


async def test_a_board_in_place_of_moves_is_pointed_to_its_option(lab):
    assert "--board" in (await lab.failure("solve", "❌⭕⬜⬜❌⬜⬜⬜⭕"))[1]


async def test_a_board_is_read_alike_on_the_wire_and_by_the_command(lab, server):
    peer = await lab.peer(server)
    for text, board in [
        ('["XOX","O O","XOX"]', "XOXO.OXOX"),
        ('[["X","O",""],["","X",""],["","",""]]', "XO..X...."),
        ("XO \n X \n   ", "XO..X...."),
        ("x,x,x,x,o,o,o,b,b", "XXXXOOO.."),
        ("12XX5OOOX", "..XX.OOOX"),
        ("X│O│ \n─┼─┼─\n │X│ \n─┼─┼─\n │ │ ", "XO..X...."),
        ("❌⭕⬜\n⬜❌⬜\n⬜⬜⬜", "XO..X...."),
    ]:
        command = await lab.command("solve", "--json", "--board", text)
        assert (await command.finish(), json.loads(command.output)["board"]) == (0, board)
        assert (await peer.do("analyze", board=text))["board"] == board


async def test_a_name_with_nothing_to_see_is_anonymous_on_the_wire_and_from_the_command(lab, server):
    x = await lab.peer(server, "create", name="\u3164")
    o = await lab.command("join", f"{server.site}/r/{x.room}", "--name", "\u2800")
    await o.expect("Anonymous (X) v Anonymous (O)")
