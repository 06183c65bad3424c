import asyncio
import re
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from random import Random

import pytest

from noughts.store import sqlite
from noughts.store.base import Stored, StoreDown, StoreSlow, Write
from tests.harness.stores import beat, commit, new_record

OPENS_AND_CLOSES = (
    "import sqlite3, sys; (db := sqlite3.connect(sys.argv[1])).execute('PRAGMA user_version'); db.close()"
)


@pytest.fixture
async def store(tmp_path):
    await (store := sqlite.SqliteStore(tmp_path, asyncio.create_task)).connect(None)
    yield store
    await store.close()


def hold_commits(store):
    """Each commit stops as it is about to be made. Gives the event of that, and the one that lets it go on."""
    loop, is_held, may_go_on = asyncio.get_running_loop(), asyncio.Event(), threading.Event()

    def trace(statement):
        if statement == "COMMIT":
            loop.call_soon_threadsafe(is_held.set)
            may_go_on.wait()

    store._database.file.db.set_trace_callback(trace)
    return is_held, may_go_on


async def test_a_read_neither_waits_for_a_commit_nor_sees_it_early(store):
    is_held, may_go_on = hold_commits(store)
    committing = asyncio.create_task(commit(store, new_record("A", index="open")))
    await is_held.wait()
    during = await store.read("A"), await store.listed("open", 9), await store.scan(0, 9)
    may_go_on.set()
    assert (during, await committing, await store.listed("open", 9)) == ((None, [], (0, {})), None, ["A"])


async def test_a_disk_that_hangs_is_an_outage_and_the_store_comes_back_with_it(store, monkeypatch):
    _, may_go_on = hold_commits(store)
    with monkeypatch.context() as patches:
        patches.setattr(sqlite, "_ANSWER_WITHIN", 0.05)
        faults = await asyncio.gather(commit(store, new_record("A")), beat(store, "one"), return_exceptions=True)
    may_go_on.set()
    assert ([type(each) for each in faults], store.fault) == ([StoreSlow] * 2, "the disk does not answer")
    await store.connect(None)
    assert await commit(store, new_record("B")) is None


async def test_another_program_can_back_the_store_up_and_change_it_between_two_commits(store, tmp_path):
    await commit(store, new_record("A"))
    await beat(store, "one")
    # If the store had lost its locks, another process would delete the log as it closed the file.
    subprocess.run([sys.executable, "-c", OPENS_AND_CLOSES, tmp_path / "rooms.db"], check=True)
    with closing(sqlite3.connect(tmp_path / "rooms.db", isolation_level=None)) as other:
        other.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
        other.execute("UPDATE rooms SET stamp = 'by hand'")
    assert (await commit(store, Write("A", "1" * 16, None))).current.stamp == "by hand"
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT code FROM rooms").fetchall() == [("A",)]


async def test_another_programs_write_does_not_fail_a_heartbeat(store, tmp_path):
    with closing(sqlite3.connect(tmp_path / "rooms.db", isolation_level=None, check_same_thread=False)) as other:
        # Just as the heartbeat comes to write, the other program does, unless the heartbeat has the lock already.
        def write_too(statement):
            if statement.startswith("INSERT OR REPLACE INTO service_time"):
                other.executescript("PRAGMA busy_timeout = 0; PRAGMA user_version = 1")

        store._database.file.db.set_trace_callback(write_too)
        assert (await beat(store, "one")).living == {"one"}


def records(count):
    codes = [f"R{number:05}" for number in range(count)]
    return [Write(code, None, Stored("1" * 16, code.encode() * 70, 60_000), "open") for code in codes]


async def reopened(folder, **options):
    await (store := sqlite.SqliteStore(folder, asyncio.create_task, **options)).connect(None)
    return store


