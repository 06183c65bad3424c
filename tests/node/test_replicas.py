"""Nobody is told of a change until the replicas have it."""

import asyncio

import pytest

from noughts.store.base import StoreSlow
from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.replication import Replicated
from tests.harness.stores import use_once


async def two_nodes_on(lab, url, *options):
    return await asyncio.gather(*(lab.server("--redis", url, *options) for _ in range(2)))


def moves_told(*peers):
    frames = [frame for peer in peers for frame in peer.frames]
    states = [state for frame in frames for state in frame.get("rooms", [frame.get("state")]) if state]
    return {cell for state in states for cell in state["moves"]}


async def test_no_reply_push_read_or_listing_tells_of_a_move_that_only_the_master_has(lab):
    pair = await Replicated.start(lab)
    nodes = await two_nodes_on(lab, pair.master.url)
    x, o = await lab.pair(*nodes, public=True)
    watchers, visitors = [[await lab.peer(node) for node in nodes] for _ in range(2)]
    pair.replica.freeze()
    move = asyncio.create_task(x.refusal("move", cell="b2"))

    async def on_the_master():
        return b'"b2"' in await pair.master.record(x.room) or move.done()

    await eventually(on_the_master)
    *_, reply = await asyncio.gather(
        *(peer.ask("watch", room=x.room) for peer in watchers),
        *(peer.ask("list_rooms") for peer in visitors),
        o.refusal("move", cell="b2"),
    )
    assert (await move, reply in ("unavailable", "not_your_turn")) == ("unavailable", True)
    for node in nodes:
        await node.until_health(503)
    assert moves_told(x, o, *watchers, *visitors) == set()
    pair.replica.thaw()
    state = await o.insist("offer_draw")
    assert (state["moves"] == ["b2"]) == (b'"b2"' in await pair.replica.record(x.room))
    await x.until(lambda seen: seen["draw_offer"] and seen["moves"] == state["moves"])


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["killed", "frozen"])
async def test_a_lost_replica_stops_the_clocks_until_it_is_given_up_unless_it_was_asked_for(lab, fault):
    sentinel = await lab.sentinel()
    pair, nodes = sentinel.pair, await two_nodes_on(lab, sentinel.store_url())
    strict = await lab.server("--redis", sentinel.store_url(), "--replicas", 1)
    x, o = await lab.pair(*nodes, clock={"initial": 60})
    before = await play(x, o, "b2 a1")
    pair.replica.kill() if fault == "killed" else pair.replica.freeze()
    for node in nodes:
        await node.until_health(503)
    assert await x.refusal("move", cell="c3") == "unavailable"
    assert before["clock"]["X"] - (await o.insist("offer_draw"))["clock"]["X"] < 2500
    for node in nodes:
        await node.until_health(200)
        [cause] = await node.outages()
        assert "replica" in cause
    assert await strict.health() == 503
    await pair.replica.start() if fault == "killed" else pair.replica.thaw()
    await pair.attach()
    await strict.until_health(200)
    pair.replica.freeze()
    await eventually(lambda: len(nodes[0].logged("store_down")) == 2)


@pytest.mark.slow
async def test_a_node_that_has_not_heard_of_a_failover_acknowledges_nothing_on_the_old_master(lab):
    sentinel = await lab.sentinel()
    relay = await lab.relay(sentinel.port)
    x, o = await lab.pair(*(nodes := await two_nodes_on(lab, sentinel.store_url(relay))))
    await play(x, o, "a1 a2")
    relay.cut_off = True
    await sentinel.fail_over()
    # Sentinel would demote the old master just as the nodes' wait for its replica ends.
    sentinel.freeze()
    assert await x.refusal("move", cell="c3") == "unavailable"
    await eventually(lambda: all("confirm this master" in node.output for node in nodes))
    sentinel.thaw()
    await sentinel.settle()
    relay.mend()
    await o.insist("offer_draw")
    await x.insist("decline_draw")
    assert (await play(x, o, "b1 b2 c1"))["result"]["winner"] == "X"
    assert "c3" not in moves_told(x, o)


async def test_an_outage_whose_cause_changes_logs_each_cause_once(lab):
    pair = await Replicated.start(lab)
    server = await lab.server("--redis", pair.master.url, "--replicas", "1")
    await lab.pair(server)
    pair.master.kill()
    pair.replica.kill()
    await eventually(lambda: server.logged("store_down"))
    await pair.master.start()
    await eventually(lambda: any("replicas" in event["cause"] for event in server.logged("store_still_down")))
    causes = [event["cause"] for event in server.logged("store_down", "store_still_down")]
    assert len(causes) == len(set(causes))


async def test_a_node_says_that_it_waits_for_its_replicas_and_then_why_it_gives_up(lab):
    serve = ["serve", "--port", "0", "--replicas", "1"]
    command = await lab.command(*serve, "--redis", (await lab.redis()).url)
    status = await command.finish()
    waiting, last = command.errors.splitlines()
    assert (status, "store_awaited" in waiting, "replica" in waiting, "replica" in last) == (1, True, True, True)
    status, line = await lab.failure(*serve)
    assert (status, "--redis" in line) == (2, True), line


async def test_a_node_that_starts_in_mid_failover_knows_that_the_old_master_had_a_replica(lab):
    pair = await Replicated.start(lab)
    await use_once(pair.master.url)
    await pair.replica.call("REPLICAOF", "NO", "ONE")
    with pytest.raises(StoreSlow, match="0 of its 1 replicas"):
        await use_once(pair.master.url)


@pytest.mark.parametrize("hidden", [(), ("--rename-command", "INFO", "")], ids=["as usual", "with INFO hidden"])
async def test_a_replica_that_comes_later_is_waited_for(lab, hidden):
    master = await lab.redis("--repl-diskless-sync-delay", "0", *hidden)
    x, _ = await lab.pair(await lab.server("--redis", master.url))
    replica = await lab.redis("--replicaof", "127.0.0.1", master.port, "--replica-priority", 0)
    await eventually(lambda: master.call("GET", "noughts:replicas"))
    replica.freeze()
    assert await x.refusal("move", cell="b2") == "unavailable"
