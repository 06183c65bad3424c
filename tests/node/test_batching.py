"""Nothing queues in front of a move: a crowd shares its round trips to a Redis that is 20 ms away."""

import asyncio
import time
from collections import Counter
from contextlib import contextmanager

import pytest

from tests.harness.processes import eventually

CROWD = 200


@pytest.fixture
async def far(lab):
    server, relay = await lab.relayed_server(await lab.redis(), "--no-limits")
    relay.delay = 0.01
    return server, relay


async def crowd_on(lab, *nodes):
    return [await lab.peer(nodes[index % len(nodes)]) for index in range(CROWD)]


@contextmanager
def at_most(round_trips, relay, nodes=1):
    """Not counting each node's five beats a second."""

    def so_far():
        return sum(len(pipe.requests) for pipe in relay.pipes) - 5 * nodes * time.monotonic()

    before = so_far()
    yield
    assert so_far() - before <= round_trips


async def listed(peer):
    return {state["room"]: state["status"] for state in (await peer.do("list_rooms"))["rooms"]}


async def test_visitors_share_one_listing(lab, far):
    server, relay = far
    host, crowd = await lab.peer(server, "create", public=True), await crowd_on(lab, server)
    with at_most(CROWD / 5, relay):
        listings = await asyncio.gather(*map(listed, crowd[:150]))
        listings += [await listed(peer) for peer in crowd[150:]]
    assert listings == [{host.room: "waiting"}] * CROWD


async def test_a_listing_shows_its_own_nodes_changes_at_once_and_anothers_soon(lab):
    redis = await lab.redis()
    here, there = [await lab.server("--redis", redis.url) for _ in range(2)]
    visitor = await lab.peer(here)
    assert await listed(visitor) == {}
    host = await lab.peer(here, "create", public=True)
    assert await listed(visitor) == {host.room: "waiting"}
    await host.do("add_bot")
    assert await listed(visitor) == {host.room: "playing"}
    await host.do("leave")
    assert await listed(visitor) == {}
    host = await lab.peer(there, "create", public=True)
    assert await eventually(lambda: listed(visitor)) == {host.room: "waiting"}


async def test_spectators_who_arrive_together_share_their_writes(lab, far):
    server, relay = far
    (x, _), crowd = await lab.pair(server), await crowd_on(lab, server)
    with at_most(CROWD / 5, relay):
        await asyncio.gather(*(peer.do("watch", room=x.room) for peer in crowd), x.do("move", cell="b2"))
    for peer in (x, *crowd):
        await peer.until(lambda state: (state["moves"], state["spectators"]) == (["b2"], CROWD))


async def test_joins_that_are_refused_together_share_their_reads(lab, far):
    server, relay = far
    (x, _), crowd = await lab.pair(server), await crowd_on(lab, server)
    with at_most(CROWD / 5, relay):
        codes = await asyncio.gather(*(peer.refusal("join", room=x.room) for peer in crowd))
    assert codes == ["room_full"] * CROWD


async def test_seekers_who_arrive_together_on_two_nodes_are_paired_in_batches(lab, far):
    server, relay = far
    crowd = await crowd_on(lab, server, await lab.server("--redis", f"redis://{relay.address}", "--no-limits"))
    # One is left over on each node, and those two must meet as well.
    del crowd[-2:]
    with at_most(CROWD / 2, relay, nodes=2):
        await asyncio.gather(*(peer.do("quick_match") for peer in crowd))
        for peer in crowd:
            await peer.until(lambda state: state["status"] == "playing")
    assert set(Counter(peer.room for peer in crowd).values()) == {2}


async def test_a_seeker_whose_socket_closed_before_their_turn_is_matched_with_nobody(lab, far):
    server, relay = far
    first, ghost, last = await lab.peer(server, "quick_match"), await lab.peer(server), await lab.peer(server)
    relay.hold()
    await ghost.send("watch", room="222222")
    await ghost.send("quick_match")
    ghost.drop()
    await server.until_metrics(sockets=2)
    relay.release()
    assert await last.refusal("watch", room="222222") == "unknown_room"
    await last.do("quick_match")
    assert last.room == first.room


async def test_piles_of_reviews_give_way_to_a_move(lab):
    server = await lab.server()
    x, _ = await lab.pair(server)
    # They watch the room, so each one's frames show where among its reviews the move came.
    students, pile = [await lab.peer(server, "watch", room=x.room) for _ in range(10)], 120
    server.freeze()
    for student in students:
        for _ in range(pile):
            await student.send("review", moves="b2 a1 c1 a3 a2 c2 b1 b3 c3")
    await x.send("move", cell="b2")
    server.thaw()
    ahead = 0
    for student in students:
        await student.do("ping")
        await student.until(lambda state: state["moves"])
        kinds = ["move" if frame.get("state", {}).get("moves") else frame["type"] for frame in student.frames]
        # On a slow machine the last ones pass their deadline, and are refused.
        assert kinds.count("review") + [frame.get("code") for frame in student.frames].count("unavailable") == pile
        ahead += kinds[: kinds.index("move")].count("review")
    assert ahead < len(students) * pile / 2
