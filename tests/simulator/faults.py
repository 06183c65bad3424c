"""What can go wrong. Each fault lasts so many seconds, and then is mended."""

import asyncio
from contextlib import contextmanager
from copy import copy

from tests.simulator.store import Master

LONGEST_DELAY = 0.2
# A write that was sent before a replica came is not safe from a failover that follows at once.
_NOTICED_WITHIN = 3


@contextmanager
def _changed(thing, **changes):
    before = {name: getattr(thing, name) for name in changes}
    vars(thing).update(changes)
    yield
    vars(thing).update(before)


def _losing(*kinds):
    async def lose(stage, machine, seconds):
        with _changed(machine.route, loses=kinds):
            await asyncio.sleep(seconds)

    return lose


async def _delay(stage, machine, seconds):
    with _changed(machine.route, extra=stage.rng.uniform(0.02, LONGEST_DELAY)):
        await asyncio.sleep(seconds)


async def _stall(stage, machine, seconds):
    machine.route.stalled_until = stage.world.now + seconds
    await asyncio.sleep(seconds)


async def _late_write(stage, machine, seconds):
    late = stage.rng.uniform(0.1, 3)
    with _changed(machine.route, hold_next_write=late):
        await asyncio.sleep(seconds + 1)
    await asyncio.sleep(late)


async def _pause(stage, machine, seconds):
    machine.process.pause()
    await asyncio.sleep(seconds)
    machine.process.resume()


async def _kill(stage, machine, seconds):
    machine.kill()
    await asyncio.sleep(seconds)
    machine.start()


async def _restart(stage, machine, seconds):
    await machine.stop()
    await asyncio.sleep(seconds)
    machine.start()


async def _freeze_store(stage, cluster, seconds):
    cluster.loop.pause()
    await asyncio.sleep(seconds)
    cluster.loop.resume()


async def _kill_store(stage, cluster, seconds):
    cluster.master.reset_links("connection closed")
    with _changed(cluster.master, is_up=False):
        await asyncio.sleep(seconds)


async def _lose_replica(stage, cluster, seconds):
    with _changed(cluster.master, has_replica=False):
        await asyncio.sleep(seconds * 2)
    await asyncio.sleep(_NOTICED_WITHIN)


async def _planned_failover(stage, cluster, seconds):
    """The old master goes on taking writes until the nodes hear from Sentinel, which may be after a long while."""
    old = cluster.promote()
    with _changed(cluster, still_named=old):
        await asyncio.sleep(stage.rng.choice([1.2, 20, 30]) * stage.rng.random())
    old.reset_links("Sentinel has named a new master")
    await asyncio.sleep(seconds)
    cluster.master.has_replica = True
    await asyncio.sleep(_NOTICED_WITHIN)


async def _unplanned_failover(stage, cluster, seconds):
    cluster.master.is_up = cluster.master.has_replica = False
    cluster.master.reset_links("connection closed")
    await asyncio.sleep(seconds / 2)
    cluster.promote()
    await asyncio.sleep(seconds / 2)
    cluster.master.has_replica = True
    await asyncio.sleep(_NOTICED_WITHIN)


async def go_back(stage, cluster, seconds):
    """As when Redis is killed and comes back a few writes short. No promise about moves holds then."""
    old, lost = cluster.master, stage.rng.choice([1, 2, 4, 8, 16, 32])
    old.is_up = False
    old.reset_links("connection closed")
    await asyncio.sleep(seconds)
    if cluster.master is old:
        cluster.master = Master(copy(old.earlier[-lost:][0] if old.earlier else old.data), bool(cluster.replicas))
        # It is slow at first, so the nodes act on their old copies for a while.
        with _changed(cluster, slowness=stage.rng.choice([0, 0.1, 0.2])):
            await asyncio.sleep(1)


OF_A_NODE = {
    "delays": _delay,
    "stalls": _stall,
    "lost requests": _losing("requests"),
    "lost replies": _losing("replies"),
    "lost updates": _losing("updates"),
    "late writes": _late_write,
    "cut-off nodes": _losing("requests", "replies", "updates"),
    "paused nodes": _pause,
    "node kills": _kill,
    "node restarts": _restart,
}
OF_THE_STORE = {"store freezes": _freeze_store, "store kills": _kill_store}
OF_REPLICATION = {
    "lost replicas": _lose_replica,
    "planned failovers": _planned_failover,
    "unplanned failovers": _unplanned_failover,
}
