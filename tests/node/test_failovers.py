"""Nodes that find their Redis through Sentinel."""

from tests.harness.peer import play
from tests.harness.processes import eventually


async def begun(lab, sentinel, nodes):
    """A game whose first three moves the replica has."""
    x, o = await lab.pair(*nodes)
    await play(x, o, "a1 a2 b1")

    async def replicated():
        return b'"b1"' in await sentinel.pair.replica.record(x.room)

    await eventually(replicated)
    return x, o


async def test_a_game_goes_on_when_sentinel_replaces_a_killed_master(lab):
    sentinel = await lab.sentinel()
    nodes = [await lab.server("--redis", sentinel.store_url(sentinel, sentinel)) for _ in range(2)]
    x, o = await begun(lab, sentinel, nodes)
    seen = [len(x.frames), len(o.frames)]
    sentinel.pair.master.kill()
    for peer, since in zip((x, o), seen, strict=True):
        await peer.frame(since, type="state")
    assert (await play(x, o, "b2 c1"))["result"]["winner"] == "X"
    assert "hunter" not in nodes[0].output + nodes[1].output


async def test_nodes_follow_a_planned_failover_on_the_word_of_any_sentinel_that_answers(lab):
    sentinel = await lab.sentinel()
    mute = await lab.relay(sentinel.port)
    urls = [sentinel.store_url(mute, sentinel), sentinel.store_url(sentinel, mute)]
    nodes = [await lab.server("--redis", url) for url in urls]
    x, o = await begun(lab, sentinel, nodes)
    mute.cut_off = True
    await sentinel.fail_over()
    for node in nodes:
        [cause] = await node.outages()
        assert "Sentinel" in cause
        assert "hunter" not in node.output
    assert (await play(x, o, "b2 c1"))["result"]["winner"] == "X"
    assert b'"c1"' in await sentinel.pair.replica.record(x.room)
