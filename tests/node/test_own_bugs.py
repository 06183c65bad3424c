"""A bug in the node itself, planted by a launcher, and a node past its capacity."""

import asyncio
import sys

import pytest

from noughts_cli import Client
from tests.chaos.disorder import BUGS
from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.tournaments import gather, play_both, points

PLANT = """
import {module} as planted
honest = planted.{method}
def buggy(*args, **options):
    if {when}:
        raise ZeroDivisionError
    return honest(*args, **options)
planted.{method} = buggy
from noughts_cli.main import main
main()
"""


@pytest.mark.parametrize(
    ("module", "method", "when"),
    [
        ("noughts.node.core.clock", "ServiceClock.take", "args[0].node"),
        ("noughts.store.sqlite_database", "Database.commit", "args[1]"),
    ],
    ids=["in the heartbeat", "in a commit"],
)
async def test_a_bug_in_the_heartbeat_or_the_store_is_logged_and_ends_the_node(lab, module, method, when):
    trigger = lab.folder / "now"
    when = f"__import__('os').path.exists({str(trigger)!r}) and {when}"
    server = await lab.server(launcher=(sys.executable, "-c", PLANT.format(module=module, method=method, when=when)))
    server.may_fail = True
    peer = await lab.peer(server, "ping")
    trigger.touch()
    if "commit" in method:
        await peer.socket.send('{"type":"create"}')
    assert await asyncio.to_thread(server.process.wait) == 1
    [failure] = server.logged("node_failed")
    assert ("ZeroDivisionError" in failure["exception"], server.logged("store_down")) == (True, [])
    await peer.closed()


class Bug:
    """Planted in a function, it strikes for one code: once each time that it is armed, or for as long as it is."""

    def __init__(self, lab, module, method, lasts=False):
        self._file = lab.place()
        file = f"__import__('pathlib').Path({str(self._file)!r})"
        when = f"{file}.exists() and {file}.read_text() == getattr(args[0], 'code', 0)"
        when += "" if lasts else f" and not {file}.unlink()"
        self.launcher = sys.executable, "-c", PLANT.format(module=module, method=method, when=when)

    def arm(self, code):
        self._file.write_text(code)


async def server_with(lab, bug, *options):
    server = await lab.server(*options, launcher=bug.launcher)
    server.may_fail = True
    return server


async def assert_contained(server, kind, code, broken, bystanders):
    assert [await peer.closed() for peer in broken] == [1011] * len(broken)
    [failure] = await eventually(lambda: server.logged(*BUGS))
    assert (failure["event"], failure[kind], "ZeroDivision" in failure["exception"]) == (f"{kind}_failed", code, True)
    assert (await server.metrics())[f'noughts_bugs_total{{place="{kind}"}}'] == 1
    assert (await play(*bystanders, "a1 a2"))["moves"] == ["a1", "a2"]


async def test_a_bug_in_a_rule_costs_one_room_whose_clients_come_back_by_themselves(lab):
    server = await server_with(lab, bug := Bug(lab, "noughts.rooms.moves", "play"))
    bystanders = await lab.pair(server)
    async with Client(server.address) as x, Client(server.address) as o:
        await o.join((await x.create()).room)
        spectator = await lab.peer(server, "watch", room=x.state.room)
        await x.move("b2")
        await eventually(lambda: o.state.moves)
        bug.arm(x.state.room)
        assert (await o.move("c3")).moves == ("b2", "c3")
        await eventually(lambda: x.connected and x.state.moves == ("b2", "c3"))
        await assert_contained(server, "room", x.state.room, [spectator], bystanders)


async def test_a_bug_in_a_timer_costs_one_room_and_its_deadline_still_falls(lab):
    server = await server_with(lab, bug := Bug(lab, "noughts.rooms.deadlines", "apply_earliest"), "--grace", "2")
    bystanders, (x, o) = await lab.pair(server), await lab.pair(server, clock={"initial": 60})
    bug.arm(x.room)
    await assert_contained(server, "room", x.room, [x, o], bystanders)
    assert (await lab.resumed(server, o)).state["result"]["reason"] == "timeout"


