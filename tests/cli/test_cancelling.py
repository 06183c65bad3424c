"""Ctrl-C while the terminal waits for a server."""

import asyncio

from noughts_cli.saved.saver import briefly


async def test_a_cancellation_that_comes_with_the_answer_is_not_lost():
    answer = asyncio.get_running_loop().create_future()
    asking = asyncio.create_task(briefly(answer))
    await asyncio.sleep(0)
    answer.set_result("seats")
    asking.cancel()
    await asyncio.wait([asking])
    assert asking.cancelled()
