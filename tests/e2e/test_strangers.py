"""Reports, refused names, blocks, rooms that an admin closes, and the privacy page, as people meet them."""

import re
import shutil
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from noughts_cli import Client, Refused
from tests.harness.browser import PHONE, accessible, button, in_reach, options, status
from tests.harness.processes import http
from tests.harness.samples import SAMPLES
from tests.harness.screens import in_room, shows
from tests.harness.terminal import menu, terminal

TOKEN = "a-long-token-for-this-test-alone"
MINUTE = timedelta(minutes=1)
SAVED, REFUSED = "Your report has been saved", "is not allowed on this site"


@pytest.fixture
async def site(lab):
    words = lab.folder / "words.txt"
    words.write_text("rude")
    return await lab.server("--admin-token", TOKEN, "--blocked-words", str(words), "--no-limits")


@pytest.fixture
async def admin(lab, site):
    peer = await lab.peer(site)
    return lambda kind, **fields: peer.do(f"admin_{kind}", admin_token=TOKEN, **fields)


async def reports(admin):
    return sorted((each["name"], each["count"]) for each in (await admin("reports"))["reports"])


def problem(page):
    return page.locator("#problem")


def saved_name(page):
    return page.evaluate("localStorage['noughts.name']")


async def test_a_player_and_a_spectator_report_in_a_browser_and_a_block_leaves_friends(lab, site, admin, visit):
    x = await lab.peer(site, "create", name="<b>Ann", public=True)
    page = await visit(f"{site.site}/r/{x.room}", timezone_id="Australia/Sydney", **PHONE)
    await page.get_by_label("Your name").fill("Rude")
    await button(page, "Join").click()
    await expect(problem(page)).to_contain_text(REFUSED)
    await page.get_by_label("Your name").fill("Bo")
    await button(page, "Join").click()
    await x.until(lambda state: state["turn"])
    await x.do("move", cell="b2")
    await x.do("leave")
    watcher = await visit(page.url, **PHONE)
    for each, choices in ((page, ["Report <b>Ann"]), (watcher, ["Report <b>Ann", "Report Bo"])):
        await button(each, "Report").click()
        await expect(each.get_by_role("dialog").get_by_role("button")).to_have_text(["Cancel", *choices])
        await button(each, choices[-1]).click()
        await expect(each.locator("#reported")).to_contain_text(SAVED)
    assert await reports(admin) == [("<b>Ann", 1), ("Bo", 1)]
    await button(watcher, "Report").click()
    await accessible(watcher)

    [block] = (await admin("block", code=x.room, seat=1))["blocks"]
    await status(page, "This room has closed")
    end = datetime.fromisoformat(block["until"]).astimezone(ZoneInfo("Australia/Sydney"))
    # The page's clock and the server's may fall on either side of a minute.
    ends = re.compile(
        "|".join(f"ends on {it.day} {it:%B %Y at %H:%M}" for it in (end + MINUTE * n for n in (-1, 0, 1)))
    )
    await expect(page.locator("#seat-notice")).to_contain_text(ends)
    await page.get_by_role("link", name="New game").click()
    await button(page, "Quick match").click()
    await expect(problem(page)).to_contain_text("You can still play friends.")
    await expect(problem(page)).to_contain_text(ends)
    assert "noughts play --server" in (await lab.failure("play", "--public", "--server", site.address))[1]
    await button(page, "Play a friend").click()
    await status(page, "Waiting for an opponent")
    await lab.peer(site, "join", room=page.url[-6:])
    await status(page, "Your turn")
    await expect(button(page, "Report")).to_be_hidden()


async def test_a_browser_asks_for_another_name_where_it_is_typed_and_a_closed_seek_stays_closed(
    lab, site, admin, visit
):
    page = await visit(site.site, **PHONE)
    await options(page)
    for label, way in (("Title", "Host a tournament"), ("Your name", "Quick match")):
        await page.get_by_label(label).fill("so rude")
        await options(page)
        await button(page, way).click()
        await expect(page.get_by_label(label)).to_be_focused()
        await expect(problem(page)).to_contain_text(REFUSED)
        for part in (problem(page), page.get_by_label(label)):
            await expect(part).to_be_in_viewport(ratio=0.99)
    assert await saved_name(page) == ""
    await page.keyboard.type("Ann")
    await button(page, "Quick match").click()
    await page.wait_for_url(re.compile("/r/"))
    await admin("close", code=page.url[-6:])
    await status(page, "This room has closed")
    await in_reach(page.get_by_role("link", name="New game"))
    assert (await (await lab.peer(site)).do("quick_match"))["status"] == "waiting"

    code = (await lab.peer(site, "create_tournament")).tournament["code"]
    await page.goto(f"{site.site}/t/{code}")
    await page.get_by_label("Your name").fill("rude")
    await button(page, "Join").click()
    await expect(problem(page)).to_contain_text(REFUSED)
    assert await saved_name(page) == "Ann"
    await admin("close", code=code)
    await status(page, "This tournament has been deleted")


