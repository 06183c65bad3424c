import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from noughts.store import sqlite
from noughts.store.base import StoreSlow, Write
from tests.harness.stores import beat, commit, new_record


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

    store._database._db.set_trace_callback(trace)
    return is_held, may_go_on


async def test_a_read_neither_waits_for_a_commit_nor_sees_it_early(store):
    is_held, may_go_on = hold_commits(store)
    committing = asyncio.create_task(commit(store, new_record("A", index="open")))
    await is_held.wait()
    during = await store.read("A"), await store.listed("open", 9), await store.scan(0, 9)
    may_go_on.set()
    assert (during, await committing, await store.listed("open", 9)) == ((None, [], (0, [])), None, ["A"])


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

        store._database._db.set_trace_callback(write_too)
        assert (await beat(store, "one")).living == {"one"}
