"""The browser client as people on phones use it: a bad link, a second tab and a second tap."""

import re

from playwright.async_api import expect

from tests.harness.browser import OUTAGE, PHONE, accessible, button, cell, guest, mark, status
from tests.harness.peer import play


async def over_a_relay(lab, server):
    relay = await lab.relay(server.port)
    return relay, f"http://{relay.address}"


def stall(relay):
    """Nothing more gets through, and nothing says so."""
    relay.cut_off = True


async def tap_twice(page, control, between=None):
    """Two taps of a finger, 0.4 s apart by their own timestamps, whatever `between` takes."""
    await control.scroll_into_view_if_needed()
    box, devtools = await control.bounding_box(), await page.context.new_cdp_session(page)
    finger = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    # Chromium crashes on a tap that is stamped earlier than the page's own start.
    first = await page.evaluate("Math.max(Date.now() - 400, performance.timeOrigin + 10)") / 1000
    for at in (first, first + 0.4):
        for kind, points in (("touchStart", finger), ("touchEnd", [])):
            await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at})
        if between and at == first:
            await between()


async def test_a_join_whose_reply_is_lost_seats_the_guest_once(visit, lab, server):
    x, (relay, site) = await lab.peer(server, "create", name="Ann"), await over_a_relay(lab, server)
    page = await visit(f"{site}/r/{x.room}", **PHONE)
    await status(page, "Ann is waiting")
    for pipe in relay.pipes:
        pipe.lose_replies = True
    await button(page, "Join").click()
    await expect(button(page, "Join")).to_have_attribute("aria-busy", "true")
    await status(page, "Ann's turn")
    await x.do("move", cell="b2")
    await mark(page, "a1")


