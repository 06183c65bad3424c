"""Two real clients that play, offer, resign and reconnect at random, each time to any node."""

import asyncio
from contextlib import suppress

from noughts_cli import Client, Refused, Tournament, Unreachable
from noughts_cli.address import Address
from tests.chaos.history import History

GAMES_PER_ROOM = 5
# The refusals that a race between two honest players can earn.
RACES = ("stale", "unavailable", "game_over", "no_draw_offer", "draw_offer_too_soon")


def roaming(nodes, rng, kind=Client):
    """A client behind a load balancer that sends each connection anywhere."""
    client = kind()
    if kind is Tournament:
        client._new_client = lambda: roaming(nodes, rng)
    connection, dial = client._connection, client._connection._dial

    def dial_anywhere():
        connection._address = Address(port=rng.choice(nodes).port)
        return dial()

    connection._dial = dial_anywhere
    return client


async def insist(request):
    while True:
        try:
            return await request()
        except (Refused, Unreachable) as error:
            if getattr(error, "code", "unavailable") != "unavailable":
                raise
        await asyncio.sleep(0.1)


async def play_room(nodes, rng, tally, stuck_after, app):
    history = History()
    clients = x, o, auditor = [roaming(nodes, rng) for _ in range(3)]
    for client, states in zip((x, o), history.seen, strict=True):
        client.on_change = lambda client=client, states=states: record(client, states)
    try:
        async with asyncio.timeout(stuck_after), asyncio.TaskGroup() as players:
            if rng.random() < 0.25:
                code = await seat_both(app, str(rng.random()), history, (x, o))
            else:
                code = (await insist(x.create)).room
                await insist(lambda: o.join(code))
            await asyncio.wait([players.create_task(_play(client, rng, history, tally)) for client in (x, o)])
            await insist(lambda: auditor.watch(code))
            with suppress(TimeoutError):
                async with asyncio.timeout(stuck_after / 3):
                    while len({client.state.version for client in clients}) > 1:
                        await asyncio.sleep(0.02)
            history.final = [client.state for client in clients]
            tally["games"] += auditor.state.game
    except* (TimeoutError, Refused, Unreachable) as errors:
        history.trouble.append(f"a room could not finish: {errors.exceptions[0]!r}")
    finally:
        await asyncio.gather(*(client.close() for client in clients))
    return history


async def seat_both(app, reference, history, clients, **terms):
    code, tokens = await app.arrange(reference, history, **terms)
    for client, token in zip(clients, tokens, strict=True):
        await insist(lambda client=client, token=token: client.resume(code, token))
    return code


def record(client, states):
    if client.ticket and not (states and states[-1] is client.state):
        states.append(client.state)


async def _play(client, rng, history, tally):
    async for state in client.states():
        if state.result and state.game >= GAMES_PER_ROOM:
            return
        await asyncio.sleep(rng.random() * 0.05)
        if rng.random() < 0.01:
            tally["dropped sockets"] += 1
            asyncio.get_running_loop().call_later(rng.random() * 0.005, client._connection._socket.abort)
        if client.state is state:
            try:
                await act(client, state, rng, history)
            except Refused as refusal:
                tally[f"refused as {refusal.code}"] += 1
                if refusal.code not in RACES:
                    raise
    history.trouble.append(f"a player lost the room: {client.ended}")


async def act(client, state, rng, history):
    roll, me = rng.random(), client.mark
    if state.result:
        if state.rematch_offer != me:
            await client.rematch()
    elif state.draw_offer not in (None, me) and roll < 0.7:
        await (client.accept_draw() if roll < 0.2 else client.decline_draw())
    elif state.turn and roll > 0.99:
        await client.resign()
    elif state.turn and roll > 0.95 and state.draw_offer is None and state.players[me].can_offer_draw:
        await client.offer_draw()
    elif state.turn == me:
        cell = rng.choice(state.empty_cells)
        # A client that is back only in the next game finds its move in a list, and never sees it in a state.
        if (await client.move(cell)).game == state.game:
            history.acknowledged.append((state.game, len(state.moves), cell))
