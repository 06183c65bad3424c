"""Personal links, through the real command."""

import json

from websockets.asyncio.server import serve

from tests.harness.terminal import save_a_seat, terminal


def tokens(lab):
    return [json.loads(each.read_text())["token"] for each in (lab.folder / "state/noughts/seats").glob("*.json")]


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
        await screen.answers(b"?\ny\nlink qr\n", "Type y for yes", "You are O", "Only for you", "▀", f"{link}once-")
        assert (tokens(lab), o.token.encode() in screen.output) == ([o.token], False)
    assert f"only once. To go back: noughts resume {o.room}" in (await lab.failure("join", f"{link}{key}"))[1]


async def test_a_link_to_another_server_is_sent_no_saved_token(lab, server):
    x, frames = await lab.peer(server, "create"), []
    await save_a_seat(lab, server, x.room)

    async def note(socket):
        frames.append(await socket.recv())

    async with serve(note, "127.0.0.1", 0) as other:
        await lab.failure("join", f"http://127.0.0.1:{other.sockets[0].getsockname()[1]}/r/{x.room}#key=once-abc")
    assert [[seat["token"] for seat in json.loads(each)["seats"]] for each in frames] == [["once-abc"]]
