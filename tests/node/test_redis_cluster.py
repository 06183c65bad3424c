"""Nodes on a Redis Cluster, which follow the master of the one slot that holds the site."""

import asyncio
from contextlib import closing, suppress
from typing import get_args

import pytest

from noughts.store.base import Index, StoreSlow, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.redis_master import SLOT, Master, MasterWatch, Opinion, read_nodes
from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.stores import beat, commit, new_record, use_once


async def two_nodes_on(lab, url, *options):
    return await asyncio.gather(*(lab.server("--redis", url, *options) for _ in range(2)))


async def until_cause(nodes, words):
    """Waits until each node is down, and has logged a cause with these words."""
    for node in nodes:
        await eventually(lambda node=node: any(words in event["cause"] for event in outage(node)))


def outage(node):
    """What has been logged since the store was last back."""
    events = node.logged("store_down", "store_still_down", "store_back")
    backs = [at for at, event in enumerate(events) if event["event"] == "store_back"]
    return events[max(backs, default=-1) + 1 :]


async def play_on(x, o, moves):
    """As `play`, once both nodes can save again."""
    await o.insist("offer_draw")
    state = await x.insist("decline_draw")
    await o.until(lambda seen: seen["version"] >= state["version"])
    return await play(x, o, moves)


@pytest.fixture
async def connected(redis_cluster):
    """A store on the cluster, and the codes of its updates."""
    store, updates = RedisStore(RedisAddress(redis_cluster.store_url()), asyncio.create_task), asyncio.Queue()

    async def connect():
        await store.connect(lambda code, stored: updates.put_nowait(code))
        await beat(store, "one", is_new=True)

    await connect()
    yield store, updates, connect
    await store.close()


async def test_a_killed_master_loses_no_move_though_it_was_the_only_seed(lab, redis_cluster):
    cluster = redis_cluster
    nodes = await two_nodes_on(lab, cluster.store_url(cluster.master))
    x, o = await lab.pair(*nodes)
    await play(x, o, "a1 a2")
    await cluster.kill_master()
    state = await play_on(x, o, "b1 b2 c1")
    assert (state["moves"], state["result"]["winner"]) == (["a1", "a2", "b1", "b2", "c1"], "X")
    assert not any(word in node.output for node in nodes for word in ("hunter", "store_unsafe"))


@pytest.mark.slow
async def test_play_goes_on_without_a_replica_that_has_died_once_the_cluster_confirms_the_master(lab, redis_cluster):
    x, o = await lab.pair(*(nodes := await two_nodes_on(lab, redis_cluster.store_url(redis_cluster.other))))
    redis_cluster.replica.kill()
    await until_cause(nodes, "replicas")
    assert (await play_on(x, o, "b2"))["moves"] == ["b2"]


async def test_a_game_waits_out_a_moving_slot_and_a_failover_in_the_middle_of_it(lab, redis_cluster):
    cluster = redis_cluster
    nodes = await two_nodes_on(lab, cluster.store_url())
    x, o = await lab.pair(*nodes, public=True, clock={"initial": 600})
    visitor = await lab.peer(nodes[1])
    await play(x, o, "a1 a2")

    async def assert_all_waits():
        refusals = x.refusal("move", cell="c3"), visitor.refusal("watch", room=x.room), visitor.refusal("create")
        assert await asyncio.gather(*refusals) == ["unavailable"] * 3

    await cluster.begin_move()
    await cluster.move_keys(room := f"noughts:{{site}}:room:{{{x.room}}}".encode())
    await assert_all_waits()

    async def has_left_the_replica():
        return room not in await cluster.keys(cluster.replica)

    # The promoted replica lacks the room, and does not know that the slot is on the move.
    await eventually(has_left_the_replica)
    await until_cause(nodes, "moving")
    await cluster.depose_master()

    async def target_knows_no_owner():
        slots = await cluster.other.call("CLUSTER", "SLOTS")
        return not any(first <= SLOT <= last for first, last, *_ in slots)

    await eventually(target_knows_no_owner)
    with pytest.raises(StoreSlow, match="cluster fix"):
        await use_once(cluster.store_url(cluster.master))
    await assert_all_waits()
    assert room not in await cluster.keys(cluster.master)

    # It is the new master's replica that must now have every write.
    await cluster.begin_move()

    async def target_is_up():
        return b"cluster_state:ok" in await cluster.other.call("CLUSTER", "INFO")

    await eventually(target_is_up)
    # Paused, it takes no writes and still reports. A frozen one might be silent before the nodes first count it.
    await cluster.other_replica.call("CLIENT", "PAUSE", 60_000, "WRITE")
    try:
        await cluster.finish_move()
        await until_cause(nodes, "replicas")
        await assert_all_waits()
    finally:
        await cluster.other_replica.call("CLIENT", "UNPAUSE")
    state = await play_on(x, o, "b1")
    assert (state["moves"], await cluster.keys(cluster.master)) == (["a1", "a2", "b1"], set())
    assert [each["room"] for each in (await visitor.do("list_rooms"))["rooms"]] == [x.room]
    assert (await play(x, o, "b2 c1"))["result"]["winner"] == "X"
    assert not [frame for frame in x.frames + o.frames if frame["type"] == "left"]


