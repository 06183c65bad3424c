"""Three nodes and a replicated Redis, killed and failed over while hundreds of clients play, some in tournaments.

Disorderly users are beside them. When the polite ones have finished, Redis also goes back to earlier states.
"""

import asyncio
import sys
import time
from collections import Counter
from functools import partial
from random import Random, choice

from noughts_cli import Tournament
from tests.chaos import ledger
from tests.chaos.disorder import ADMIN_TOKEN, BUGS, HOLDINGS, Mob
from tests.chaos.history import faults
from tests.chaos.players import play_room, roaming
from tests.chaos.results import App
from tests.chaos.tournaments import Cup
from tests.harness.processes import NOUGHTS
from tests.harness.redis_cluster import RedisCluster

ENTRANTS, ROUNDS = 7, 3
MOB_LASTS = 4


def schedule(kills, failovers):
    """The faults in order, with the failovers spread evenly among the kills."""
    kinds = ["planned failovers", "unplanned failovers"]
    due = [(done / kills, "Redis kills" if done % 4 == 1 else "node kills") for done in range(kills)]
    due += [((done + 0.5) / failovers, kinds[done % 2]) for done in range(failovers)]
    return [fault for _, fault in sorted(due)]


async def inflict(fault, redis, nodes, rng):
    if fault == "planned failovers":
        await redis.fail_over()
    elif fault == "unplanned failovers":
        await redis.kill_master()
    else:
        victim = redis.master if fault == "Redis kills" else rng.choice(nodes)
        victim.kill()
        await asyncio.sleep(rng.random() * 0.3)
        await victim.start()
    # A killed master is meant to be back before Sentinel notices, but on a busy machine it may not be.
    await redis.settle()


async def run(
    lab,
    *,
    games,
    kills,
    clients,
    seed,
    tournaments=0,
    failovers=0,
    mobs=0,
    rollbacks=0,
    replicas=0,
    fsync="always",
    cluster=False,
    plant=False,
    stuck_after=120,
):
    """Gives the figures and the faults. The seed fixes the choices, though not the timing."""
    redis = await (partial(RedisCluster.start, lab) if cluster else lab.sentinel)("--appendfsync", fsync)
    await redis.settle()
    # A cluster has no second database in which to keep an earlier state.
    rollbacks = 0 if cluster else rollbacks
    launcher = (sys.executable, "-m", "tests.chaos.planted") if plant else (NOUGHTS,)
    options = ["--redis", redis.store_url(), "--no-limits", "--replicas", replicas]
    options += ["--admin-token", ADMIN_TOKEN, "--trusted-proxy", "127.0.0.1"]
    nodes = [await lab.server(*options, launcher=launcher) for _ in range(3)]
    tally, found, progress = Counter(), Counter(), asyncio.Event()

    async def kill():
        rng, plan = Random(seed), schedule(kills, failovers)
        for done, fault in enumerate(plan):
            while tally["games"] < games * done / len(plan) and not found:
                progress.clear()
                await progress.wait()
            if found:
                return
            await asyncio.sleep(0.3 + rng.random() * 0.7)
            await inflict(fault, redis, nodes, rng)
            tally[fault] += 1
        if unasked := redis.failovers - failovers:
            tally["failovers of Sentinel's own accord"] = unasked

    async def keep_playing(rng):
        while (tally["games"] < games or not killer.done()) and not found:
            history = await play_room(nodes, rng, tally, stuck_after, app)
            found.update(set(faults(history)))
            tally["acknowledged moves"] += len(history.acknowledged)
            tally["states checked"] += sum(map(len, history.seen))
            progress.set()

    async def keep_holding(rng):
        while (tally["games"] < games or not killer.done()) and not found:
            cup = Cup(partial(roaming, nodes, rng, Tournament), partial(roaming, nodes, rng), rng, tally, think=0.05)
            try:
                await asyncio.wait_for(cup.hold(ENTRANTS, lambda played: played < ROUNDS), stuck_after * ROUNDS)
            except TimeoutError:
                found["a round never ended"] += 1
            found.update(set(ledger.faults(cup.ledger)))
            progress.set()

    async def keep_rioting(rng):
        while not (is_over.is_set() or found):
            found.update(await riot(nodes, rng, tally, store_goes_back=bool(rollbacks)))

    app = App(lambda: choice(nodes).address)
    following = asyncio.create_task(app.follow())
    killer, is_over = asyncio.create_task(kill()), asyncio.Event()
    rioting = asyncio.gather(*(keep_rioting(Random(f"{seed}/mob {index}")) for index in range(mobs)))
    rooms = [keep_playing(Random(f"{seed}/{index}")) for index in range(clients // 2)]
    await asyncio.gather(killer, *rooms, *(keep_holding(Random(f"{seed}/cup {index}")) for index in range(tournaments)))
    tally["results"], wrong = await app.faults(following)
    found.update(wrong)
    rng = Random(f"{seed}/rollbacks")
    for _ in range(0 if found else rollbacks):
        await asyncio.sleep(rng.random())
        await redis.master.remember()
        await asyncio.sleep(rng.random())
        await redis.master.go_back()
        tally["Redis rollbacks"] += 1
    is_over.set()
    await rioting
    found.update([fault for node in nodes if not found and (fault := await aftermath(node))])
    return tally, found


async def riot(nodes, rng, tally, store_goes_back):
    """One mob's time. Gives the faults that it found."""
    ends_at = time.monotonic() + MOB_LASTS
    mob = Mob(
        lambda: f"ws://{rng.choice(nodes).address}/ws",
        rng,
        tally,
        lambda: time.monotonic() > ends_at,
        pause=0.3,
        store_goes_back=store_goes_back,
    )
    await mob.run()
    return mob.found


async def aftermath(node):
    """What is wrong with a node once everyone has gone, if anything."""
    if bugs := node.logged(*BUGS):
        return f"a node logged {bugs[0]['event']}: {bugs[0].get('exception')}"
    try:
        await node.until_metrics(**dict.fromkeys(HOLDINGS, 0))
    except TimeoutError:
        return "a node held on to something"
    return None
