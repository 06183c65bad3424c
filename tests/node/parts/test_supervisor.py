import asyncio
from unittest.mock import Mock

from noughts.node.supervisor import Supervisor
from noughts.store.base import StoreDown


async def test_a_chore_is_done_again_after_an_outage_and_after_a_bug_and_only_the_bug_is_logged():
    supervisor, done = Supervisor(log := Mock(), Mock()), asyncio.Event()
    faults = [StoreDown(), bug := ZeroDivisionError()]

    async def chore():
        if faults:
            raise faults.pop(0)
        done.set()

    supervisor.spawn(supervisor.repeat(chore, 0))
    await asyncio.wait_for(done.wait(), 10)
    await supervisor.stop()
    log.error.assert_called_once_with("internal_error", exc_info=bug)
