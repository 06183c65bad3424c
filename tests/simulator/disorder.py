"""The seeds that have disorderly users. In half of them the store also goes back, and in the rest two people play."""

import asyncio
from types import SimpleNamespace

from tests.chaos.disorder import Mob
from tests.harness.lab import Lab
from tests.simulator import faults
from tests.simulator.players import Table

_FOR_AT_LEAST = 8
_SITE = SimpleNamespace(port=1)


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
    if not stage.found and rng.random() < 0.5:
        try:
            await _seek(stage, mob.homes)
        except TimeoutError:
            stage.found["a seeker got no reply"] += 1


async def _seek(stage, homes):
    """Bare sockets from the mob's addresses, some of them idlers by now, seek and leave. None asks twice."""
    lab, rng, peers = Lab(None), stage.rng, []
    await stage.until_none(lambda: not all(each.node and each.node.is_ready() for each in stage.machines))
    for _ in range(rng.randint(2, 6)):
        await asyncio.sleep(rng.choice([0, 0.01, 3]))
        peer = await lab.peer(_SITE, address=rng.choice([*homes, f"10.0.0.{rng.randrange(256)}"]))
        if (await peer.ask("quick_match"))["type"] == "joined":
            peers.append(peer)
        if peers and rng.random() < 0.3:
            await peers.pop(rng.randrange(len(peers))).ask("leave")
    stage.tally["seekers"] += len(peers)
    # One whose opponent loses their seat begins to seek later, so there are two spells, and each is judged alone.
    for _ in range(2):
        waiting = [(each, len(each.frames)) for each in peers if each.state["status"] == "waiting"]
        await asyncio.sleep(10)
        if sum(len(each.frames) == seen and each.frames[-1]["type"] != "left" for each, seen in waiting) > 1:
            stage.found["two seekers were left waiting"] += 1
    await lab.close()


async def _go_back_now_and_then(stage, until):
    while stage.world.now < until:
        await asyncio.sleep(stage.rng.uniform(0.2, 2))
        stage.tally["stores gone back"] += 1
        stage.note("fault", "the store goes back", "")
        await faults.go_back(stage, stage.cluster, stage.rng.random() * 0.3)
