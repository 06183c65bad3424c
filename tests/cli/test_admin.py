"""`noughts admin`: its commands as processes, and its live view."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest
from msgspec import to_builtins

from noughts.protocol.admin import BLOCK_DAYS, Block, Blocks, NodeStatus, SiteStatus
from noughts.protocol.invitations import ALPHABET
from noughts_cli.address import Address
from noughts_cli.client.admin import Admin, Erasing, InDoubt, read
from noughts_cli.commands.admin import admin_of
from noughts_cli.errors import Unreachable
from noughts_cli.present import admin as words
from noughts_cli.saved.unanswered import Unanswered
from noughts_cli.screens.admin import AdminScreen
from tests.harness.processes import eventually
from tests.harness.screens import on_screen, rows_of, shows, text_of
from tests.harness.terminal import terminal

TOKEN = "the-admin-token-of-this-site"
WITH_AN_ADMIN = ("--admin-token", TOKEN, "--no-limits")
MARKUP = "[B]o[/] $x [red\\"


async def run(lab, *args, token=TOKEN, **env):
    command = await lab.command("admin", *args, env={"NOUGHTS_ADMIN_TOKEN": token, **env})
    status = await command.finish()
    assert TOKEN not in command.output + command.errors
    assert (status, command.errors.count("\n")) in ((0, 0), (1, 1)), command.errors
    return command.errors or command.output


async def public_pair(lab, first, second):
    x = await lab.peer(first, "create", name="Ann", public=True)
    return x, await lab.peer(second, "join", room=x.room, name=MARKUP)


async def test_a_site_of_two_nodes_is_moderated_through_either(lab):
    redis = await lab.redis()
    one, two = await asyncio.gather(*(lab.server("--redis", redis.url, *WITH_AN_ADMIN) for _ in range(2)))
    x, _ = await public_pair(lab, one, two)
    await x.do("report_player", room=x.room, seat=1)
    private = await lab.peer(two, "create", name="ann")
    cup = (await lab.peer(one, "create_tournament")).tournament["code"]

    def admin(*args):
        return run(lab, *args, NOUGHTS_SERVER=one.address)

    status = json.loads(await run(lab, "--server", two.address, "status", "--json", NOUGHTS_SERVER="not a server"))
    assert ([node["healthy"] for node in status["nodes"]], status["players"]) == ([True, True], 3)
    assert (await admin("rooms")).splitlines()[1:] == [f"{x.room}  playing  Ann     {MARKUP}"]
    assert re.search(rf"{x.room} +1 +1 +[0-9a-f]{{6}} .* UTC  {re.escape(MARKUP)}\n", await admin("reports"))

    places = "".join(f"  room {code}\n" for code in sorted([x.room, private.room]))
    assert await admin("erase", "ANN", "--dry-run") == f'Would change "ANN" to "Anonymous" in 2 places:\n{places}'
    assert (await admin("erase", "Ann", "--room", private.room.lower())).endswith(f"1 place:\n  room {private.room}\n")
    await private.until(lambda state: state["players"]["X"]["name"] == "Anonymous")

    # The link's server is not asked.
    elsewhere = await lab.relay(two.port)
    said = await admin("block", "see", f"http://{elsewhere.address}/r/{x.room}")
    assert said.startswith(f"Blocked {MARKUP} (seat 1 of room {x.room}) until ")
    assert not elsewhere.pipes
    [block] = json.loads(await admin("blocks", "--json"))["blocks"]
    assert round((datetime.fromisoformat(block["until"]) - datetime.now(UTC)) / timedelta(days=1)) == BLOCK_DAYS == 7
    assert f"noughts admin unblock {block['id']} --server {one.address}" in said
    assert await (await lab.peer(two)).refusal("quick_match") == "blocked"
    assert (await admin("unblock", block["id"])).startswith(f"Unblocked {MARKUP}")

    link, key = (await admin("host", cup)).strip().split("#key=")
    assert link == f"{one.site}/t/{cup}"
    host = await lab.peer(two, "enter_tournament", tournament=cup, token=key)
    await host.do("set_entry", open=False)
    assert await admin("close", link) == f"Closed tournament {cup}.\n"

    # More than a page.
    await private.do("rename", name="Cy")
    record, codes = await redis.record(private.room), ["AAA" + "".join(end) for end in product(ALPHABET[:12], repeat=3)]
    await redis.call("MSET", *(part for code in codes for part in (f"noughts:room:{{{code}}}", record)))
    found = await admin("erase", "Cy", "--dry-run")
    assert re.findall(r"room (\w+)", found) == sorted([*codes, private.room])


async def test_status_fails_once_the_site_is_unhealthy_and_still_lists_it(lab):
    redis = await lab.redis()
    server = await lab.server("--redis", redis.url, *WITH_AN_ADMIN)
    assert await run(lab, "results", "--json", "--server", server.address) == ""
    redis.kill()
    command = await lab.command("admin", "status", "--server", server.address, env={"NOUGHTS_ADMIN_TOKEN": TOKEN})
    assert (await command.finish(), command.errors) == (1, "The site is not healthy: its store is down.\n")
    assert "players unknown" in command.output
    one_stopped = SiteStatus([NodeStatus("ant", healthy=True), NodeStatus("bee")], 0, 0, store_up=True, stored=None)
    assert words.fault(to_builtins(one_stopped)) == "Not every node is healthy: bee."


async def test_every_failure_is_one_line_and_status_1(lab):
    server = await lab.server(*WITH_AN_ADMIN)
    for args, token, expected in [
        (["status"], " ", "NOUGHTS_ADMIN_TOKEN is not set"),
        (["erase", "Ann"], TOKEN + "x", "not this server's admin token"),
        (["close", "K7QF2M"], TOKEN, "No room or tournament has that code"),
        (["block", "K7QF2M", "--days", "nan"], TOKEN, "more than 0 days"),
        (["block", "K7QF2M", "--report", "3f2a1c", "--name", "Ann"], TOKEN, "not both"),
    ]:
        assert expected in await run(lab, *args, "--server", server.address, token=token)


@pytest.mark.parametrize(
    ("server", "socket"),
    [
        (" a.test ", "wss://a.test/ws"),
        ("a.test:8765/games", "wss://a.test:8765/games/ws"),
        ("192.0.2.1:80", "wss://192.0.2.1:80/ws"),
        ("127.a.test", "wss://127.a.test/ws"),
        ("HTTP://a.test", "ws://a.test/ws"),
        ("ws://a.test:8765", "ws://a.test:8765/ws"),
        ("localhost", "ws://localhost:8765/ws"),
        ("[::1]:9", "ws://[::1]:9/ws"),
        ("0.0.0.0:9", "ws://0.0.0.0:9/ws"),
    ],
)
def test_the_token_goes_to_another_machine_with_tls_unless_the_address_says_not(server, socket, monkeypatch):
    monkeypatch.setenv("NOUGHTS_ADMIN_TOKEN", TOKEN)
    monkeypatch.setenv("NOUGHTS_SERVER", server)
    advice = words.blocked(
        Blocks([Block("3f2a1c", "K7QF2M", 0, "Ann", "2030-01-01T00:00:00Z")]), admin_of(None).address
    )
    advised = re.search(r"--server ([\w.:/\[\]]+\w)", advice)[1]
    assert {each.address.socket for each in (Admin(server, TOKEN), admin_of(None), admin_of(advised))} == {socket}


async def test_a_server_without_tls_is_not_sent_the_token_and_the_error_says_how_to_reach_it(lab, monkeypatch):
    server = await lab.server(*WITH_AN_ADMIN)
    monkeypatch.setattr(Address, "is_local", False)
    monkeypatch.setenv("no_proxy", "*")
    with pytest.raises(Unreachable, match="only with TLS, unless you write http://"):
        await Admin(server.address, TOKEN).query("status")
    async with Admin(server.site, TOKEN) as admin:
        assert (await admin.query("status"))["store_up"]


async def test_after_a_lost_answer_only_an_erasure_is_repeated_and_it_keeps_to_the_rate(lab):
    server = await lab.server("--admin-token", TOKEN, "--requests-per-second", "1")
    relay, ann = await lab.relay(server.port), await lab.peer(server, "create", name="Ann")

    async def losing_the_answer(request, event):
        await admin.query("status")
        relay.pipes[-1].lose_replies = True
        task = asyncio.create_task(request)
        await eventually(lambda: any(each["level"] == "warning" for each in server.logged(event)))
        relay.cut()
        await task

    async with Admin(relay.address, TOKEN) as admin:
        await losing_the_answer(admin.erase_page(erasing := Erasing("Ann", None, dry_run=False)), "admin_erase")
        assert erasing.is_done
        assert "may have been changed in places that are not listed" in words.erased(erasing)[-1]

        with pytest.raises(InDoubt, match=f"{ann.room} may or may not be closed"):
            await losing_the_answer(admin.close(ann.room), "admin_close")
        assert [event["code"] for event in server.logged("admin_close") if "code" in event] == [ann.room]

        async def has_met_the_limit():
            await admin.erase_page(Erasing("Ann", None, dry_run=True))
            return any("rate_limited" in name and count for name, count in (await server.metrics()).items())

        relay.pipes.clear()
        await eventually(has_met_the_limit)
        assert len(relay.pipes) == 1


@asynccontextmanager
async def live_view(server):
    async with Admin(server.address, TOKEN) as admin:
        screen = AdminScreen(admin, read(await admin.query("status"), SiteStatus), Unanswered())
        async with on_screen(screen) as pilot:
            yield pilot, admin


async def test_the_live_view_acts_only_on_the_row_and_the_person_that_it_named(lab):
    server = await lab.server(*WITH_AN_ADMIN)
    x, o = await public_pair(lab, server, server)
    async with live_view(server) as (pilot, admin):
        await shows(pilot, "2 players, 1 game in play", "Nodes (1)", MARKUP)
        await pilot.press("down")
        # Waiting rooms are listed first, so these push the selected one down, past the foot of the window.
        names = ["漢字" * 12, *(f"Cy {n}" for n in range(1, 15))]
        waiting = [await lab.peer(server, "create", name=name, public=True) for name in names]
        await shows(pilot, "Rooms (16)", x.room, "q quit", MARKUP)

        await pilot.press("b")
        await shows(pilot, f"Block whom in room {x.room}?", f"2 {MARKUP} (seat 1)")
        await pilot.press("2")
        await shows(pilot, f"Block {MARKUP} (seat 1 of room {x.room}) for 7 days", "Seated")
        await o.do("leave")
        await lab.peer(server, "join", room=x.room, name="Di")
        await pilot.press("y")
        await shows(pilot, "was not blocked", " Di ")

        await pilot.press("c")
        await shows(pilot, f"Close room {x.room}, of Ann and Di?")
        await pilot.press("y")
        await shows(pilot, f"Closed room {x.room}.", f"{x.room} has left the list")
        await pilot.press("c", "y", "b", "y")
        assert len((await admin.query("rooms"))["rooms"]) == 15

        await x.do("report_player", room=waiting[3].room, seat=0)
        await shows(pilot, "Reports (1)")
        await pilot.press("tab", "tab")
        server.kill()
        await shows(pilot, "Out of date")
        await server.start()
        await eventually(lambda: "Out of date" not in text_of(pilot))
        await pilot.press("b")
        await shows(pilot, f"Block Cy 3 (seat 0 of room {waiting[3].room})")
        await pilot.press("y")
        await shows(pilot, "Blocked Cy 3", "Reports (0)")
        [block] = (await admin.query("blocks"))["blocks"]
        assert f"unblock {block['id']}" in "".join(rows_of(pilot))


async def test_on_a_terminal_it_opens_the_view_which_ends_if_the_token_changes(lab):
    server = await lab.server(*WITH_AN_ADMIN)
    async with terminal(lab.folder, "admin", "--server", server.address, NOUGHTS_ADMIN_TOKEN=TOKEN) as (
        screen,
        process,
    ):
        await screen.shows("Reports (0)")
        server.kill()
        server.command[server.command.index(TOKEN)] = "another-token-altogether"
        await server.start()
        await screen.shows("not this server's admin token")
        assert await asyncio.to_thread(process.wait) == 1
        assert len(server.logged("admin_refused")) == 1
        assert TOKEN.encode() not in screen.output
