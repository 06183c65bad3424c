"""When jobs share a batch, and when one goes alone."""

import asyncio

import pytest

from noughts.batcher import Batcher


class Work:
    def __init__(self, at_once=1):
        self.batches, self.tasks, self.may_end = [], [], asyncio.Event()
        self.may_end.set()
        self.batcher = Batcher(self.run, lambda work: self.tasks.append(asyncio.create_task(work)), OSError, at_once)

    async def run(self, jobs):
        self.batches.append(jobs)
        await self.may_end.wait()
        if isinstance(jobs[0], Exception):
            raise jobs[0]
        return [-job for job in jobs]


async def test_jobs_go_alone_until_some_come_together_and_again_once_none_do():
    work = Work()
    for jobs in ([1], [2], [3, 4, 5], [6, 7], [8], [9]):
        assert await asyncio.gather(*map(work.batcher.do, jobs)) == [-job for job in jobs]
    assert work.batches == [[1], [2], [3], [4, 5], [6, 7], [8], [9]]
    assert len(work.tasks) == 3


async def test_jobs_that_come_behind_a_lone_one_run_even_if_its_caller_gives_up():
    work = Work()
    work.may_end.clear()
    lone = asyncio.create_task(work.batcher.do(1))
    await asyncio.sleep(0)
    behind = asyncio.gather(work.batcher.do(2), work.batcher.do(3))
    await asyncio.sleep(0)
    assert work.batches == [[1]]
    lone.cancel()
    work.may_end.set()
    assert await behind == [-2, -3]


@pytest.mark.parametrize(("error", "is_a_bug"), [(OSError(), False), (KeyError(), True)])
async def test_a_lone_job_gets_its_error_and_a_bug_also_reaches_the_supervisor(error, is_a_bug):
    work = Work()
    with pytest.raises(type(error)):
        await work.batcher.do(error)
    assert await asyncio.gather(*work.tasks, return_exceptions=True) == [error] * is_a_bug
    assert await work.batcher.do(1) == -1
