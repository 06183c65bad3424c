"""Arranged matches and their results."""

import asyncio
import gzip
import json

from tests.chaos.disorder import ADMIN_TOKEN
from tests.harness.admin import PUBLIC, TOKEN, Admin
from tests.harness.peer import play
from tests.harness.virtual import on_virtual_nodes

PLAYERS = [{"name": "Ann", "id": "member-1"}, {"name": "Quentin", "id": "member-2"}]


async def seated(lab, nodes, match):
    players = zip(nodes, match["players"], strict=True)
    return [await lab.peer(node, "resume", room=match["room"], token=each["token"]) for node, each in players]


async def test_each_game_leaves_one_result_that_outlasts_the_room_and_that_erase_can_edit(lab, site):
    admin, follower = [await Admin.on(lab, node) for node in site]
    start = cursor = (await admin.do("results", after=0))["cursor"]
    match = await admin.do("arrange", players=PLAYERS, reference=f"week {cursor}")
    assert match["players"][1]["link"] == f"{site[0].site}/r/{match['room']}#key={match['players'][1]['token']}"
    x, o = await seated(lab, site, match)
    assert (x.mark, o.state["patient"], await o.refusal("rename", name="Q")) == ("X", True, "not_here")
    waiting = asyncio.create_task(follower.do("results", after=cursor, wait=25))
    await play(x, o, "a1 a2 b1 b2 c1")
    [first] = (await asyncio.wait_for(waiting, 10))["results"]
    assert (first["players"], first["result"]["winner"]) == ({"X": PLAYERS[0], "O": PLAYERS[1]}, "X")
    for kind in ("rematch", "leave"):
        for each in (x, o):
            await each.do(kind)
    assert await x.refusal("watch", room=match["room"]) == "unknown_room"
    assert ("result", match["room"]) in await admin.erase("quentin")
    [second] = (await admin.do("results", after=first["cursor"]))["results"]
    assert (second["game"], second["players"]["X"], second["result"]["winner"]) == (
        2,
        {"id": "member-2", "name": "Anonymous"},
        "X",
    )
    assert "Quentin" not in json.dumps(await admin.do("results", after=start))
    assert not any(secret in json.dumps(x.frames + o.frames) for secret in ("member-", "week"))


async def test_erase_drops_an_id_that_is_the_name(lab, site):
    admin = await Admin.on(lab, site[0])
    start = (await admin.do("results", after=0))["cursor"]
    players = [{"name": "Z.", "id": "Zebedee"}, {"name": "Bo", "id": "7"}]
    x, _ = await seated(lab, site, await admin.do("arrange", players=players, reference=f"ids {start}"))
    await x.do("resign")
    await admin.erase("zebedee")
    again = await admin.do("arrange", players=players, reference=f"ids {start}")
    [result] = (await admin.do("results", after=start))["results"]
    assert [[it["id"] for it in each] for each in (again["players"], result["players"].values())] == [[None, "7"]] * 2


@on_virtual_nodes(grace=5)
async def test_no_time_runs_until_both_have_come_and_then_it_runs_with_nobody_there(lab, one, two):
    admin, asked = await lab.peer(one), {"admin_token": ADMIN_TOKEN, "players": PLAYERS, "clock": {"initial": 30}}
    match, repeat = [await peer.do("admin_arrange", **asked, reference="1") for peer in (admin, await lab.peer(two))]
    assert (repeat["room"], [it["token"] for it in repeat["players"]]) == (
        match["room"],
        [it["token"] for it in match["players"]],
    )
    x = await lab.peer(one, "resume", room=match["room"], token=match["players"][0]["token"])
    await x.do("move", cell="b2")
    await asyncio.sleep(100)
    assert (x.state["awaited"], x.state["deadlines"], x.state["result"]) == (["O"], [], None)
    o = await lab.peer(two, "resume", room=match["room"], token=match["players"][1]["token"])
    await play(x, o, "a1")
    x.drop()
    o.drop()
    asked = {"admin_token": ADMIN_TOKEN, "wait": 25}
    assert (await admin.do("admin_results", **asked))["results"] == []
    [result] = (await admin.do("admin_results", **asked))["results"]
    assert (result["result"]["winner"], result["result"]["reason"]) == ("O", "timeout")


async def test_leaving_before_any_move_resigns_and_an_ordinary_room_leaves_no_result(lab):
    server = await lab.server(*PUBLIC)
    admin, (x, _) = await Admin.on(lab, server), await lab.pair(server)
    await x.do("resign")
    _, o = await seated(lab, [server] * 2, await admin.do("arrange", players=PLAYERS))
    await o.do("leave")
    assert [each["result"]["reason"] for each in (await admin.do("results"))["results"]] == ["resignation"]


async def test_after_a_restore_each_result_comes_once_though_its_room_was_backed_up_before_it(lab, store):
    server, file = await lab.server(*PUBLIC), lab.place()
    admin = await Admin.on(lab, server)
    x, o = await seated(lab, [server] * 2, match := await admin.do("arrange", players=PLAYERS))

    async def lines():
        assert await (await lab.command("backup", file, "--data", server.data)).finish() == 0
        return gzip.decompress(file.read_bytes()).splitlines(keepends=True)

    await x.do("resign")
    for each in (x, o):
        await each.do("rematch")
    header, room, _ = await lines()
    await x.do("resign")
    file.write_bytes(gzip.compress(b"".join([header, room, *(await lines())[2:]])))
    seen = (await admin.do("results"))["results"]
    target = ("--redis", (await lab.redis()).url) if store == "redis" else ("--data", lab.place())
    assert await (await lab.command("restore", file, *target)).finish() == 0
    admin = await Admin.on(lab, new := await lab.server(*PUBLIC, *target))
    assert (await admin.do("results"))["results"] == seen[:1]
    await (await seated(lab, [new] * 2, match))[1].do("resign")
    assert [each["game"] for each in (await admin.do("results", after=seen[1]["cursor"]))["results"]] == [2]


async def test_the_commands_arrange_and_follow(lab):
    server, env = await lab.server(*PUBLIC), {"NOUGHTS_ADMIN_TOKEN": TOKEN}
    follower = await lab.command("admin", "results", "--follow", "--server", server.address, env=env)
    options = "--id", "a", "--id", "b", "--clock", "60+2", "--start", "b2", "--json", "--server", server.address
    command = await lab.command("admin", "arrange", "Ann", "Bo", *options, env=env)
    assert await command.finish() == 0, command.errors
    x, _ = await seated(lab, [server] * 2, json.loads(command.output))
    assert (x.state["time_control"], x.state["patient"]) == ({"initial": 60, "increment": 2}, False)
    await x.do("resign")
    result = json.loads("{" + await follower.expect("{"))
    assert (result["given"], result["players"]["O"], result["ended"][-6:]) == (1, {"id": "b", "name": "Bo"}, "+00:00")
