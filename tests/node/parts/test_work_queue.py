"""The queue behind the moves, on virtual time."""

import asyncio
from types import SimpleNamespace

from noughts.node.work_queue import HEAVY, Overload, WorkQueue
from noughts.protocol.errors import Refused
from tests.simulator.world import Process, World


def offer(per_second, seconds):
    """Offers work of a millisecond each. Gives the waits, the log, and whether it was and is overloaded."""
    world, logged, served, refused = World(), [], [], []

    async def request(queue, arrived):
        try:
            await queue.turn(arrived, HEAVY)
        except Refused:
            refused.append(world.now - arrived)
        else:
            served.append(world.now - arrived)
            world.now += 0.001

    async def play():
        overload = Overload(SimpleNamespace(warning=lambda event, **facts: logged.append(event)))
        queue, start, requests = WorkQueue(overload), world.now, []
        for number in range(per_second * seconds):
            if number % 50 == 0:
                await asyncio.sleep(start + number / per_second - world.now)
            requests.append(asyncio.create_task(request(queue, world.now)))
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
