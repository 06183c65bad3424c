"""The real server with one fault planted in it: it publishes a move before it stores it."""

import asyncio

from noughts.store.base import Committed, Write
from noughts.store.redis import RedisStore
from noughts_cli.main import main

honest_commit = RedisStore.commit


async def hasty_commit(store, node, changes, renewal=None):
    moves = [each for each in changes if isinstance(each, Write) and each.record and b'"moves"' in each.record.data]
    if renewal or not moves:
        return await honest_commit(store, node, changes, renewal)

    def store_later():
        asyncio.create_task(honest_commit(store, node, moves)).add_done_callback(asyncio.Future.exception)

    asyncio.get_running_loop().call_later(0.05, store_later)
    rest = [each for each in changes if each not in moves]
    outcomes = (await honest_commit(store, node, rest)).outcomes if rest else []
    if outcomes is None:
        return Committed(None, None)
    return Committed([None if each in moves else outcomes.pop(0) for each in changes], None)


RedisStore.commit = hasty_commit
main()
