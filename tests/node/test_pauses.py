"""A node that was paused reads what is waiting before it blames anyone."""

import asyncio

import pytest

from tests.harness.processes import eventually


@pytest.mark.parametrize("seconds", [3, 8])
async def test_a_paused_node_blames_neither_its_store_nor_a_socket_whose_answer_was_waiting(lab, seconds):
    server, to_redis = await lab.relayed_server(await lab.redis())
    to_node = await lab.relay(server.port)
    peer = await lab.peer(to_node, "create", bot="easy")
    # The node is caught waiting for a beat and, if the pause outlasts a pong's 4 s, for a pong.
    relays = [to_node, to_redis] if seconds > 4 else [to_redis]
    for relay in relays:
        relay.hold()
        await relay.until_holding()
    server.freeze()
    for relay in relays:
        relay.release()
    await asyncio.sleep(seconds)  # The fault itself, not a wait for anything.
    server.thaw()
    await peer.do("move", cell="b2")
    await server.until_health(200)
    assert server.logged("store_down") == []


async def test_a_node_that_carries_on_under_a_new_name_is_not_said_to_be_gone(lab):
    redis = await lab.redis()
    paused, witness, killed = [await lab.server("--redis", redis.url) for _ in range(3)]
    x, _ = await lab.pair(paused, witness)
    await lab.peer(killed, "watch", room=x.room)
    paused.freeze()
    await asyncio.sleep(1.5)  # The fault itself, not a wait for anything.
    paused.thaw()
    await eventually(lambda: paused.logged("node_lapsed"))
    killed.kill()
    for node in (paused, witness):
        gone = await eventually(lambda node=node: node.logged("nodes_gone"))
        assert [name[:10] for event in gone for name in event["nodes"]] == [killed.logged("started")[0]["node"]]
