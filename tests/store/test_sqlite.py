import asyncio
import sqlite3
import threading
from contextlib import closing

from noughts.store.base import Stored, Write
from noughts.store.sqlite import SqliteStore


async def test_every_write_waits_for_the_last_pass_of_a_checkpoint(tmp_path):
    store, passes, may_finish = SqliteStore(tmp_path, asyncio.create_task), asyncio.Queue(), threading.Semaphore(1)
    loop, statements = asyncio.get_running_loop(), []
    await store.connect(None)
    store._copy_log = lambda restart=False: (loop.call_soon_threadsafe(passes.put_nowait, None), may_finish.acquire())
    store._db.set_trace_callback(statements.append)
    store._start_checkpoint()
    await passes.get()
    await passes.get()
    write = Write("one", "A", None, Stored("0" * 16, b"", 1000))
    writes = asyncio.gather(store.write(write), store.unlist("seek", "A"), store.beat("one"), store.retire("one"))
    for _ in range(5):
        await asyncio.sleep(0)
    during = list(statements)
    may_finish.release()
    await writes
    assert (during, statements.count("BEGIN IMMEDIATE")) == ([], 4)
    await store.close()


async def test_a_checkpoint_starts_the_log_again_so_that_no_commit_has_to(tmp_path):
    """Whichever write starts it waits for the disk, and gives the log's header a new salt."""
    store, log = SqliteStore(tmp_path, asyncio.create_task), tmp_path / "rooms.db-wal"
    await store.connect(None)
    await store.write(Write("one", "B", None, Stored("0" * 16, b"", 1000)))
    before = log.read_bytes()[:32]
    await store._run_checkpoint()
    after = log.read_bytes()[:32]
    await store.write(Write("one", "A", None, Stored("0" * 16, b"", 1000)))
    assert before != after == log.read_bytes()[:32]
    await store.close()


async def test_another_program_can_back_the_store_up_and_change_it_between_two_commits(tmp_path):
    store = SqliteStore(tmp_path, asyncio.create_task)
    await store.connect(None)
    await store.write(Write("one", "A", None, Stored("0" * 16, b"", 60_000)))
    with closing(sqlite3.connect(tmp_path / "rooms.db", isolation_level=None)) as other:
        other.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
        other.execute("UPDATE rooms SET stamp = 'by hand'")
    assert (await store.write(Write("one", "A", "0" * 16, None))).current.stamp == "by hand"
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT code FROM rooms").fetchall() == [("A",)]
    await store.close()


async def test_another_programs_write_does_not_fail_a_heartbeat(tmp_path):
    store = SqliteStore(tmp_path, asyncio.create_task)
    await store.connect(None)
    with closing(sqlite3.connect(tmp_path / "rooms.db", isolation_level=None, check_same_thread=False)) as other:
        # Just as the heartbeat comes to write, the other program does, unless the heartbeat has the lock already.
        def write_too(statement):
            if statement.startswith("INSERT OR REPLACE INTO service_time"):
                other.executescript("PRAGMA busy_timeout = 0; PRAGMA user_version = 1")

        store._db.set_trace_callback(write_too)
        assert (await store.beat("one")).living == {"one"}
    await store.close()
