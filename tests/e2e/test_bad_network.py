"""The browser client on a link that stalls, breaks or loses a reply."""

import re

from playwright.async_api import expect

from tests.harness.browser import (
    OUTAGE,
    PHONE,
    button,
    cell,
    guest,
    host,
    mark,
    status,
)


async def over_a_relay(lab, server):
    relay = await lab.relay(server.port)
    return relay, f"http://{relay.address}"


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


def stall(relay):
    """Nothing more gets through, and nothing says so."""
    relay.cut_off = True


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
    x, (relay, site) = await lab.peer(healthy, "create"), await over_a_relay(lab, doomed)
    page = await guest(visit, f"{site}/r/{x.room}")
    to_redis.kill()
    await expect(page.locator("#offline")).to_contain_text("cannot save just now")
    relay.target = healthy.port
    await x.do("move", cell="b2")
    await mark(page, "a1")
    await expect(page.locator("#offline")).to_be_hidden()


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


async def test_a_reload_and_a_restarted_server_put_the_player_back(visit, lab):
    visit.expected = OUTAGE
    server = await lab.server()
    x = await host(visit, server.site)
    o = await guest(visit, x.url)
    await mark(x, "b2")
    await o.reload()
    await mark(o, "a1")
    server.kill()
    await expect(x.locator("#offline")).to_be_visible()
    await cell(x, "c3").click()
    await expect(cell(x, "c3")).to_have_accessible_name("c3, X, sending")
    await server.start()
    await mark(o, "a3")
    await expect(x.locator("#offline")).to_be_hidden()
    await x.goto(server.site)
    await x.get_by_role("link", name=re.compile("^Bo.*Return")).click()
    await status(x, "Your turn")


async def test_a_connection_that_dies_silently_is_replaced(visit, lab, server):
    relay = await lab.relay(server.port)
    page = await host(visit, f"http://127.0.0.1:{relay.port}")
    await expect(page.locator("#qr")).to_have_js_property("complete", True)
    for pipe in relay.pipes:
        pipe.lose_requests = pipe.lose_replies = True
    await lab.peer(server, "join", room=page.url[-6:])
    await status(page, "Your turn")
