"""A store with no node around it."""

import asyncio

from noughts.store.base import Renewal, Stored, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress


def new_record(code, **more):
    return Write(code, None, Stored("1" * 16, b"data", 60_000), **more)


async def commit(store, change, by="one"):
    """The outcome of a commit of one change, or "fenced"."""
    outcomes = (await store.commit(by, [change])).outcomes
    return outcomes[0] if outcomes else "fenced"


async def beat(store, node, **options):
    return (await store.commit("", [], Renewal(node, **options))).beat


async def use_once(url):
    """Connects, beats, writes and publishes, as a node would. Gives the store's warnings."""
    store = RedisStore(RedisAddress(url), asyncio.create_task)
    try:
        await store.connect(lambda code, stored: None)
        date = (await beat(store, "one", is_new=True)).date
        await commit(store, new_record(str(date), notify=["two"]))
        return list((await store.warnings()).values())
    finally:
        await store.close()
