"""A tournament through the Python client."""

from contextlib import AsyncExitStack, asynccontextmanager


@asynccontextmanager
async def tournaments(scene, *on_the_bad_link):
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(scene.tournament(each)) for each in on_the_bad_link]


async def play_through(tournament):
    """Takes the first empty cell each time, so X always wins. Gives each room's last state."""
    ends = []
    async for client in tournament.rooms():
        async for state in client.states():
            if state.turn == client.mark:
                await client.move(state.empty_cells[0])
        ends.append(state)
    return ends


async def reaches(tournament, status):
    async for standing in tournament.standings():
        if standing.status == status:
            return


def points(tournament):
    return {each.name: each.points for each in tournament.standing.players}
