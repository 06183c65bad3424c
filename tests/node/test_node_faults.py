"""Nodes that are killed, frozen or stopped, and records and disks that go bad."""

import asyncio
import resource
import sqlite3
from contextlib import closing

import pytest

from noughts_cli import Client
from tests.harness.peer import play
from tests.harness.processes import eventually

DRAW = ["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"]


async def test_every_game_goes_on_when_the_node_is_killed_under_load(lab, store):
    server = await lab.server_on(store, "--no-limits")
    under_way = asyncio.Event()

    async def follow(client):
        async for state in client.states():
            if len(state.moves) == 4:
                under_way.set()
            if state.result:
                return list(state.moves)
            if state.turn == client.mark:
                await client.move(DRAW[len(state.moves)])
        return client.ended

    pairs = [(Client(server.address), Client(server.address)) for _ in range(30)]
    for x, o in pairs:
        await o.join((await x.create()).room)
    clients = [client for pair in pairs for client in pair]
    games = asyncio.gather(*map(follow, clients))
    await under_way.wait()
    server.kill()
    assert not games.done()
    await server.start()
    assert await games == [DRAW] * 60
    await asyncio.gather(*(client.close() for client in clients))


async def test_a_dead_nodes_players_go_offline_and_their_time_is_charged_after_10_s(lab):
    redis = await lab.redis()
    doomed, survivor = [await lab.server("--redis", redis.url, "--grace", "3") for _ in range(2)]
    x, o = await lab.pair(doomed, survivor)
    await play(x, o, "b2 a1")
    timed = await lab.pair(doomed, clock={"initial": 5})
    await play(*timed, "b2 a1")
    watcher = await lab.peer(survivor, "watch", room=timed[0].room)
    doomed.kill()
    await o.until_online("X", False)
    assert (await o.until(lambda state: state["result"]))["result"]["reason"] == "abandoned"
    assert (await watcher.until(lambda state: state["result"]))["result"]["reason"] == "timeout"
    first, flag = watcher.frames[0], next(frame for frame in watcher.frames if frame["state"]["result"])
    assert 9000 < flag["now"] - first["now"] - first["state"]["clock"]["X"] < 12_500


async def test_a_node_that_was_taken_for_dead_puts_its_players_back_online(lab):
    redis = await lab.redis()
    sleeper, other = [await lab.server("--redis", redis.url) for _ in range(2)]
    x, o = await lab.pair(sleeper, other)
    await play(x, o, "b2")
    sleeper.freeze()
    await o.until_online("X", False)
    await o.do("move", cell="a1")
    sleeper.thaw()
    await o.until_online("X", True)
    await x.until(lambda state: state == o.state)


async def test_time_with_no_server_costs_nobody_their_clock(lab, store):
    server = await lab.server_on(store)
    x, o = await lab.pair(server, clock={"initial": 20})
    await play(x, o, "b2 a1")
    before = await x.ask("offer_draw")
    server.kill()
    await asyncio.sleep(6)  # The fault itself, not a wait for anything.
    back = await lab.resumed(await server.start(), x)
    assert back.frames[0]["now"] - before["now"] < 2500
    assert back.state["moves"] == ["b2", "a1"]
    assert before["state"]["clock"]["X"] - back.state["clock"]["X"] < 2500


async def test_a_rolling_restart_shows_nobody_offline_and_waits_for_no_stalled_reader(lab):
    redis = await lab.redis()
    old, new = [await lab.server("--redis", redis.url) for _ in range(2)]
    x, o = await lab.pair(old, new)
    stalled = await lab.peer(old, "watch", room=x.room)
    stalled.socket.transport.pause_reading()
    await play(x, o, "b2 a1")
    stopping = asyncio.create_task(old.stop())
    assert await x.closed() == 1012
    await play(await lab.resumed(new, x), o, "c3")
    assert await stopping == 0
    assert all(frame["state"]["players"]["X"]["online"] for frame in o.frames)


async def test_a_disk_that_takes_no_more_refuses_moves_and_loses_none(lab):
    server = await lab.server("--no-limits")
    x, o = await lab.pair(server)
    await play(x, o, "b2")
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, unlimited[1]))
    assert await o.refusal("move", cell="a1") == "unavailable"
    await server.until_health(503)
    await eventually(lambda: "store_down" in server.output)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    await server.until_health(200)
    assert (await play(x, o, "c3"))["moves"] == ["b2", "c3"]


@pytest.mark.parametrize("data", [b"\xff rubbish", b'{"format":2,"rooms":[]}'])
async def test_an_unreadable_record_fails_its_room_alone_and_is_left_untouched(lab, store, data):
    redis = await lab.redis()
    server = await lab.server(*(("--redis", redis.url) if store == "redis" else ()))
    (x, o), (broken, _) = await lab.pair(server), await lab.pair(server, public=True)
    with closing(sqlite3.connect(server.data / "rooms.db" if store == "sqlite" else ":memory:")) as db:
        if store == "redis":
            await redis.call("SET", f"noughts:room:{{{broken.room}}}", b"0" * 16 + data)
        else:
            db.execute("UPDATE rooms SET stamp = 'other', data = ? WHERE code = ?", (data, broken.room))
            db.commit()
        assert await broken.refusal("move", cell="b2") == "unreadable_room"
        assert await (await lab.peer(server)).refusal("watch", room=broken.room) == "unreadable_room"
        assert (await x.do("list_rooms"))["rooms"] == []
        await play(x, o, "b2")
        if store == "redis":
            assert await redis.call("GET", f"noughts:room:{{{broken.room}}}") == b"0" * 16 + data
        else:
            assert db.execute("SELECT data FROM rooms WHERE code = ?", (broken.room,)).fetchone() == (data,)
