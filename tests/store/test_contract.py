"""What a node relies on, held to every store."""

import asyncio

import pytest

from noughts.store import redis as redis_store
from noughts.store.base import LEASE_MS, MAX_TICK_MS, Check, Renewal, Stored, StoreDown, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.sqlite import SqliteStore
from tests.harness.processes import eventually
from tests.harness.stores import beat, commit
from tests.simulator.store import Cluster, Route, SimulatedStore

SHARED = ["redis", "redis_cluster", "simulated"]
shared_only = pytest.mark.parametrize("kind", SHARED, indirect=True)


@pytest.fixture(params=["sqlite", *SHARED])
def kind(request):
    """The cluster is fetched here, as a fixture that is already on the event loop cannot ask for another."""
    return request.param, request.getfixturevalue("redis_cluster") if request.param == "redis_cluster" else None


@pytest.fixture
async def opened(kind, lab):
    """Connects a node, by name, to this test's store. Gives its connection and the updates that it receives."""
    made, folder, spawn = [], lab.place(), asyncio.create_task
    kind, redis_cluster = kind
    redis = await lab.redis() if kind == "redis" else None
    cluster = Cluster(asyncio.get_running_loop(), replicas=1)
    kinds = {
        "sqlite": lambda: SqliteStore(folder, spawn),
        "redis": lambda: RedisStore(RedisAddress(redis.url), spawn),
        "redis_cluster": lambda: RedisStore(RedisAddress(redis_cluster.store_url()), spawn),
        "simulated": lambda: SimulatedStore(cluster, Route(0.001), spawn),
    }

    async def open_as(name):
        made.append(kinds[kind]())
        updates = asyncio.Queue()
        await made[-1].connect(lambda *received: updates.put_nowait(received))
        await beat(made[-1], name, is_new=True)
        return made[-1], updates

    yield open_as
    for each in made:
        await each.close()


@pytest.fixture
async def rooms(opened):
    return (await opened("one"))[0]


def stamp(number):
    return f"{number:016}"


def write(code, expected, number, ttl=60_000, **more):
    record = None if number is None else Stored(stamp(number), b"\x00\xff %d" % number, ttl)
    return Write(code, None if expected is None else stamp(expected), record, **more)


async def let_pass(store, ms):
    """Waits, with no beat, until the store's own wall clock has moved on."""
    await commit(store, write(code := f"TIMER{ms}", None, 1, ttl=ms))

    async def has_passed():
        return not await store.read(code)

    await eventually(has_passed)


async def test_a_write_replaces_only_the_record_that_it_expects(rooms):
    assert await rooms.read("A") is None
    assert (await commit(rooms, write("A", 1, 2))).current is None
    assert await commit(rooms, write("A", None, 1)) is None
    for wrong in (write("A", None, 2), write("A", 7, 2), write("A", 7, None)):
        assert (await commit(rooms, wrong)).current.stamp == stamp(1)
    assert await commit(rooms, write("A", 1, 2, ttl=100_000_000)) is None
    stored = await rooms.read("A")
    assert (stored.stamp, stored.data) == (stamp(2), b"\x00\xff 2")
    assert 60_000 < stored.ttl <= 100_000_000
    assert await commit(rooms, write("A", 2, None)) is None
    assert await rooms.read("A") is None


async def test_a_commit_takes_writes_checks_and_a_heartbeat_together_and_a_conflict_spoils_no_other(rooms):
    await rooms.commit("one", [write(code, None, 1) for code in "ABCDH"])
    changes = [write("A", 1, 2), write("B", 7, 2), Check("C", stamp(1)), Check("D", stamp(7))]
    changes += [Check("E", None), Check("F", stamp(1)), write("G", None, 1), write("H", 1, 3)]
    committed = await rooms.commit("one", changes, Renewal("one"))
    a, b, c, d, e, f, g, h = committed.outcomes
    assert (a, g, h, committed.beat.living) == (None, None, None, {"one"})
    assert (b.current.stamp, d.current.stamp, f.current, 0 < c.ttl <= 60_000, e.ttl) == (stamp(1), stamp(1), None, 1, 0)
    assert isinstance(rooms, SqliteStore) or abs(f.date - committed.beat.date) < 60_000
    held = await asyncio.gather(*map(rooms.read, "ABCDEFGH"))
    assert [each and int(each.stamp) for each in held] == [2, 1, 1, 1, None, None, 1, 3]


async def test_one_of_many_racing_writes_wins(rooms):
    await commit(rooms, write("A", None, 0))
    conflicts = await asyncio.gather(*(commit(rooms, write("A", 0, number)) for number in range(1, 600)))
    assert conflicts.count(None) == 1
    assert (await rooms.read("A")).stamp == stamp(conflicts.index(None) + 1)


async def test_indexes_follow_the_writes_and_keep_their_order(rooms):
    for code in "ABC":
        await commit(rooms, write(code, None, 1, index="open"))
    assert await rooms.listed("open", 2) == ["C", "B"]
    for code in "BA":
        await commit(rooms, write(code, 1, 2, index="seek", old_index="open"))
    await commit(rooms, write("B", 2, 3, index="seek", old_index="seek"))
    await commit(rooms, write("C", 1, None, old_index="open"))
    assert (await rooms.listed("open", 9), await rooms.listed("seek", 9)) == ([], ["B", "A"])
    await rooms.unlist("seek", "B")
    assert await rooms.listed("seek", 9) == ["A"]


