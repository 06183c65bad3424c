"""Whatever a socket or a preview says outside the made-up language's brackets has bypassed the catalogue."""

import json
import re

import pytest

from noughts.game import practice
from noughts.game.board import CELLS
from noughts.protocol.parsing import REQUESTS
from tests.harness.made_up import bypassing
from tests.harness.peer import Peer
from tests.harness.processes import http

# Every other string in a frame is taken for a sentence, so a new field cannot slip through.
FOR_PROGRAMS = {
    *("type", "id", "code", "board", "turn", "first", "outcome", "cell", "mark", "kind", "line", "lines", "link"),
    *("moves", "best", "before", "after", "winner", "reason", "theme", "role"),
}


def strings(value, field=""):
    if isinstance(value, dict):
        return [text for name, each in value.items() for text in strings(each, name if field != "topics" else "title")]
    if isinstance(value, list):
        return [text for each in value for text in strings(each, field)]
    return [value] if isinstance(value, str) and field not in FOR_PROGRAMS else []


def all_translated(frames):
    said = {text for frame in frames for text in strings(frame)}
    assert [text for text in said if bypassing(text) or "{mark}" in text] == []
    return len(said)


async def test_all_that_the_coach_says_is_translated(lab, made_up_server):
    peer = await lab.peer(made_up_server, lang="eo")
    for moves in (
        "",
        "c3 a3",
        "c3 a3 b2 b3",
        "c3 a3 b2 b3 a1",
        "b2 a1 c1 a3 a2 c2 b1 b3 c3",
        "c3 a3 b2 a1 a2 c2 b1 b3 c1",
    ):
        await peer.do("analyze", moves=moves)
        await peer.do("review", moves=moves)
        for reason in ("agreement", "round_ended", "resignation", "timeout", "abandoned"):
            await peer.do("review", moves=moves, given=min(2, len(moves)), result={"winner": "X", "reason": reason})
    tasks = [(await peer.do("practice", topic=topic))["task"]["id"] for topic in practice.TOPICS]
    for task in [
        *tasks,
        "lines:a1-b1-c1",
        "win-first:move",
        "must-block:O",
        "mistake:..X......",
        "hold:b2,a2,a1,c3,c1",
    ]:
        await peer.ask("practice", task=task)
        for answer in (*CELLS, "none", "a1 b1 c1", "a1 b1 c2", "a2 b2 c2"):
            await peer.ask("answer", task=task, answer=answer)
    assert all_translated(peer.frames) > 200


async def test_every_refusal_is_translated_and_each_of_two_players_has_their_own_language(lab, made_up_server):
    lone = await lab.peer(made_up_server, lang="eo-BR")
    for frame in ("{", "[]", '{"id": []}', '{"type": "dance"}', b"binary"):
        await lone.socket.send(frame)
    bad = [
        {"name": "n" * 25},
        {"clock": {"initial": 1}},
        {"start": {"moves": "a1 a1"}},
        {"patient": True, "public": True},
    ]
    for fields in bad:
        await lone.refusal("create", **fields)
    for position in ("XXX/.../...", "XXX/OOO/...", "XO", "XO/.../...", "q9", "1a", "a1 a2 b1 b2 c1 c2", "€"):
        await lone.refusal("analyze", position=position)
    await lone.refusal("review", moves="a1", given=2)
    await lone.refusal("join", room="ACDEFH or HFEDCA")
    x = await lab.peer(made_up_server, "create", lang="eo")
    o = await lab.peer(made_up_server, "join", room=x.room)
    for peer in (lone, x):
        for kind in sorted(REQUESTS.keys() - {"create", "quick_match", "create_tournament", "leave", "resign"}):
            await peer.ask(kind)
    assert all_translated(frame for frame in lone.frames + x.frames if frame["type"] == "error") > 30
    await x.do("move", cell="b2")
    assert (await x.ask("move", cell="a1"))["message"] == "⟦It is O's turn. Wait for their move.⟧"
    assert (await o.ask("move", cell="b2"))["message"] == "b2 already holds X."
    assert "⟦" not in json.dumps([*o.frames, x.state], ensure_ascii=False)


@pytest.mark.parametrize("lang", [None, "tlh", "../eo"])
async def test_any_other_socket_is_english_whatever_its_browser_prefers(made_up_server, lang):
    peer = await Peer.connect(
        made_up_server.port, lang, additional_headers={"Accept-Language": "eo", "Cookie": "lang=eo"}
    )
    assert (await peer.ask("resign"))["message"] == "You are not in a room. Create one, or join one."
    peer.drop()


async def test_nicknames_and_previews_are_in_their_creators_language(lab, made_up_server):
    async def preview(path):
        page = (await http(made_up_server.port, path))[2].decode()
        return re.findall('"og:(?:title|description)" content="([^"]*)"', page)

    host = await lab.peer(made_up_server, "create_tournament", lang="eo", nicknames=True)
    code = host.tournament["code"]
    player = await lab.peer(made_up_server, "enter_tournament", tournament=code, name="Ann")
    renamed = (await host.do("rename_player", player=1))["tournament"]
    nicknames = {each["players"][0]["name"] for each in (player.frames[0]["tournament"], renamed)}
    assert [bool(re.fullmatch(r"⟦\w+ ⟦\w+⟧⟧", name)) for name in nicknames] == [True, True]
    assert list(map(bypassing, await preview(f"/t/{code}"))) == ["", ""]

    x = await lab.peer(made_up_server, "create", lang="eo", name="{name}")
    assert (await preview(f"/r/{x.room}"))[0] == "⟦{name} invites you to noughts and crosses⟧"
    await x.do("add_bot", level="easy")
    assert (await preview(f"/r/{x.room}"))[0] == "⟦{name} v ⟦Easy bot⟧⟧"
    english = await lab.peer(made_up_server, "create", name="Bo")
    assert (await preview(f"/r/{english.room}?lang=eo"))[0] == "Bo invites you to noughts and crosses"
    assert list(map(bypassing, await preview("/review?moves=a1&lang=eo"))) == ["", ""]
    layla = await lab.peer(made_up_server, "create", name="ليلى")
    assert (await preview(f"/r/{layla.room}"))[0] == "\u2068ليلى\u2069 invites you to noughts and crosses"