@pytest.mark.parametrize("call", ["write", "beat", "scan", "ping"])
async def test_a_master_that_is_giving_the_slot_away_does_nothing_though_it_has_every_key(
    redis_cluster, connected, call
):
    (store, _, _), master = connected, redis_cluster.master
    for index in get_args(Index):
        assert await commit(store, new_record(index, index=index)) is None
    calls = {
        "write": lambda: commit(store, Write("open", "1" * 16, None, old_index="open")),
        "beat": lambda: beat(store, "one"),
        "scan": lambda: store.scan(0, 10),
        "ping": store.ping,
    }
    before = await redis_cluster.keys(master)
    # No server is importing, so the node has had no warning.
    await master.call("CLUSTER", "SETSLOT", SLOT, "MIGRATING", redis_cluster.other.id)
    try:
        with pytest.raises(StoreSlow, match="moving"):
            await calls[call]()
        # The probe expires by itself.
        assert await redis_cluster.keys(master) ^ before <= {b"noughts:{site}:probe"}
    finally:
        await master.call("CLUSTER", "SETSLOT", SLOT, "STABLE")


async def test_a_node_leaves_a_deposed_master_and_receives_none_of_its_updates(redis_cluster, connected):
    (store, updates, connect), old = connected, redis_cluster.master
    [channel] = await old.call("PUBSUB", "CHANNELS", "noughts:node:*")
    old.freeze()
    try:
        await redis_cluster.depose_master()
        await eventually(lambda: store.fault)
        assert "new master" in store.fault
        await connect()
    finally:
        old.thaw()
    # A cluster hands every server what any of them publishes.
    await redis_cluster.master.call("PUBLISH", channel, "LOST 0 ")
    await beat(store, "one", is_new=True)
    await commit(store, new_record("KEPT", notify=["one"]))
    assert await updates.get() == "KEPT"


def watching(ask):
    """A watch on a cluster of two, whose answers are changed by `ask`. The seed, on port 1, is the master."""
    members = {("127.0.0.1", 1): "aa", ("127.0.0.1", 2): "bb"}

    async def answer(connection):
        own_id = members[connection.host, connection.port]
        return Opinion(1, Master(("127.0.0.1", 1), "aa"), members, own_id)._replace(**ask(connection.port))

    return closing(
        MasterWatch(RedisAddress("redis+cluster://127.0.0.1:1"), answer, asyncio.create_task, lambda _: None)
    )


async def test_a_server_of_another_cluster_at_a_members_address_has_no_say():
    stranger = {"epoch": 9, "master": Master(("127.0.0.1", 2), "zz"), "own_id": "zz"}
    with watching(lambda port: stranger if port == 2 else {}) as watch:
        assert (await watch.master()).id == "aa"


async def test_a_move_is_not_over_the_instant_that_nobody_is_importing():
    clock, importing = asyncio.get_running_loop().time, [True]
    began = clock()
    with watching(lambda port: {"is_importing": port == 2 and bool(importing) and importing.pop()}) as watch:

        async def is_over():
            with suppress(StoreSlow):
                return await watch.master()

        await eventually(is_over)
    assert clock() - began >= 1


@pytest.mark.parametrize(
    ("address", "endpoint"),
    [
        ("10.0.0.1:6379@16379", ("10.0.0.1", 6379)),
        ("10.0.0.1:6379@16379,a.example.org", ("a.example.org", 6379)),
        ("10.0.0.1:6379@16379,,tls-port=0,shard-id=ab", ("10.0.0.1", 6379)),
        ("::1:7000@17000", ("::1", 7000)),
        (":7000@17000", ("asked", 7000)),
    ],
)
def test_the_master_is_found_in_each_form_of_address(address, endpoint):
    lines = [
        f"aa {address} myself,master - 0 0 7 connected 0-5 {SLOT} [3->-bb] [1{SLOT}-<-bb]",
        f"bb 10.0.0.2:6379@16379 master - 0 0 9 connected 6-{SLOT - 1} {SLOT + 1}-16383",
        "cc :0@0 slave,fail,noaddr aa 0 0 7 disconnected",
    ]
    opinion = read_nodes("\n".join(lines), "asked")
    assert opinion[:5] == (7, (endpoint, "aa"), {endpoint: "aa", ("10.0.0.2", 6379): "bb"}, "aa", False)
