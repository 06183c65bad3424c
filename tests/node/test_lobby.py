import asyncio
import sqlite3
from collections import Counter
from contextlib import closing

from tests.harness.peer import play
from tests.harness.processes import eventually


async def test_fifty_who_ask_at_once_make_25_games(lab, nodes):
    peers = [await lab.peer(nodes[index % 2]) for index in range(50)]
    await asyncio.gather(*(peer.do("quick_match") for peer in peers))
    states = [await peer.until(lambda state: state["status"] == "playing") for peer in peers]
    assert list(Counter(peer.room for peer in peers).values()) == [2] * 25
    assert all(state["time_control"] == {"initial": 60, "increment": 2} for state in states)
    assert {peer.mark for peer in peers if peer.frames[0]["seat"] == 0} == {"X", "O"}


async def test_a_seek_ends_with_its_socket_and_the_longest_wait_is_served_first(lab, store):
    server = await lab.server_on(store)
    gone = await lab.peer(server, "quick_match")
    gone.drop()
    await server.until_metrics(rooms=0)
    first = await lab.peer(server, "quick_match")
    second = await lab.resumed(server, gone)
    assert first.room != second.room
    assert [(await lab.peer(server, "quick_match")).room for _ in range(2)] == [first.room, second.room]
    alone = await lab.peer(server, "quick_match")
    assert (await alone.do("add_bot"))["clock"] is None
    assert (await lab.peer(server, "quick_match")).state["status"] == "waiting"


async def test_the_list_has_public_rooms_with_someone_online_and_free_seats_first(lab, store):
    server = await lab.server_on(store)
    waiting = await lab.peer(server, "create", public=True)
    playing, _ = await lab.pair(server, public=True)
    await lab.pair(server)
    await lab.peer(server, "quick_match")
    (await lab.peer(server, "create", public=True, bot="easy")).drop()
    await server.until_metrics(rooms=4)
    assert [state["room"] for state in (await waiting.do("list_rooms"))["rooms"]] == [waiting.room, playing.room]
    for _ in range(55):
        await lab.peer(server, "create", public=True)
    assert len((await waiting.do("list_rooms"))["rooms"]) == 50


async def test_rooms_of_a_killed_server_are_neither_listed_nor_matched(lab):
    server = await lab.server()
    await lab.peer(server, "create", public=True)
    await lab.peer(server, "quick_match")
    server.kill()
    peer = await lab.peer(await server.start(), "quick_match")
    assert (peer.state["status"], (await peer.do("list_rooms"))["rooms"]) == ("waiting", [])


async def test_expired_rooms_leave_nothing_behind_and_those_still_there_are_told(lab, store):
    redis = await lab.redis()
    server = await lab.server("--room-ttl", "4", *(("--redis", redis.url) if store == "redis" else ()))

    async def open_rooms():
        peers = [await lab.peer(server, "quick_match"), await lab.peer(server, "create", public=True)]
        for moves in ("b2", "a1 a2 b1 b2 c1"):
            peers += await lab.pair(server, public=True)
            await play(*peers[-2:], moves)
        return peers

    await open_rooms()
    server.kill()
    await server.start()
    idle = await server.metrics()
    for peer in await open_rooms():
        await peer.frame(type="left", reason="expired")
    await server.until_metrics(rooms=0, timers=0, tasks=idle["noughts_tasks"])

    async def empty():
        if store == "redis":
            return sorted(await redis.call("KEYS", "*")) == [
                b"noughts:nodes",
                b"noughts:room:{site:key}",
                b"noughts:time",
            ]
        with closing(sqlite3.connect(server.data / "rooms.db")) as db:
            return db.execute("SELECT code FROM rooms UNION SELECT code FROM shelves").fetchall() == [("site:key",)]

    await eventually(empty)
    assert len(await redis.call("PUBSUB", "CHANNELS", "noughts:node:*")) == (store == "redis")


async def test_seats_are_listed_as_they_are_now_and_only_for_their_tokens(lab, nodes):
    x, o = await lab.pair(*nodes)
    await o.do("rename", name=" Bob ")
    await x.do("resign")
    asked = [(o.room, o.token), (o.room, "t" * 22), ("222222", o.token), ("claim:", o.token)]
    reply = await (await lab.peer(nodes[0])).do("list_seats", seats=[{"room": r, "token": t} for r, t in asked])
    held, *gone = reply["seats"]
    assert (held["seat"], held["state"]["status"], held["state"]["players"]["O"]["name"]) == (1, "finished", "Bob")
    assert (gone, held["state"]["spectators"]) == ([None] * 3, 0)


async def test_no_strangers_leaves_only_rooms_that_need_their_code(lab):
    redis = await lab.redis()
    await lab.peer(await lab.server("--redis", redis.url), "create", public=True)
    server = await lab.server("--redis", redis.url, env={"NOUGHTS_NO_STRANGERS": "1"})
    peer = await lab.peer(server)
    assert [await peer.refusal("quick_match"), await peer.refusal("create", public=True)] == ["no_strangers"] * 2
    listing = await peer.ask("list_rooms")
    assert (listing["rooms"], listing["strangers"]) == ([], False)
    await play(*await lab.pair(server), "b2")
