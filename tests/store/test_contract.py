"""What a node relies on, held to both stores."""

import asyncio

import pytest

from noughts.store.base import MAX_TICK_MS, Stored, StoreDown, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.sqlite import SqliteStore
from tests.harness.processes import eventually


@pytest.fixture
async def rooms(store, lab):
    made = RedisStore(RedisAddress((await lab.redis()).url)) if store == "redis" else SqliteStore(lab.place())
    await made.connect("one", lambda code, stored: None)
    yield made
    await made.close()


def stamp(number):
    return f"{number:016}"


def write(code, over, number, ttl=60_000, **more):
    record = None if number is None else Stored(stamp(number), b"\x00\xff %d" % number, ttl)
    return Write(code, None if over is None else stamp(over), record, **more)


async def test_a_write_goes_in_only_over_the_record_that_it_names(rooms):
    assert await rooms.read("A") is None
    assert (await rooms.write(write("A", 1, 2))).current is None
    assert await rooms.write(write("A", None, 1)) is None
    for wrong in (write("A", None, 2), write("A", 7, 2), write("A", 7, None)):
        assert (await rooms.write(wrong)).current.stamp == stamp(1)
    assert await rooms.write(write("A", 1, 2)) is None
    stored = await rooms.read("A")
    assert (stored.stamp, stored.data) == (stamp(2), b"\x00\xff 2")
    assert 0 < stored.ttl <= 60_000
    assert await rooms.write(write("A", 2, None)) is None
    assert await rooms.read("A") is None


async def test_one_of_many_racing_writes_wins(rooms):
    await rooms.write(write("A", None, 0))
    conflicts = await asyncio.gather(*(rooms.write(write("A", 0, number)) for number in range(1, 600)))
    assert conflicts.count(None) == 1
    assert (await rooms.read("A")).stamp == stamp(conflicts.index(None) + 1)


async def test_shelves_follow_the_writes_and_keep_their_order(rooms):
    for code in "ABC":
        await rooms.write(write(code, None, 1, shelf="open"))
    assert await rooms.shelved("open", 2) == ["C", "B"]
    for code in "BA":
        await rooms.write(write(code, 1, 2, shelf="seek", old_shelf="open"))
    await rooms.write(write("B", 2, 3, shelf="seek", old_shelf="seek"))
    await rooms.write(write("C", 1, None, old_shelf="open"))
    assert (await rooms.shelved("open", 9), await rooms.shelved("seek", 9)) == ([], ["B", "A"])
    await rooms.unshelve("seek", "B")
    assert await rooms.shelved("seek", 9) == ["A"]


async def test_only_one_of_those_who_arrive_together_becomes_the_seeker(rooms):
    conflicts = await asyncio.gather(*(rooms.write(write(code, None, 1, shelf="seek")) for code in "ABC"))
    assert conflicts.count(None) == len(await rooms.shelved("seek", 9)) == 1


async def test_an_expired_room_is_gone_with_its_shelf_entry_and_a_write_renews_one(rooms):
    await rooms.write(write("KEPT", None, 1, ttl=1500, shelf="open"))
    await rooms.write(write("KEPT", 1, 2, shelf="open", old_shelf="open"))
    await rooms.write(write("GONE", None, 1, ttl=1500, shelf="open"))

    async def swept():
        await rooms.beat()
        return await rooms.shelved("open", 9) == ["KEPT"] and not await rooms.read("GONE")

    await eventually(swept)
    assert await rooms.write(write("GONE", 1, 2))
    assert await rooms.read("KEPT")


async def test_service_time_skips_a_gap_between_beats(rooms):
    first = await rooms.beat()
    await rooms.write(write("TIMER", None, 1, ttl=MAX_TICK_MS + 200))

    async def gap_has_passed():
        return not await rooms.read("TIMER")

    await eventually(gap_has_passed)
    second = await rooms.beat()
    assert (second.now - first.now, second.nodes) == (MAX_TICK_MS, {"one"})


async def test_a_closed_store_fails_at_once_and_has_its_rooms_when_it_is_back(rooms):
    await rooms.write(write("A", None, 1))
    await rooms.close()
    with pytest.raises(StoreDown):
        await rooms.write(write("A", 1, 2))
    await rooms.connect("one", lambda code, stored: None)
    assert (await rooms.read("A")).stamp == stamp(1)
