"""Fills a store with private rooms in mid-game. Usage: seed.py COUNT FOLDER_OR_REDIS_URL"""

import asyncio
import sys
from pathlib import Path
from random import Random

from msgspec.structs import replace

from noughts.rooms import record
from noughts.rooms.room import Room, Seat
from noughts.rooms.secrets import key_of, new_code
from noughts.store.base import Store, Stored, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.sqlite import SqliteStore

DAY = 86_400_000
ROOM = Room("", (Seat("Ann", key_of("a")), Seat("Bo", key_of("b"))), 0, moves=("b2", "a1"), marks="....X.O..")


async def seed(count: int, where: str) -> None:
    spawn = asyncio.create_task
    store: Store = RedisStore(RedisAddress(where), spawn) if "://" in where else SqliteStore(Path(where), spawn)
    await store.connect(lambda code, stored: None)
    rng = Random(0)
    while count:
        await store.beat("seed", new=True)
        rooms = [replace(ROOM, code=new_code(rng)) for _ in range(min(count, 2048))]
        writes = [
            store.write(Write("seed", room.code, None, Stored("0" * 16, record.encode(room), DAY))) for room in rooms
        ]
        count -= (await asyncio.gather(*writes)).count(None)
    await store.retire("seed")
    await store.close()


asyncio.run(seed(int(sys.argv[1]), sys.argv[2]))