async def test_a_bug_in_a_tournaments_task_leaves_its_rooms_playing_and_its_results_are_collected(lab):
    server = await server_with(lab, bug := Bug(lab, "noughts.tournaments.rounds", "collect"))
    host, players = await gather(lab, [server], ["Ann", "Bo"])
    code, room = host.tournament["code"], (await host.do("start_round", round=1))["tournament"]["pairings"][0]["room"]
    seats = [await lab.peer(server, "resume", room=room, token=player.entry_token) for player in players]
    bug.arm(code)
    await assert_contained(server, "tournament", code, [host, *players], await lab.pair(server))
    host = await lab.peer(server, "enter_tournament", tournament=code, token=host.entry_token)
    await play_both(*seats, "a1 a2 b1 b2 c1", "a1 a2 b1 b2 c1")
    assert points(await host.until_tournament(status="between")) == {"Ann": 1, "Bo": 1}


async def test_a_bug_that_recurs_is_backed_off_from_and_spoils_no_list_and_no_quick_match(lab):
    server = await server_with(lab, bug := Bug(lab, "noughts.rooms.presence", "declare", lasts=True), "--no-limits")
    public, seek = await lab.peer(server, "create", public=True), await lab.peer(server, "quick_match")
    bug.arm(seek.room)
    peer = await lab.peer(server)
    assert {await peer.refusal("resume", room=seek.room, token=seek.token) for _ in range(100)} == {"unavailable"}
    await eventually(lambda: len(server.logged("room_failed")) >= 2)
    assert len(server.logged("room_failed")) < 10
    assert [state["room"] for state in (await peer.do("list_rooms"))["rooms"]] == [public.room]
    assert (await lab.peer(server, "quick_match")).room == (await lab.peer(server, "quick_match")).room != seek.room
    bug.arm("")
    assert (await peer.insist("resume", room=seek.room, token=seek.token))["status"] == "waiting"
    newcomer = await lab.peer(server, "quick_match")
    await peer.until(lambda state: state["status"] == "playing")
    assert peer.room == newcomer.room


async def test_a_player_who_gave_up_on_a_failing_room_shows_as_offline_once_it_works(lab):
    redis, bug = await lab.redis(), Bug(lab, "noughts.rooms.decide", "finalize", lasts=True)
    failing, other = await server_with(lab, bug, "--redis", redis.url), await lab.server("--redis", redis.url)
    x, o = await lab.pair(failing, other)
    bug.arm(x.room)
    await x.refusal("move", cell="b2")
    await eventually(lambda: len(failing.logged("room_failed")) == 2)
    bug.arm("")
    await o.until_online("X", False)


@pytest.mark.parametrize(
    "place", [("deadlines", "apply_earliest"), ("history", "with_this_game"), ("record", "_makes_sense")]
)
async def test_a_failing_room_spoils_no_projector_view_and_its_round_can_be_ended(lab, place):
    server = await server_with(lab, bug := Bug(lab, f"noughts.rooms.{place[0]}", place[1], lasts=True))
    host, players = await gather(lab, [server], "ABCD")
    broken, other = (each["room"] for each in (await host.do("start_round", round=1))["tournament"]["pairings"])
    bug.arm(broken)
    await eventually(lambda: server.logged("room_failed"))
    seats = [{"room": room, "token": each.entry_token} for room in (broken, other) for each in players]
    # A seat that cannot even be read must not be said to be gone.
    listed = await host.ask("list_seats", seats=seats)
    assert listed["code"] == "unavailable" if place[0] == "record" else sum(map(bool, listed["seats"])) == 4
    projector = await lab.peer(server, "watch_tournament", tournament=host.tournament["code"], boards=True)
    assert other in [state["room"] for state in (await projector.frame(type="boards"))["boards"]]
    assert (await host.do("end_round", round=1))["tournament"]["status"] == "between"
    assert server.logged("tournament_failed") == []


async def test_past_its_capacity_a_node_refuses_says_so_and_recovers_while_moves_go_on(lab):
    slow = PLANT.format(module="noughts.node.handlers.coach", method="answer", when="__import__('time').sleep(0.05)")
    server = await lab.server("--no-limits", launcher=(sys.executable, "-c", slow))
    x, _ = await lab.pair(server)
    askers = [await lab.peer(server) for _ in range(40)]
    replies = asyncio.gather(*(peer.ask("review", moves=[]) for peer in askers for _ in range(8)))
    await server.until_health(503)
    assert (await x.do("move", cell="b2"))["moves"] == ["b2"]
    assert {reply.get("code", "served") for reply in await replies} == {"served", "unavailable"}
    await server.until_health(200)
    await eventually(lambda: server.logged("overload_over"))
    assert len(server.logged("overloaded")) == len(server.logged("overload_over"))
