"""When callers share a batch."""

import asyncio

import pytest

from noughts.batcher import Batcher


class Work:
    def __init__(self):
        self.batches, self.tasks, self.may_end = [], [], asyncio.Event()
        self.may_end.set()
        self.batcher = Batcher(self.run, lambda work: self.tasks.append(asyncio.create_task(work)), OSError)

    async def run(self, jobs):
        self.batches.append(jobs)
        await self.may_end.wait()
        if isinstance(jobs[0], Exception):
            raise jobs[0]
        return [-job for job in jobs]


async def test_those_who_come_while_a_batch_runs_share_the_next():
    work = Work()
    work.may_end.clear()
    first = asyncio.gather(work.batcher.submit(1), work.batcher.submit(2))
    await asyncio.sleep(0)
    behind = [work.batcher.submit(3)]
    await asyncio.sleep(0)
    behind.append(work.batcher.submit(4))
    first.cancel()
    work.may_end.set()
    assert (await asyncio.gather(*behind), work.batches) == ([-3, -4], [[1, 2], [3, 4]])


@pytest.mark.parametrize(("error", "is_a_bug"), [(OSError(), False), (KeyError(), True)])
async def test_an_error_reaches_its_batch_and_a_bug_also_reaches_the_supervisor(error, is_a_bug):
    work = Work()
    with pytest.raises(type(error)):
        await work.batcher.submit(error)
    assert await asyncio.gather(*work.tasks, return_exceptions=True) == [error if is_a_bug else None]
