"""Each release beside this one, as in the middle of a rolling upgrade."""

import pytest

from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.release import LAST, RELEASES, Release
from tests.harness.tournaments import gather, play_both, points, start

each_release = pytest.mark.parametrize("commit", RELEASES)


@each_release
@pytest.mark.parametrize("host", ["released", "new"])
async def test_a_released_node_and_a_new_one_share_games_seekers_and_the_listing(lab, host, commit):
    redis = await lab.redis()
    nodes = [await Release(lab, commit).server("--redis", redis.url), await lab.server("--redis", redis.url)]
    here, there = nodes if host == "released" else reversed(nodes)

    seekers = [await lab.peer(node, "quick_match") for node in (here, there)]
    await seekers[0].until(lambda state: state["status"] == "playing")
    assert seekers[0].room == seekers[1].room

    x, o = await lab.peer(here, "create", public=True, clock={"initial": 60, "increment": 1}), await lab.peer(there)

    async def listed():
        return x.room in [state["room"] for state in (await o.do("list_rooms"))["rooms"]]

    await eventually(listed)
    await o.do("join", room=x.room)
    watchers = [await lab.peer(node, "watch", room=x.room) for node in nodes]
    for peer in (x, o):
        await peer.until(lambda state: state["spectators"] == 2)
    state = await play(x, o, "a1 a2 b1")
    assert (state["clock"]["running"], 50_000 < state["clock"]["X"] <= 61_000) == ("O", True)
    for watcher in watchers:
        await watcher.until(lambda seen: seen["moves"] == state["moves"])

    assert await there.stop() == 0
    end = await play(x, await lab.resumed(here, o), "b2 c1")
    assert (end["result"]["winner"], 50_000 < end["clock"]["O"] <= 61_000) == ("X", True)
    assert here.logged("unreadable_room", "store_down") == there.logged("unreadable_room", "store_down") == []


@pytest.mark.parametrize("host", ["released", "new"])
async def test_a_released_node_and_a_new_one_share_a_tournament(lab, host):
    redis = await lab.redis()
    nodes = [await Release(lab, LAST).server("--redis", redis.url), await lab.server("--redis", redis.url)]
    host, players = await gather(lab, nodes if host == "released" else nodes[::-1], ["Ann", "Bo"])
    await start(host, players, 1, start={"moves": ["b2", "a3"]})
    await play_both(*players, "b1 a2 b3", "b1 a2 b3")
    assert points(await host.until_tournament(status="between")) == {"Ann": 1, "Bo": 1}


@each_release
async def test_the_released_client_plays_on_a_new_node_and_through_its_restart(lab, commit):
    server, release = await lab.server(), Release(lab, commit)
    x = await release.command("play", "--server", server.address, "--clock", "300+5")
    o = await release.command(*(await x.expect("To invite someone: noughts ")).split())
    x.type("a1")
    await o.expect("Your move")
    await server.stop()
    await server.start()
    o.type("a2", "b2")
    x.type("b1", "c1", "review")
    assert (await x.finish(), await o.finish()) == (0, 0)
    assert all(words in x.output for words in ("You win on a1-b1-c1.", "decided"))


@each_release
@pytest.mark.parametrize("saver", ["released", "new"])
async def test_a_seat_that_one_client_saved_is_resumed_by_the_other(lab, server, saver, commit):
    commands = [Release(lab, commit).command, lab.command]
    save, resume = commands if saver == "released" else reversed(commands)
    first = await save("play", "--server", server.address)
    room = (await first.expect("Room "))[:6]
    first.type("quit")
    await first.finish()
    await (await resume("resume")).expect(f"Room {room}. You are X")
