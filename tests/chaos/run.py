"""Three nodes and a Redis, killed at random while hundreds of clients play."""

import asyncio
import sys
from collections import Counter
from random import Random

from tests.chaos.history import faults
from tests.chaos.players import play_room
from tests.harness.processes import NOUGHTS


async def run(lab, *, games, kills, clients, seed, fsync="always", plant=False, stuck_after=120):
    """Gives the figures and the faults. The seed fixes the choices, though not the timing."""
    redis = await lab.redis("--appendfsync", fsync)
    launcher = (sys.executable, "-m", "tests.chaos.planted") if plant else (NOUGHTS,)
    nodes = [await lab.server("--redis", redis.url, "--no-limits", launcher=launcher) for _ in range(3)]
    tally, found, progress = Counter(), Counter(), asyncio.Event()

    async def kill():
        rng = Random(seed)
        for done in range(kills):
            while tally["games"] < games * done / kills and not found:
                progress.clear()
                await progress.wait()
            await asyncio.sleep(0.3 + rng.random() * 0.7)
            victim = redis if done % 4 == 1 else rng.choice(nodes)
            victim.kill()
            tally["Redis kills" if victim is redis else "node kills"] += 1
            await asyncio.sleep(rng.random() * 0.3)
            await victim.start()

    async def keep_playing(rng):
        while (tally["games"] < games or not killer.done()) and not found:
            history = await play_room(nodes, rng, tally, stuck_after)
            found.update(set(faults(history)))
            tally["acknowledged moves"] += len(history.acknowledged)
            tally["states checked"] += sum(map(len, history.seen))
            progress.set()

    killer = asyncio.create_task(kill())
    await asyncio.gather(killer, *(keep_playing(Random(f"{seed}/{index}")) for index in range(clients // 2)))
    return tally, found
