"""What one address can have of a node."""

import asyncio
import sqlite3
from contextlib import closing

from noughts.node.quotas import GAME_BYTES, PLACE_BYTES, ROOM_BYTES, TOURNAMENT_BYTES
from noughts.node.settings import Limits
from noughts_cli import Client
from tests.harness.admin import TOKEN
from tests.harness.bad_network import on_virtual_time
from tests.harness.peer import Peer, play
from tests.harness.processes import eventually
from tests.harness.tournaments import gather, play_both, start

DRAW = "b2 a1 c1 a3 a2 c2 b1 b3 c3"


def longest_name(number):
    return chr(0x1F600 + number) * 24


async def test_a_spent_allowance_stops_all_that_is_new_and_nothing_that_is_under_way(lab):
    price = TOURNAMENT_BYTES + 4 * ROOM_BYTES + 3 * PLACE_BYTES
    server = await lab.server("--megabytes-per-day", str(price / 1e6))
    host, players = await gather(lab, [server], ["Ann", "Bo"])
    await start(host, players, 1)
    x, o = await lab.pair(server)
    waiting = await lab.peer(server, "create")
    assert await x.refusal("rematch") == await host.refusal("start_round", round=2) == "game_in_progress"
    seeker = await lab.peer(server, "quick_match", token="t" * 32)

    await play(await lab.resumed(server, x), o, DRAW)
    await play_both(*players, DRAW, DRAW)
    code = (await host.until_tournament(status="between"))["code"]
    await lab.peer(server, "enter_tournament", tournament=code, name="Ann", token=players[0].entry_token)
    await seeker.do("quick_match", token="t" * 32)

    newcomer = await lab.peer(server)
    for peer, kind, fields, size in [
        (newcomer, "create", {}, ROOM_BYTES),
        (newcomer, "quick_match", {}, ROOM_BYTES),
        (newcomer, "create_tournament", {}, TOURNAMENT_BYTES),
        (newcomer, "join", {"room": waiting.room}, PLACE_BYTES),
        (newcomer, "enter_tournament", {"tournament": code, "name": "Cy"}, PLACE_BYTES),
        (x, "rematch", {}, GAME_BYTES),
        (host, "start_round", {"round": 2}, ROOM_BYTES),
    ]:
        reply = await peer.ask(kind, **fields)
        assert (reply["code"], "limit for today" in reply["message"]) == ("rate_limited", True), kind
        assert 0 <= size / price * 86_400_000 - reply["retry_after"] < 600_000, kind

    neighbour = await Peer.connect(server.port, local_addr=("127.0.0.2", 0))
    await neighbour.do("enter_tournament", tournament=code, name="Di")
    assert await host.refusal("start_round", round=2) == "rate_limited"
    neighbour.drop()


async def test_the_prices_cover_the_most_that_is_stored_and_logged(lab):
    server = await lab.server("--no-limits", "--admin-token", TOKEN)
    measured = []

    async def growth():
        # The log is written in order, so it is whole once it has the line of a later request.
        await lab.peer(server, "admin_status", admin_token=TOKEN)
        await eventually(lambda: len(server.logged("admin_status")) > len(measured))
        with closing(sqlite3.connect(server.data / "rooms.db")) as db:
            [[stored]] = db.execute("SELECT total(length(data)) FROM rooms")
        # A record that is just over half of a page takes all of it.
        measured.append(2 * stored + sum(len(line) + 1 for line in server.output.splitlines() if "admin" not in line))
        return measured[-1] - measured[-2:][0]

    await growth()
    x = await lab.peer(server, "create", name=longest_name(0), clock={"initial": 600, "increment": 10}, mark="X")
    o = await lab.peer(server, "join", room=x.room, name=longest_name(1))
    await x.until(lambda state: state["status"] == "playing")
    await play(x, o, DRAW)
    for peer in (x, o):
        await peer.do("rename", name=longest_name(2))
    assert await growth() <= ROOM_BYTES
    for peer in (x, o):
        await peer.do("rematch")
    await x.until(lambda state: state["game"] == 2)
    await play(o, x, DRAW)
    for peer in (x, o):
        await peer.do("rename", name=longest_name(3))
    assert await growth() <= GAME_BYTES

    host = await lab.peer(server, "create_tournament", title="😀" * 60, nicknames=True)
    code, made = host.tournament["code"], await growth()
    await host.do("new_host_key")
    # It keeps 200 spent keys, of which those of entrants are charged for.
    assert made + 200 * await growth() <= TOURNAMENT_BYTES
    players = [await lab.peer(server, "enter_tournament", tournament=code, name=longest_name(4)) for _ in range(2)]
    for player in players:
        await host.do("rename_player", player=player.player, name=longest_name(player.player))
    assert await growth() <= 2 * PLACE_BYTES
    await start(host, players, 1)
    await play_both(*players, DRAW, DRAW)
    await host.until_tournament(status="between")
    assert await growth() <= ROOM_BYTES


def test_many_sockets_of_one_address_rename_no_faster_than_its_quota():
    async def load(_):
        async def rename_again_and_again():
            async with Client() as client:
                await client.create()
                for number in range(20):
                    await client.rename(f"Ann {number}")

        began = asyncio.get_running_loop().time()
        await asyncio.gather(*(rename_again_and_again() for _ in range(10)))
        return 200 / (asyncio.get_running_loop().time() - began)

    assert 80 < on_virtual_time(load, Limits(), nodes=1, latency=0.0001) < 105


async def test_a_tournament_has_a_cap_with_those_who_left_and_all_of_a_crowd_are_told(lab):
    server = await lab.server()
    host = await lab.peer(server, "create_tournament")
    code = host.tournament["code"]
    players = [await lab.peer(server) for _ in range(150)]
    for number in (1, 2):
        await asyncio.gather(*(each.do("enter_tournament", tournament=code, name="Ann") for each in players))
        await host.do("start_round", round=number)
        await asyncio.gather(*(each.do("leave_tournament") for each in players))
        await host.until_tournament(round=number, status="between")
    assert await players[0].refusal("enter_tournament", tournament=code, name="Ann") == "tournament_full"

    subscribers = players + [await lab.peer(server) for _ in range(90)]
    await asyncio.gather(*(each.do("watch_tournament", tournament=code) for each in subscribers[30:]))
    await asyncio.gather(*(each.do("watch_tournament", tournament=code, boards=True) for each in subscribers[:30]))
    await host.do("finish_tournament")
    await asyncio.gather(*(each.until_tournament(status="finished") for each in subscribers))
    await asyncio.gather(*(each.frame(type="boards") for each in subscribers[:30]))


async def test_a_seat_has_only_so_many_sockets_and_a_damaged_room_cannot_fill_the_log(lab):
    server = await lab.server()
    first = await lab.peer(server, "create")
    for _ in range(19):
        await lab.resumed(server, first)
    peer = await lab.peer(server)
    assert await peer.refusal("resume", room=first.room, token=first.token) == "rate_limited"

    with closing(sqlite3.connect(server.data / "rooms.db")) as db, db:
        db.execute("INSERT INTO rooms SELECT '222222', stamp, 'rubbish', expires_at, review_at FROM rooms")
    assert {await peer.refusal("watch", room="222222") for _ in range(100)} == {"unreadable_room"}
    await server.stop()
    assert 20 <= len(server.logged("unreadable_room")) < 50