async def test_only_one_of_those_who_arrive_together_becomes_the_seeker(rooms):
    conflicts = await asyncio.gather(*(commit(rooms, write(code, None, 1, index="seek")) for code in "ABC"))
    assert conflicts.count(None) == len(await rooms.listed("seek", 9)) == 1


async def test_an_expired_room_is_gone_with_its_index_entry_and_a_write_reupdates_one(rooms):
    await commit(rooms, write("KEPT", None, 1, ttl=1500, index="open"))
    await commit(rooms, write("KEPT", 1, 2, index="open", old_index="open"))
    await commit(rooms, write("GONE", None, 1, ttl=1500, index="open"))

    async def swept():
        await beat(rooms, "one")
        return await rooms.listed("open", 9) == ["KEPT"] and not await rooms.read("GONE")

    await eventually(swept)
    assert (await commit(rooms, write("GONE", 1, 2))).current is None
    assert await rooms.read("KEPT")


async def test_service_time_skips_a_gap_between_beats(rooms):
    first = await beat(rooms, "one")
    await let_pass(rooms, MAX_TICK_MS + 200)
    second = await beat(rooms, "one")
    assert (second.now - first.now, second.living, second.last_beats) == (MAX_TICK_MS, {"one"}, {"one": second.now})


async def test_a_node_can_vouch_for_a_gap_but_not_for_more_than_has_passed(rooms):
    first = await beat(rooms, "one")
    await let_pass(rooms, 700)
    second = await beat(rooms, "one", at_least=first.now + 650)
    third = await beat(rooms, None, at_least=second.now + 3_600_000)
    assert (second.now - first.now, third.now - second.now < 150_000) == (650, True)


async def test_the_last_beat_of_a_stopped_node_is_known_to_the_next_unless_it_retired(opened):
    first, _ = await opened("one")
    last = await beat(first, "one")
    await first.close()
    second, _ = await opened("two")
    await second.retire("two")
    first = await beat(second, "three", is_new=True)
    assert first.last_beats == {"one": last.now, "three": first.now}


@shared_only
async def test_a_node_whose_lease_has_expired_can_neither_beat_nor_write_under_that_name(opened):
    slow, _ = await opened("one")
    last = (await beat(slow, "one")).now
    other, _ = await opened("two")

    async def has_expired():
        return (await beat(other, "two")).now - last >= LEASE_MS

    await eventually(has_expired)
    assert (await beat(slow, "one")).last_beats["one"] == last
    assert (await commit(slow, write("A", None, 1)), await slow.read("A")) == ("fenced", None)
    await beat(slow, "one again", is_new=True)
    assert await commit(slow, write("A", None, 1), by="one again") is None


@shared_only
async def test_an_update_reaches_the_nodes_that_a_write_names_under_their_latest_names(opened):
    (writer, _), (receiver, updates) = await opened("one"), await opened("two")
    await beat(receiver, "three", is_new=True)
    await beat(writer, "one", is_new=True)
    await commit(writer, write("OLD", None, 1, notify=["two"]))
    await commit(writer, made := write("A", None, 1, notify=["three"]))
    code, stored = await updates.get()
    await commit(writer, write("A", 1, None, notify=["three"]))
    assert (code, stored.data, await updates.get()) == ("A", made.record.data, ("A", None))


async def test_a_scan_finds_every_record_in_pages(rooms):
    codes = {f"R{number}" for number in range(40)} | {"site:blocks"}
    await asyncio.gather(*(commit(rooms, write(code, None, 1, index="behind")) for code in codes))
    pages = [await rooms.scan(0, 10)]
    while pages[-1][0]:
        pages.append(await rooms.scan(pages[-1][0], 10))
    assert (len(pages) > 2, {code for _, page in pages for code in page}) == (True, codes)
    assert set(await rooms.listed("behind", 50)) == codes


async def test_a_broadcast_reaches_every_node(opened, request):
    stores = [(await opened(name))[0] for name in (["one"] if "sqlite" in request.node.name else ["one", "two"])]
    received = asyncio.Queue()
    for store in stores:
        store.on_broadcast = received.put_nowait
    assert await stores[0].broadcast(b"a b c") == len(stores)
    assert [await received.get() for _ in stores] == [b"a b c"] * len(stores)


async def test_a_closed_store_fails_at_once_and_has_its_rooms_when_it_is_back(rooms):
    await commit(rooms, write("A", None, 1))
    await rooms.close()
    for call in (lambda: commit(rooms, write("A", 1, 2)), rooms.ping, lambda: beat(rooms, "one")):
        with pytest.raises(StoreDown):
            await call()
    assert rooms.fault
    await rooms.connect(lambda code, stored: None)
    assert ((await rooms.read("A")).stamp, rooms.fault) == (stamp(1), None)


@pytest.mark.parametrize("kind", ["redis"], indirect=True)
@pytest.mark.parametrize("guard", [b"string.sub(held, 1, STAMP) == expected", b"is_fenced(ARGV[2])"])
async def test_the_contract_fails_without_each_guard_of_the_redis_script(opened, monkeypatch, guard):
    is_fencing, script = b"fenced" in guard, redis_store._COMMIT
    assert script.source.count(guard) == 1
    monkeypatch.setattr(script, "source", script.source.replace(guard, b"false" if is_fencing else b"true"))
    if is_fencing:
        checking = test_a_node_whose_lease_has_expired_can_neither_beat_nor_write_under_that_name(opened)
    else:
        checking = test_one_of_many_racing_writes_wins((await opened("one"))[0])
    with pytest.raises(AssertionError):
        await checking
