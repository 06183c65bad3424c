"""A node with nobody on it."""

import asyncio
import sqlite3
import time
from contextlib import closing

from tests.harness.processes import eventually


async def until_unchanged(read, seconds):
    seen, since = None, 0

    async def long_enough():
        nonlocal seen, since
        if (value := await read()) != seen:
            seen, since = value, time.monotonic()
        return time.monotonic() - since > seconds

    await eventually(long_enough)
    return seen


async def service_time_less_wall_time(lab, server):
    peer = await lab.peer(server, "create")
    difference = peer.frames[0]["now"] / 1000 - time.monotonic()
    await peer.do("leave")
    return difference


async def idle(lab, server, writes):
    """Waits out one long gap between writes, and half of the next."""
    before = await service_time_less_wall_time(lab, server)
    count = await until_unchanged(writes, 4)

    async def wrote():
        return await writes() != count

    await eventually(wrote)
    await until_unchanged(writes, 3)
    assert await server.health() == 200
    assert abs(await service_time_less_wall_time(lab, server) - before) < 2.5


async def test_an_idle_node_seldom_writes_and_yet_keeps_time_counts_as_alive_and_sees_an_outage(lab):
    # One test, so that the three set-ups share the wait.
    alone, shared = await lab.redis(), await lab.redis()
    embedded, lone, idler, busy = await asyncio.gather(
        lab.server(), *(lab.server("--redis", redis.url) for redis in (alone, shared, shared))
    )
    await lab.peer(busy, "create")

    async def redis_writes():
        return (await alone.call("INFO", "persistence"))["rdb_changes_since_last_save"]

    async def sqlite_writes():
        return db.execute("PRAGMA data_version").fetchone()

    with closing(sqlite3.connect(embedded.data / "rooms.db")) as db:
        async with asyncio.TaskGroup() as both:
            both.create_task(idle(lab, embedded, sqlite_writes))
            both.create_task(idle(lab, lone, redis_writes))
    assert busy.logged("nodes_gone") == idler.logged("nodes_gone") == []
    shared.kill()
    await idler.until_health(503)
