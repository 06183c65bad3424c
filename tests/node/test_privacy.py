"""What the privacy page says is gone, is gone: on time, whoever watches, and whatever dies in between."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.chaos.disorder import ADMIN_TOKEN
from tests.harness.admin import TOKEN, Admin, new_address
from tests.harness.processes import http
from tests.harness.tournaments import gather, play_both, start
from tests.harness.virtual import on_virtual_nodes

X_WINS = "c3 a3 b2 b3 a1"


async def test_only_a_player_renews_a_room_or_a_tournament(lab, store):
    redis = await lab.redis()
    server = await lab.server(*(("--redis", redis.url) if store == "redis" else ()))
    host, [ann, bo] = await gather(lab, [server], ["Ann", "Bo"])
    await start(host, [ann, bo], 1)
    await play_both(ann, bo, X_WINS, X_WINS)
    await host.do("finish_tournament")
    codes = host.tournament["code"], ann.room

    async def expiries():
        if store == "redis":
            return [await redis.call("PEXPIRETIME", f"noughts:room:{{{code}}}") for code in codes]
        with closing(sqlite3.connect(server.data / "rooms.db")) as db:
            return [db.execute("SELECT expires_at FROM rooms WHERE code = ?", [code]).fetchone()[0] for code in codes]

    before = await expiries()
    for peer in (host, ann, bo):
        peer.drop()
    for _ in range(20):
        await server.until_metrics(rooms=0, tournaments=0)
        watcher = await lab.peer(server, "watch_tournament", tournament=codes[0])
        await watcher.do("watch", room=codes[1])
        watcher.drop()
    assert await expiries() == pytest.approx(before, abs=20, rel=0)
    again = await lab.peer(server, "enter_tournament", tournament=codes[0], token=ann.entry_token)
    await again.do("resume", room=codes[1], token=ann.entry_token)
    assert all(new > old + 40 for old, new in zip(before, await expiries(), strict=True))


@pytest.mark.parametrize("request_", ["admin_erase", "delete_tournament", "remove_player"])
def test_a_name_goes_from_every_room_though_the_node_dies_and_nobody_comes_back(request_):
    @on_virtual_nodes()
    async def check(lab, one, two):
        host, players = await gather(lab, [one], ["Zebedee", "Bo"])
        await start(host, players, 1)
        await play_both(*players, X_WINS, X_WINS)
        await host.until_tournament(status="between")
        one.store.on_write = lambda *write: one.kill()
        await host.send(request_, admin_token=ADMIN_TOKEN, name="zebedee", code=host.tournament["code"], player=1)
        await asyncio.sleep(1)
        one.store.on_write = lambda *write: None

        def holders():
            return [
                code for code, (held, _) in two.store.master.data.records.items() if held and b"Zebedee" in held.data
            ]

        assert players[0].room in holders()
        await asyncio.sleep(30)
        assert holders() == []

    check()


async def test_an_erasure_leaves_no_two_alike_and_a_removed_token_opens_no_room(lab, site):
    host, players = await gather(lab, site, ["Yolanda", "Yolanda"])
    await start(host, players, 1)
    await play_both(*players, X_WINS, X_WINS)
    await host.until_tournament(status="between")
    await (await Admin.on(lab, site[0])).erase("yolanda", code=host.tournament["code"])
    names = {each["name"] for each in (await host.do("set_entry", open=True))["tournament"]["players"]}
    assert names == {"Anonymous", "Anonymous (2)"}
    await host.do("remove_player", player=1)
    visitor, room = await lab.peer(site[0]), players[0].room
    assert await visitor.refusal("resume", room=room, token=players[0].entry_token) == "bad_token"
    await visitor.do("enter_tournament", tournament=host.tournament["code"], name="Yo")
    await host.do("restore_player", player=1, newcomer=3)
    assert (await visitor.do("resume", room=room, token=visitor.entry_token))["game"] == 2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ([], 200),
        (["X-Forwarded-For: 10.0.0.1"], 404),
        (["Forwarded: for=8.8.8.8"], 404),
        (["X-Forwarded-For: 8.8.8.8", "Authorization: Bearer a guess"], 404),
        (["X-Forwarded-For: 8.8.8.8", f"Authorization: Bearer {TOKEN}"], 200),
    ],
)
async def test_the_metrics_are_for_direct_requests_from_nearby_or_for_the_admin(site, headers, status):
    assert (await http(site[0].port, "/metrics", headers=headers))[0] == status


async def test_a_proxy_that_nobody_has_named_cannot_be_blocked(lab):
    server = await lab.server("--admin-token", TOKEN)
    pest = await lab.peer(server, "create", public=True, address=new_address())
    await server.stop()
    reply = await (await lab.peer(await server.start())).ask("admin_block", admin_token=TOKEN, code=pest.room)
    assert (reply["code"], "--trusted-proxy" in reply["message"]) == ("not_here", True)