def names_in(state):
    return {each["name"] for each in state["players"].values()}


async def test_a_browser_shows_a_remembered_name_once_before_strangers_get_it(lab, server, visit):
    page = await visit(server.site, **PHONE)
    await page.evaluate("localStorage['noughts.name'] = 'Robin Example'")
    await page.reload()
    stranger = await lab.peer(server, "quick_match", name="Cy")
    await button(page, "Quick match").tap()
    await button(page, "Cancel").tap()
    await button(page, "Quick match").tap()
    box = page.get_by_role("textbox", name="Strangers will see this name")
    await expect(box).to_have_value("Robin Example")
    await in_reach(box, button(page, "Use this name"))
    await accessible(page)
    await box.fill("Rob")
    await box.press("Enter")
    assert names_in(await stranger.until(lambda state: state["turn"])) == {"Cy", "Rob"}
    await stranger.do("resign")
    await status(page, "You win")
    await in_reach(button(page, "Rematch"), button(page, "New opponent"), button(page, "Review"))
    await button(page, "New opponent").tap()
    await expect(page.locator("#seen-as")).to_have_text("Strangers will see you as Rob.")

    host = await lab.peer(server, "create_tournament")
    await page.goto(f"{server.site}/t/{host.tournament['code']}")
    await button(page, "Join").tap()
    await expect(page.locator("#own")).to_contain_text("Rob")
    assert await saved_name(page) == "Rob"
    await host.do("rename_player", player=1, name="Bo")
    await expect(page.locator("#own")).to_contain_text("Bo")
    assert "Rob" not in await page.evaluate("localStorage['noughts.name'] + localStorage['noughts.name-for-strangers']")


async def test_a_terminal_gives_strangers_only_a_name_that_was_shown_for_them(lab, server):
    (home := lab.folder / "noughts").mkdir()
    shutil.copy(SAMPLES / "3/name.json", home)
    where, host = ("--server", server.address, "--plain"), await lab.peer(server, "create_tournament")
    for command in (("join", host.tournament["code"]), ("play", "--one-device")):
        async with terminal(lab.folder, *command, "--name", "Robin Example", *where) as (screen, _):
            await screen.shows("You are in as" if command[0] == "join" else "to move")
    x = await lab.peer(server, "create", name="Cy", public=True)
    async with terminal(lab.folder, "join", x.room, *where) as (screen, _):
        await screen.shows("Press Enter for Zoë 李, or type another")
        screen.type(b"Zed\n")
        assert names_in(await x.until(lambda state: state["turn"])) == {"Cy", "Zed"}
    async with terminal(lab.folder, "play", "--quick", *where[:2]) as (screen, _):
        await screen.shows("Looking for")
        assert b"Strangers will see you as Zed." in screen.output
    async with menu(lab.folder, server.address, "--plain") as (screen, _):
        screen.type(b"name Ann\n")
        await screen.shows("You play as Ann")
    stranger = await lab.peer(server, "quick_match", name="Cy")
    async with terminal(lab.folder, "resume", "--plain") as (screen, _):
        screen.type(b"\n")
        assert names_in(await stranger.until(lambda state: state["turn"])) == {"Cy", "Ann"}
    async with terminal(lab.folder, "join", host.tournament["code"], "--name", "Ann", *where) as (screen, _):
        await screen.shows("You are in as Ann")
        await host.do("rename_player", player=2, name="Otter")
        await screen.shows("Otter")
    assert "Ann" not in (home / "name.json").read_text()


