"""Redis killed, frozen, full and cut off; and the ways to reach it."""

import asyncio

import pytest

from noughts.store.redis_address import RedisAddress
from tests.harness.peer import play
from tests.harness.processes import eventually


@pytest.mark.parametrize("fault", ["killed", "frozen", "full"])
async def test_during_an_outage_requests_are_unavailable_and_afterwards_play_goes_on(lab, fault):
    redis = await lab.redis("--appendfsync", "always")
    nodes = [await lab.server("--redis", redis.url) for _ in range(2)]
    x, o = await lab.pair(*nodes)
    leaver, stayer = await lab.pair(*nodes)
    await play(x, o, "b2")
    await play(leaver, stayer, "b2")
    if fault == "full":
        await redis.call("CONFIG", "SET", "maxmemory", "1")
    else:
        redis.kill() if fault == "killed" else redis.freeze()
    assert await o.refusal("move", cell="a1", ply=1) == "unavailable"
    for node in nodes:
        await node.until_health(503)
    leaver.drop()
    seen = [len(x.frames), len(o.frames)]
    if fault == "frozen":
        redis.thaw()
    else:
        await (redis.start() if fault == "killed" else redis.call("CONFIG", "SET", "maxmemory", "0"))
    for peer, since in zip((x, o), seen, strict=True):
        await peer.frame(since, type="state")
    await stayer.until_online("X", False)
    assert (await o.ask("move", cell="a1", ply=1)).get("code") in (None, "stale")
    assert (await x.do("move", cell="c3"))["moves"] == ["b2", "a1", "c3"]


async def test_an_outage_longer_than_the_clock_and_the_grace_costs_nobody_the_game(lab):
    redis = await lab.redis()
    server = await lab.server("--redis", redis.url, "--grace", "6")
    x, o = await lab.pair(server, clock={"initial": 6})
    await play(x, o, "b2 a1")
    o.drop()
    before = await x.until_online("O", False)
    redis.freeze()
    await asyncio.sleep(7)  # The fault itself, not a wait for anything.
    since = len(x.frames)
    redis.thaw()
    after = (await x.frame(since, type="state"))["state"]
    assert after["result"] is None
    assert before["clock"]["X"] - after["clock"]["X"] < 2500


async def test_a_write_whose_reply_is_lost_counts_once_and_everyone_learns_of_it(lab):
    relay = await lab.relay((await lab.redis()).port)
    server = await lab.server("--redis", f"redis://127.0.0.1:{relay.port}")
    x, o = await lab.pair(server)
    relay.lose_replies_after = b'"b2"'
    assert await x.refusal("move", cell="b2", ply=0) == "unavailable"
    for peer in (x, o):
        await peer.until(lambda state: state["moves"] == ["b2"])
    assert await x.refusal("move", cell="b2", ply=0) == "stale"

    relay.lose_replies_after = b"Ghost"
    creator = await lab.peer(server)
    assert await creator.refusal("create", name="Ghost", public=True) == "unavailable"
    await server.until_metrics(rooms=1, store_up=1)
    assert (await creator.do("list_rooms"))["rooms"] == []


async def test_a_write_that_was_held_up_cannot_land_once_players_were_told_that_it_had_not(lab):
    redis = await lab.redis()
    server, relay = await lab.relayed_server(redis)
    x, o = await lab.pair(server)
    since = len(o.frames)
    relay.hold(b'"b2"')
    assert await x.refusal("move", cell="b2") == "unavailable"
    assert (await o.frame(since, type="state"))["state"]["moves"] == []
    # A refusal writes nothing, and waits its turn behind the node's own repair of the room.
    assert await o.refusal("accept_draw") == "no_draw_offer"
    relay.release()
    [late] = [pipe for pipe in relay.pipes if pipe.held]
    await eventually(lambda: late.ended)
    assert b'"b2"' not in await redis.record(x.room)
    assert (await play(x, o, "c3"))["moves"] == ["c3"]


async def test_a_node_whose_subscription_goes_silent_catches_up(lab):
    redis = await lab.redis()
    relay = await lab.relay(redis.port)
    direct, relayed = [await lab.server("--redis", f"redis://127.0.0.1:{each.port}") for each in (redis, relay)]
    x, o = await lab.pair(direct, relayed)
    [subscriber] = [pipe for pipe in relay.pipes if pipe.subscriber]
    subscriber.lose_replies = True
    await x.do("move", cell="b2")
    await o.until(lambda state: state["moves"] == ["b2"])


async def test_replies_do_not_cross_when_200_clients_vanish_while_redis_is_slow(lab):
    relay = await lab.relay((await lab.redis()).port)
    server = await lab.server("--redis", f"redis://127.0.0.1:{relay.port}", "--no-limits")
    peers = [await lab.peer(server) for _ in range(300)]
    relay.delay = 0.05
    for index, peer in enumerate(peers):
        await peer.socket.send(f'{{"type":"create","name":"{index}","bot":"easy"}}')
        await peer.socket.send('{"type":"move","cell":"b2"}')
        if index % 3:
            peer.drop()
    for index, peer in list(enumerate(peers))[::3]:
        await peer.until(lambda state: state["moves"])
        assert {(f["state"]["room"], f["state"]["players"]["X"]["name"]) for f in peer.frames} == {
            (peer.room, str(index))
        }
    await server.until_metrics(rooms=100)


async def test_when_redis_goes_back_in_time_everyone_is_told_what_it_now_holds(lab):
    redis = await lab.redis("--appendonly", "no")
    server = await lab.server("--redis", redis.url, "--allow-data-loss")
    assert "appendonly yes" in server.logged("store_unsafe")[0]["advice"]
    x, o = await lab.pair(server)
    await play(x, o, "b2")
    await redis.call("SAVE")
    await play(x, o, "a1 c3")
    redis.kill()
    await redis.start()
    for peer in (x, o):
        await peer.until(lambda state: state["moves"] == ["b2"])
    await redis.call("SCRIPT", "FLUSH")
    assert (await play(x, o, "a3"))["moves"] == ["b2", "a3"]
    await redis.call("FLUSHALL")
    assert await x.refusal("resign") == "not_in_room"
    await o.frame(type="left", reason="closed")


async def test_tls_and_a_password_which_is_never_shown(lab):
    redis, port, authority = await lab.tls_redis("--requirepass", "hunter/2")
    url = f"rediss://:hunter%2F2@127.0.0.1:{port}/3?ssl_ca_certs={authority}"
    server = await lab.server("--redis", url)
    await play(*await lab.pair(server), "b2 a1")
    for wrong in (url.replace("%2F2", "3"), url.partition("?")[0], url.replace("%2F", "/")):
        command = await lab.command("serve", "--port", "0", "--redis", wrong)
        assert await command.finish() == 1
        assert ("hunter" in command.errors, command.errors.count("\n")) == (False, 1)
    redis.kill()
    await eventually(lambda: "store_down" in server.output)
    assert "hunter" not in server.output


@pytest.mark.parametrize(
    "url", ["", "host:6379", "http://host", "redis://h:x", "redis+sentinel://h:1", "redis://h?a=b"]
)
def test_a_url_that_is_not_understood_gets_the_forms(url):
    with pytest.raises(ValueError, match="must look like"):
        RedisAddress(url)