async def test_any_one_damaged_page_costs_only_its_own_rooms(store, tmp_path):
    await beat(store, "one", is_new=True)
    await store.commit("one", writes := records(70))
    await store.close()
    whole, losses = (tmp_path / "rooms.db").read_bytes(), []
    for start in range(0, len(whole), 1024):
        (folder := tmp_path / str(start)).mkdir()
        (folder / "rooms.db").write_bytes(whole[:start] + bytes(1024) + whole[start + 1024 :])
        on_that_page = {each.code for each in writes if each.record.data in whole[start : start + 1024]}
        # Only a server renews the first page.
        for as_copy in (True, False) if start else (False,):
            store = await reopened(folder, as_copy=as_copy)
            await beat(store, "two", is_new=True)
            found = {each.code: await store.read(each.code) for each in writes}
            lost = {each.code for each in writes if found[each.code].data != each.record.data}
            assert lost <= on_that_page
            assert await commit(store, new_record("NEW", index="open")) is None
            assert await commit(store, Write("R00060", found["R00060"].stamp, None, old_index="open")) is None
            assert not lost or as_copy or "store_repaired" in await store.warnings()
            losses.append(len(lost))
            await store.close()
    assert (min(losses), max(losses)) == (0, 2)


async def test_a_file_that_holds_no_room_is_left_as_it_is(tmp_path):
    (path := tmp_path / "rooms.db").write_bytes(notes := b"\r my notes" * 1000)
    with pytest.raises(StoreDown, match="Restore a backup"):
        await (store := sqlite.SqliteStore(tmp_path, asyncio.create_task)).connect(None)
    await store.close()
    assert path.read_bytes() == notes


@pytest.mark.parametrize("name", ["rooms.db", "rooms.db-wal"])
async def test_a_file_that_has_gone_is_an_outage_until_it_is_back(store, tmp_path, name):
    (tmp_path / name).rename(tmp_path / "elsewhere")
    for call in (commit(store, new_record("A")), store.connect(None)):
        with pytest.raises(StoreDown, match="has been deleted"):
            await call
    (tmp_path / "elsewhere").rename(tmp_path / name)
    await store.connect(None)
    assert await commit(store, new_record("B")) is None


async def test_no_file_keeps_a_trace_of_what_is_replaced_or_deleted(store, tmp_path):
    rng, stamps = Random(1), dict.fromkeys(range(4000))

    def change(number, name):
        old, stamps[number] = stamps[number], str(rng.random())
        data = b"x" * rng.randrange(60, 100) + name + b"y" * rng.randrange(20, 300)
        return Write(str(number), old, Stored(stamps[number], data, 60_000))

    # Rows that grow and shrink are moved between pages.
    for first in range(0, len(stamps), 40):
        for _ in range(6):
            await store.commit("", [change(each, b"<%d>" % each) for each in rng.sample(range(first, first + 40), 40)])
    await store.commit(
        "",
        [change(each, b"") if each % 4 else Write(str(each), stamps[each], None) for each in stamps if each % 2 == 0],
    )
    await beat(store, "one")
    names = {int(name) for file in tmp_path.iterdir() for name in re.findall(rb"x<(\d+)>y", file.read_bytes())}
    assert names == set(range(1, len(stamps), 2))


async def test_only_the_owner_can_read_any_file_even_of_an_older_folder(store, tmp_path):
    await store.close()
    for file in tmp_path.iterdir():
        file.chmod(0o644)
    store = await reopened(tmp_path)
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
    await store.close()


async def test_a_record_goes_on_time_though_its_life_was_shortened_or_the_machine_slept(store, monkeypatch):
    await store.commit("", [new_record("SHORTENED"), new_record("ASLEEP")])
    await commit(store, Write("SHORTENED", "1" * 16, Stored("2" * 16, b"data", 10_000)))

    async def held_after(seconds):
        real = {name: getattr(time, name) for name in ("time_ns", "clock_gettime_ns")}
        with monkeypatch.context() as patches:
            for name, clock in real.items():
                patches.setattr(time, name, lambda *args, clock=clock: clock(*args) + seconds * 10**9)
            await beat(store, "one")
        return [code for (code,) in store._database.file.reading.execute("SELECT code FROM rooms")]

    assert (await held_after(20), await held_after(70)) == (["ASLEEP"], [])