async def test_a_terminal_asks_for_another_name_and_reports_only_whom_it_named(lab, site, admin):
    x = await lab.peer(site, "create", name="Ann", public=True)
    host = await lab.peer(site, "create_tournament")
    code, where = host.tournament["code"], ("--server", site.address, "--plain")
    assert "Give it with --name." in (await lab.failure("join", code, "--name", "rude", *where))[1]
    async with terminal(lab.folder, "join", code, *where) as (screen, _):
        screen.type(b"rude\n")
        await screen.shows("Type another name:")
        assert [each for each in lab.folder.glob("noughts/**/*.json") if "rude" in each.read_text()] == []
        screen.type(b"Bo\n")
        await screen.shows("You are in as Bo")
    async with terminal(lab.folder, "join", code, "--name", "rude", *where) as (screen, _):
        await screen.shows("Type another name:")
        screen.type(b"Bo\n")
        await screen.shows("You are in as Bo")
        await admin("close", code=code)
        await screen.shows("whoever runs the site has closed it")
    async with terminal(lab.folder, "join", x.room, "--name", "rude", *where) as (screen, _):
        await screen.shows("Type another name:")
        assert "rude" not in (lab.folder / "noughts/name.json").read_text()
        screen.type(b"Bo\n")
        await screen.shows("You are O")
        screen.type(b"report x\n")
        await screen.shows("Report Ann (X) to whoever runs this site? If so, type: report X")
        await x.do("leave")
        await lab.peer(site, "join", room=x.room, name="Cy")
        await screen.shows("Cy (X)")
        screen.type(b"report x\nreport\nreport x\n")
        await screen.shows("Your report was not saved. That player has left")
        await screen.shows(SAVED)
        assert await reports(admin) == [("Cy", 1)]
        await admin("close", code=x.room)
        await screen.shows("The server has closed the room.")


async def test_a_blocked_player_is_told_at_once_when_it_ends_in_their_own_time(lab, site, admin):
    where, zone = ("--server", site.address, "--plain"), timezone(timedelta(hours=11))
    async with terminal(lab.folder, "play", "--public", *where, TZ="XXX-11") as (screen, _):
        await screen.shows("Waiting for an opponent")
        [block] = (await admin("block", code=re.search(r"Room (\w+)", screen.output.decode())[1], seat=0))["blocks"]
        until = datetime.fromisoformat(block["until"]).astimezone(zone)
        ends = [f"This ends on {until + timedelta(seconds=by):%d %b at %H:%M}.".encode() for by in (0, 10)]
        await screen.shows("This ends on")
        assert any(each in screen.output for each in ends)
    async with terminal(lab.folder, "play", "--quick", *where, TZ="XXX-11") as (screen, _):
        await screen.shows("To invite a friend")
        assert any(each in screen.output for each in ends)


async def test_the_full_screen_and_the_api_report(lab, site, admin):
    async with in_room(site, public=True) as (pilot, client), Client(site.address) as watcher:
        await pilot.press("f")
        await shows(pilot, "Only another person")
        await lab.peer(site, "join", room=client.state.room, name="[b]Bo")
        await shows(pilot, "[b]Bo")
        await pilot.press("f")
        await shows(pilot, "Report [b]Bo (O)")
        await pilot.press("y")
        await shows(pilot, SAVED)
        await watcher.watch(client.state.room)
        for _ in range(2):
            await watcher.report_player(1)
        with pytest.raises(Refused, match="no other person"):
            await client.report_player(0)
    assert await reports(admin) == [("[b]Bo", 2)]


async def test_the_privacy_page_tells_of_this_very_server(lab, server, visit):
    page = await visit(server.site)
    await page.get_by_role("link", name="Privacy").click()
    for words in ("1 day after", "for 14 days", "30 days after", "7 days after", "10 minutes", "1 hour"):
        await expect(page.get_by_role("main")).to_contain_text(words)
    await accessible(page)
    own = await lab.server("--no-strangers", "--room-ttl", "5400", "--contact", "Jo <jo@example.org> {{room}}")
    text = (await http(own.port, "/privacy/"))[2].decode().partition("<main")[2]
    assert all(words in text for words in ("90 minutes after", "for 21 hours"))
    assert ("fingerprint" in text, "Jo &lt;jo@example.org&gt; {{room}}" in text) == (False, True)


async def test_the_widest_name_fits_the_dialog_that_reports_it(lab, site, visit):
    x = await lab.peer(site, "create", name="W" * 24, public=True)
    await lab.peer(site, "join", room=x.room)
    page = await visit(f"{site.site}/r/{x.room}", **PHONE)
    await button(page, "Report").click()
    await expect(page.get_by_role("dialog")).to_contain_text("WWW")
    assert await page.get_by_role("dialog").evaluate("(it) => it.scrollWidth - it.clientWidth") == 0