async def test_a_second_tab_takes_up_the_seat_that_the_first_took(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    second = await visit(f"{server.site}/r/{x.room}")
    await status(second, "Ann is waiting")
    first = await guest(visit, second.url, beside=second)
    await first.close()
    await x.do("move", cell="b2")
    await mark(second, "a1")


async def test_a_mark_shows_at_once_and_is_taken_back_with_the_reason(visit, lab, server):
    visit.expected = OUTAGE
    x, (relay, site) = await lab.peer(server, "create", clock={"initial": 300}), await over_a_relay(lab, server)
    page = await guest(visit, f"{site}/r/{x.room}", **PHONE)
    for name, reply in (("b2", "a1"), ("c3", None)):
        await x.do("move", cell=name)
        await (mark(page, reply) if reply else status(page, "Your turn"))
        await x.until(lambda state, reply=reply: state["turn"] == ("X" if reply else "O"))
    stall(relay)
    await cell(page, "a3").click()
    await expect(cell(page, "a3")).to_have_accessible_name("a3, O, sending")
    await expect(page.locator("#offline")).to_contain_text("Your clock may be running")
    clock = page.locator("#player-near .clock")
    await expect(clock).not_to_have_text(await clock.inner_text())
    await x.do("resign")
    relay.mend()
    await expect(page.locator("#problem")).to_contain_text("Your move a3 was not played.")
    await expect(cell(page, "a3")).to_have_accessible_name("a3, empty")
    await x.do("rematch")
    await expect(button(page, "Accept rematch")).to_be_visible()
    await expect(page.locator("#problem")).to_be_visible()
    await button(page, "Accept rematch").click()
    await expect(page.locator("#problem")).to_be_hidden()


async def test_a_page_moves_off_a_node_that_has_lost_its_store(visit, lab):
    visit.expected = OUTAGE
    redis = await lab.redis()
    to_redis = await lab.relay(redis.port)
    doomed, healthy = [await lab.server("--redis", url) for url in (f"redis://{to_redis.address}", redis.url)]
    x, (door, site) = await lab.peer(healthy, "create"), await over_a_relay(lab, doomed)
    page = await guest(visit, f"{site}/r/{x.room}")
    to_redis.kill()
    await expect(page.locator("#offline")).to_contain_text("cannot save just now")
    door.target = healthy.port
    await x.do("move", cell="b2")
    await mark(page, "a1")
    await expect(page.locator("#offline")).to_be_hidden()


async def test_every_page_says_that_a_game_is_waiting(visit, lab, server):
    visit.expected = "404"
    x = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await x.do("move", cell="b2")
    for path in ("/", "/solve", "/practice", "/nowhere", f"/r/{(await lab.peer(server, 'create')).room}"):
        await page.goto(server.site + path)
        banner = page.get_by_role(
            "link", name=re.compile(r"Your turn (in another game, )?against Ann. Come back within \d+")
        )
        await expect(banner).to_be_in_viewport(ratio=1)
    await accessible(page)
    await banner.click()
    await status(page, "Your turn")
    await expect(page.locator("#your-move")).to_be_hidden()


async def test_a_second_tap_does_nothing_and_leaving_asks_first(visit, lab, server):
    x = await lab.peer(server, "create")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await x.do("offer_draw")
    await tap_twice(page, button(page, "Accept draw"), lambda: status(page, "Draw"))
    await button(page, "Leave room").press("Enter")
    await button(page, "Stay").press("Enter")
    assert (await x.do("rematch"))["rematch_offer"] == "X"

    await page.goto(f"{server.site}/solve")
    await tap_twice(page, cell(page, "b2"), lambda: status(page, "O to move"))
    await cell(page, "a1").press("Enter")
    await expect(page).to_have_url(re.compile("board=----X-O--"))
    await status(page, "X to move")
    jump = "undo => { const top = undo.offsetTop; undo.click(); return Math.abs(undo.offsetTop - top); }"
    assert await button(page, "Undo").evaluate(jump) <= 1
    await cell(page, "a1").press("Enter")
    await tap_twice(page, button(page, "Undo"))
    await expect(page).to_have_url(re.compile("board=---------"))

    await page.goto(f"{server.site}/practice")
    await expect(page.locator("#rules")).not_to_be_empty()
    await tap_twice(page, cell(page, "a1"))
    await cell(page, "b2").press("Enter")
    await expect(button(page, re.compile("picked$"))).to_have_count(2)

    await page.goto(server.site)
    await page.get_by_label("Have a room code?").fill(x.room)
    await tap_twice(page, button(page, "Open room"))
    await expect(button(page, "Accept rematch")).to_be_visible()
    await expect(page.locator("#problem")).to_be_hidden()


async def test_what_cannot_be_done_is_disabled_and_says_why(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann", public=True)
    page = await visit(f"{server.site}/r/{x.room}", **PHONE)
    await status(page, "Ann is waiting")
    await expect(page.locator("#board")).to_be_hidden()
    await button(page, "Join").press("Enter")
    await expect(button(page, "Leave room")).to_be_visible()
    await x.do("move", cell="b2")
    await expect(page.locator("#countdown")).to_have_text(re.compile(r"You have 1\d\d"))
    await expect(button(page, "Leave room")).to_be_hidden()
    for offer, decline, why in (
        ("Offer draw", "decline_draw", "Make a move before"),
        ("Rematch", "decline_rematch", "again in"),
    ):
        await button(page, offer).press("Enter")
        await x.until(lambda state: state["draw_offer"] or state["rematch_offer"])
        await x.do(decline)
        await page.reload()
        await expect(button(page, offer)).to_be_disabled()
        await expect(page.locator("#why-no-offer")).to_contain_text(why)
        await accessible(page)
        if offer == "Offer draw":
            await x.do("resign")


async def test_a_player_changes_their_name_in_the_room(visit, lab, server):
    x = await lab.peer(server, "create", name="Perfect bot")
    page = await guest(visit, f"{server.site}/r/{x.room}", name="", **PHONE)
    await expect(page.locator(".badge:visible")).to_have_count(0)
    await button(page, "Change name").click()
    await page.get_by_label("New name").fill("B" * 25)
    await button(page, "Save name").click()
    await expect(page.locator("#renaming #problem")).to_contain_text("up to 24 characters")
    await accessible(page)
    await page.get_by_label("New name").fill("Bo")
    await expect(page.locator("#problem")).to_be_hidden()
    await button(page, "Save name").click()
    await x.until(lambda state: state["players"]["O"]["name"] == "Bo")
    await x.do("rename", name="Ann")
    await expect(page.locator("#note")).to_have_text("Perfect bot is now called Ann.")


async def test_the_solver_and_practice_show_nothing_false_on_a_stalled_link_and_catch_up(visit, lab, server):
    visit.expected = OUTAGE
    relay, site = await over_a_relay(lab, server)
    solver = await visit(f"{site}/solve")
    practice = await visit(f"{site}/practice")
    await expect(solver.locator(".chips button")).to_have_count(9)
    await expect(practice.locator("#rules")).not_to_be_empty()
    stall(relay)
    for name in ("a1", "b2", "c3"):
        await cell(solver, name).click()
        await cell(practice, name).click()
    await expect(cell(practice, "c3")).to_have_accessible_name("c3, empty, checking")
    for page in (solver, practice):
        await expect(page.locator("#offline")).to_be_visible()
    assert await solver.locator(".chips button").count() == 0
    relay.mend()
    await expect(solver.locator(".chips button")).to_have_count(6)
    await expect(practice.locator("#prompt")).to_contain_text("Found 1 of 8")
    for page in (solver, practice):
        await expect(page.locator("#offline")).to_be_hidden()


async def test_the_public_list_marks_a_finished_game_and_is_not_left_stale(visit, lab):
    visit.expected = OUTAGE
    server = await lab.server()
    await play(*await lab.pair(server, public=True), "a1 b1 a2 b2 a3")
    page = await visit(server.site)
    await expect(page.locator("#public-rooms li")).to_have_text(["Ann v Bo Finished See"])
    server.kill()
    await expect(page.locator("#no-rooms")).to_have_text("Couldn't load the list just now.")
    await expect(page.locator("#public-rooms li")).to_have_count(0)
    await server.start()
    await expect(page.get_by_role("heading", name="Public rooms")).to_be_hidden()
    await expect(page.locator("#offline")).to_be_hidden()
