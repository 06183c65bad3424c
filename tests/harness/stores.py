"""A Redis store with no node around it."""

import asyncio

from noughts.store.base import Stored, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress


def new_record(code, **more):
    return Write("one", code, None, Stored("1" * 16, b"data", 60_000), **more)


async def use_once(url):
    """Connects, beats, writes and tells, as a node would. Gives the store's warnings."""
    store = RedisStore(RedisAddress(url), asyncio.create_task)
    try:
        await store.connect(lambda code, stored: None)
        beat = await store.beat("one", new=True)
        await store.write(new_record(str(beat.date), tell=["two"]))
        return await store.warnings()
    finally:
        await store.close()
