"""The seeds that have disorderly users. In half of them the store also goes back, and in the rest two people play."""

import asyncio

from tests.chaos.disorder import Mob
from tests.simulator import faults
from tests.simulator.players import Table

_FOR_AT_LEAST = 8


async def riot(stage):
    rng, goes_back, until = stage.rng, stage.rng.random() < 0.5, stage.world.now + _FOR_AT_LEAST
    pause = rng.choice([0.3, 0.6, 1.2])
    mob = Mob(
        lambda: "ws://127.0.0.1:1/ws",
        rng,
        stage.tally,
        lambda: stage.world.now > until,
        pause=pause,
        store_goes_back=goes_back,
    )
    rioting = asyncio.create_task(mob.run())
    if goes_back:
        stage.has_gone_back = True
        await asyncio.gather(stage.suffer(), _go_back_now_and_then(stage, until))
    else:
        await stage.play_tables([Table(stage, rng.choice(["untimed", "timed"]))])
    await rioting
    stage.found.update(sorted(mob.found))


async def _go_back_now_and_then(stage, until):
    while stage.world.now < until:
        await asyncio.sleep(stage.rng.uniform(0.2, 2))
        stage.tally["stores gone back"] += 1
        stage.note("fault", "the store goes back", "")
        await faults.go_back(stage, stage.cluster, stage.rng.random() * 0.3)
