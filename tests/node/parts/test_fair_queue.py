"""The queue behind the moves, on virtual time."""

import asyncio
from types import SimpleNamespace

from noughts.node.fair_queue import FairQueue, Overload
from noughts.node.quotas import Quotas
from noughts.node.settings import NO_LIMITS, Limits
from noughts.protocol.errors import Refused
from tests.harness.bad_network import on_virtual_time
from tests.simulator.world import Process, World


def offer(per_second, seconds):
    """Offers work of a millisecond each. Gives the waits, the log, and whether it was and is overloaded."""
    world, logged, served, refused = World(), [], [], []

    async def request(queue, quota):
        arrived = world.now
        try:
            queue.admit(quota, 10, arrived)
            await queue.wait(quota, 10)
        except Refused:
            refused.append(world.now - arrived)
        else:
            served.append(world.now - arrived)
            world.now += 0.001

    async def play():
        overload = Overload(SimpleNamespace(warning=lambda event, **facts: logged.append(event)))
        queue, start, requests = FairQueue(overload), world.now, []
        quota = Quotas(NO_LIMITS).unlimited
        for number in range(per_second * seconds):
            if number % 50 == 0:
                await asyncio.sleep(start + number / per_second - world.now)
            requests.append(asyncio.create_task(request(queue, quota)))
        was_on = overload.is_on
        await asyncio.wait(requests)
        await asyncio.sleep(2)
        return was_on, overload.is_on

    world.run(main := Process(world, "node").create_task(play()))
    return served, refused, logged, main.result()


def test_a_burst_that_clears_in_time_is_served_whole():
    served, refused, logged, _ = offer(2000, 1)
    assert (len(served), refused, logged) == (2000, [], [])


def test_past_its_capacity_it_refuses_at_once_says_so_once_and_recovers():
    served, refused, logged, (during, after) = offer(2000, 15)
    assert (logged, during, after) == (["overloaded", "overload_over"], True, False)
    assert (sorted(refused)[len(refused) // 2] < 0.01, max(served) < 5, len(served) > 7000) == (True, True, True)


def test_work_beyond_a_quota_waits_behind_the_address_s_small_work_and_holds_up_no_other_address():
    async def load(_):
        quotas, queue, now = Quotas(Limits()), FairQueue(Overload(None)), asyncio.get_running_loop().time

        async def wait(address, cost):
            queue.admit(quota := quotas.of(address), cost, asked := now())
            await queue.wait(quota, cost)
            return now() - asked

        flood = asyncio.gather(*(wait("pest", 50) for _ in range(500)), return_exceptions=True)
        await asyncio.sleep(2)
        return await wait("pest", 1), await wait("neighbour", 50), await flood

    move, neighbour, flood = on_virtual_time(load, nodes=1)
    assert (move < 0.002, neighbour < 0.002) == (True, True)
    refusals = [each for each in flood if isinstance(each, Refused)]
    assert 3.9 < max(each for each in flood if each not in refusals) < 4.1
    assert {(each.code, each.retry_after // 1000) for each in refusals} == {("rate_limited", 4)}
