"""The AsyncAPI document that a node serves, against the official parser and against real frames."""

import json

import pytest
from jsonschema import Draft7Validator

from tests.harness.admin import PUBLIC, Admin
from tests.harness.peer import Peer, play
from tests.harness.processes import http, node
from tests.harness.tournaments import gather, start

PARSE = """
import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";
const { document, diagnostics } = await new Parser().parse(readFileSync(process.argv[1], "utf8"));
const faults = diagnostics.filter(({ severity }) => severity < 2).map(({ message, path }) => [message, path]);
console.log(JSON.stringify({ faults, operations: document?.operations().length }));
"""


@pytest.fixture
async def document(server):
    status, headers, body = await http(server.port, "/asyncapi.json")
    assert (status, headers["content-type"]) == (200, "application/json")
    return json.loads(body)


def faults(document, message, frame):
    validator = Draft7Validator({**document["components"]["messages"][message]["payload"], **document})
    return [error.message for error in validator.iter_errors(frame)]


@pytest.mark.slow
async def test_the_official_parser_finds_no_error_and_no_warning(document, server, tmp_path):
    (file := tmp_path / "asyncapi.json").write_text(json.dumps(document))
    parsed = json.loads(await node("--input-type=module", "-e", PARSE, file))
    assert parsed == {"faults": [], "operations": len(document["operations"])}
    assert document["servers"]["this"]["host"] == server.address


async def use_everything(lab, server):
    x, o = await lab.pair(server, public=True, clock={"initial": 60})
    for peer, kind in [(x, "offer_draw"), (o, "decline_draw"), (x, "rename"), (x, "ping"), (x, "list_rooms")]:
        await peer.do(kind)
    await play(x, o, "a1 a2 b1 b2 c1")
    for peer, kind in [(x, "rematch"), (o, "decline_rematch"), (o, "rematch"), (x, "rematch"), (x, "offer_draw")]:
        await peer.do(kind)
    await o.do("accept_draw")
    await x.refusal("resign")
    await x.do("report_player", room=x.room, seat=1)
    await x.do("list_seats", seats=[{"room": x.room, "token": token} for token in (x.token, "wrong")])
    await x.do("review", **(await x.do("list_games"))["games"][0] | {"game": None})
    await x.do("analyze", moves=["a3", "c1"])
    for topic, answer in (("fork", "a1"), ("hold", "a1"), ("lines", "a1 b1 c1")):
        await x.ask("answer", task=(await x.do("practice", topic=topic))["task"]["id"], answer=answer)
    await lab.peer(server, "watch", room=x.room)
    await (await lab.resumed(server, o)).do("leave")
    await o.frame(type="left")
    await (await lab.peer(server, "quick_match")).do("leave")
    alone = await lab.peer(server, "create", start={"moves": ["b2"]})
    await alone.do("add_bot")
    await alone.do("create_link", code=alone.room, token=alone.token)
    await alone.do("qr_code", text="http://host/r/222222#key=secret")
    x, o = await lab.pair(server, patient=True, sharp=True)
    await x.do("react", reaction="hello")
    await x.refusal("claim")
    await x.do("resign")
    await x.do("rematch", terms={"clock": {"initial": 15}, "sharp": True})

    host, players = await gather(lab, [server], ["Ann", "Bo", "Cy"], boards=True)
    await lab.peer(server, "watch_tournament", tournament=host.tournament["code"])
    await start(host, players, 1)
    await host.frame(type="boards")
    await players[0].do("resign")
    await host.do("end_round", round=1)
    await host.until_tournament(status="between")
    await players[1].do("leave_tournament")
    await host.do("remove_player", player=3)
    await players[2].frame(type="left_tournament")
    await host.do("set_entry", open=False)
    await host.do("finish_tournament")
    await host.do("tournament_report")
    await host.do("rename_player", player=1)
    await host.refusal("restore_player", player=1, newcomer=1)
    await host.refusal("pair_latecomers", round=1)
    await host.do("new_host_key")
    await host.do("delete_tournament")

    admin, (host, _) = await Admin.on(lab, server), await gather(lab, [server], [])
    [block] = (await admin.do("block", code=(await lab.peer(server, "create", public=True)).room))["blocks"]
    for command in ("status", "rooms", "reports", "blocks"):
        await admin.do(command)
    await admin.do("unblock", block=block["id"])
    match = await admin.do("arrange", players=[{"name": "Bo", "id": "1"}, {"name": "Cy"}])
    await (await lab.peer(server, "resume", room=match["room"], token=match["players"][0]["token"])).do("resign")
    await admin.do("results")
    await admin.erase("Bo")
    for command in ("host", "close"):
        await admin.do(command, code=host.tournament["code"])


async def test_every_kind_of_real_frame_fits_it(document, lab, monkeypatch):
    exchanges, ask = [], Peer.ask

    async def noting(peer, kind, **fields):
        reply = await ask(peer, kind, **fields)
        exchanges.append((peer, {"type": kind, **fields}, reply))
        return reply

    def allowed(operation):
        return [each["$ref"].rpartition("/")[2] for each in operation["messages"]]

    monkeypatch.setattr(Peer, "ask", noting)
    await use_everything(lab, await lab.server(*PUBLIC))
    seen = set()
    for peer, request, reply in exchanges:
        assert f"reply.{reply['type']}" in allowed(document["operations"][request["type"]]["reply"])
        for message, frame in [
            (f"request.{request['type']}", request),
            *((f"reply.{f['type']}", f) for f in peer.frames),
        ]:
            if (message, str(frame)) not in seen:
                seen.add((message, str(frame)))
                assert faults(document, message, frame) == [], frame
                assert frame is request or "id" in frame or message in allowed(document["operations"]["push"])
    assert {message for message, _ in seen} == set(document["components"]["messages"])


async def test_a_wrong_frame_does_not_fit_it(document):
    assert faults(document, "request.move", {"type": "move"}) == ["'cell' is a required property"]
    assert faults(document, "reply.state", {"type": "state", "now": 1, "state": {"room": 7}})
