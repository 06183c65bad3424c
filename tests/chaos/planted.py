"""The real server with one fault planted in it: it tells of a move before it stores it."""

import asyncio

from noughts.store.redis import RedisStore
from noughts_cli.main import main

honest_write = RedisStore.write


async def hasty_write(store, write):
    if write.record is None or b'"moves"' not in write.record.data:
        return await honest_write(store, write)

    def store_later():
        store._batcher.submit(write).add_done_callback(asyncio.Future.exception)

    asyncio.get_running_loop().call_later(0.05, store_later)
    return None


RedisStore.write = hasty_write
main()
