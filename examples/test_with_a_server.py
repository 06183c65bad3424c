"""A test with a server of its own. Run it with pytest and pytest-asyncio."""

from collections.abc import AsyncIterator

import pytest
import pytest_asyncio

import noughts
from noughts_cli import Client


@pytest_asyncio.fixture
async def url() -> AsyncIterator[str]:
    async with noughts.serve() as server:
        yield server.url


@pytest.mark.asyncio
async def test_the_perfect_bot_answers_a_corner_with_the_centre(url: str) -> None:
    async with Client(url) as client:
        await client.create(bot="perfect")
        state = await client.move("a1")
    assert state.moves == ("a1", "b2")
