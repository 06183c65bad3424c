"""A power cut loses nothing that anyone was sent, and a slow disk makes nothing but the commits slow."""

import asyncio
import sys

import pytest

from tests.harness.disk import Disk
from tests.harness.peer import play
from tests.harness.processes import NOUGHTS, Redis, eventually, http
from tests.harness.virtual import on_virtual_nodes

DRAW = ["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"]
WITHOUT_THE_SYNC = """
from noughts.store.sqlite_file import DatabaseFile
sync = DatabaseFile.set_syncing
DatabaseFile.set_syncing = lambda file, is_wanted: sync(file, False)
from noughts_cli.main import main
main()
"""


async def moves_lost_to_a_power_cut(lab, store, is_synced):
    """Twenty games are played until the power goes in the midst of them. Gives the moves that someone saw in vain."""
    disk = Disk(lab, sync_ms=10)
    if store == "redis":
        redis = await lab.run(
            Redis(home := lab.place(), "--appendfsync", "always" if is_synced else "no", env=disk.env)
        )
        server, daemon, folder = (
            await lab.server("--redis", redis.url, "--allow-data-loss"),
            redis,
            home / "appendonlydir",
        )
    else:
        launcher = (NOUGHTS,) if is_synced else (sys.executable, "-c", WITHOUT_THE_SYNC)
        daemon = server = await lab.server(launcher=launcher, env=disk.env)
        folder = server.data
    pairs = await asyncio.gather(*(lab.pair(server) for _ in range(20)))
    playing = asyncio.gather(*(play(*pair, " ".join(DRAW)) for pair in pairs), return_exceptions=True)
    await pairs[0][1].until(lambda state: len(state["moves"]) >= 4)
    disk.cut_power(daemon, folder)
    server.kill()
    await playing
    if store == "redis":
        (folder / "appendonly.aof.1.incr.aof").touch()
        (folder / "appendonly.aof.1.base.rdb").touch()
        await redis.start()
    await server.start()
    lost = 0
    for x, o in pairs:
        back = await (await lab.peer(server)).ask("resume", room=x.room, token=x.token)
        kept = back["state"]["moves"] if "state" in back else []
        lost += max(0, *(len(peer.state["moves"]) - len(kept) for peer in (x, o)))
    return lost


async def test_a_power_cut_loses_no_move_that_anyone_saw(lab, store):
    assert await moves_lost_to_a_power_cut(lab, store, is_synced=True) == 0


async def test_a_power_cut_loses_moves_with_the_sync_taken_out(lab, store):
    assert await moves_lost_to_a_power_cut(lab, store, is_synced=False) > 0


async def test_while_a_move_waits_for_the_disk_all_that_stores_nothing_is_answered(lab):
    server = await lab.server(env=Disk(lab, sync_ms=0).env | {"DISK_HELD_BY": str(hold := lab.place())})
    (x, o), visitor = await lab.pair(server, public=True), await lab.peer(server)
    hold.touch()
    moving = asyncio.create_task(x.do("move", cell="b2"))
    await eventually(hold.read_text)
    assert (await o.do("ping"))["type"] == "pong"
    assert (await visitor.do("review", moves=DRAW))["type"] == "review"
    [held] = (await visitor.do("list_seats", seats=[{"room": o.room, "token": o.token}]))["seats"]
    assert (await http(server.port, f"/r/{x.room}"))[0] == 200
    assert (held["state"]["moves"], o.state["moves"], moving.done()) == ([], [], False)
    hold.unlink()
    assert (await moving)["moves"] == ["b2"]


@pytest.mark.parametrize("nodes", [1, 2])
def test_the_wait_for_a_commit_is_charged_to_nobody(nodes):
    async def game(lab, first, second):
        x, o = await lab.pair(first, second, clock={"initial": 60})
        for node in (first, second):
            node.route.sync = 0.05
        clock = (await play(x, o, " ".join(DRAW)))["clock"]
        # Each has made three or four timed moves at once, and a sync would be 50 ms on each.
        assert 60_000 - min(clock["X"], clock["O"]) < 30

    on_virtual_nodes()(game if nodes == 2 else lambda lab, node: game(lab, node, node))()
