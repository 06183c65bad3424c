"""On a bad link every tap lands, or the page names what did not happen. Notices go when their cause does."""

import re

from playwright.async_api import expect

from tests.harness.browser import OUTAGE, PHONE, accessible, button, cell, guest, in_reach, status


async def on_turn_behind_a_relay(visit, lab, server):
    visit.expected = OUTAGE
    x, relay = await lab.peer(server, "create", name="Ann"), await lab.relay(server.port)
    page = await guest(visit, f"http://{relay.address}/r/{x.room}", **PHONE)
    await x.do("move", cell="b2")
    await status(page, "Your turn")
    return x, relay, page


async def resign(page):
    await button(page, "Resign").tap()
    await button(page, "Yes, resign").tap()


async def test_a_move_an_offer_and_a_resignation_wait_their_turns_and_all_happen(visit, lab, server):
    x, relay, page = await on_turn_behind_a_relay(visit, lab, server)
    relay.hold()
    await cell(page, "a1").tap()
    await cell(page, "c3").tap()
    await expect(page.locator("#problem")).to_have_text("Your move a1 is still on its way.")
    await button(page, "Offer draw").tap()
    await resign(page)
    await expect(page.locator("#under-way")).to_have_text("Offering a draw… Resigning…")
    relay.release()
    await expect(page.locator("#cause")).to_have_text("You resigned.")
    await expect(page.locator("#announcer")).to_contain_text(re.compile("You played a1.*You offered a draw.*resigned"))
    await expect(page.locator("#problem")).to_be_hidden()
    assert (await x.until(lambda state: state["result"]))["moves"] == ["b2", "a1"]


async def test_each_request_that_fails_is_named_though_its_control_has_gone(visit, lab, server):
    x, relay, page = await on_turn_behind_a_relay(visit, lab, server)
    relay.cut_off = True
    await cell(page, "a1").tap()
    await button(page, "Offer draw").tap()
    await x.do("resign")
    relay.mend()
    await expect(page.locator("#problem")).to_have_text(re.compile("move a1 was not played.*Couldn't offer a draw"))
    await expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
    sentences = (await page.locator("#problem").inner_text()).removesuffix(".").split(". ")
    assert len(set(sentences)) == len(sentences)
    await accessible(page)


async def test_no_move_is_taken_behind_a_resignation(visit, lab, server):
    _, relay, page = await on_turn_behind_a_relay(visit, lab, server)
    relay.kill()
    await resign(page)
    await cell(page, "a1").press("Enter")
    await expect(page.locator("#problem")).to_have_text("Your move a1 was not played, as you are resigning.")
    await expect(page.locator("#offline")).to_be_visible()
    await expect(page.locator("#player-near .presence")).to_have_text("you")
    await expect(page.locator(".notices .alert:visible")).to_have_text([re.compile("^Resigning… Connection lost")])
    await in_reach(button(page, "Resign"))


async def test_crossed_rematch_offers_leave_the_answers_in_sight(visit, lab, server):
    x, relay, page = await on_turn_behind_a_relay(visit, lab, server)
    await x.do("resign")
    await status(page, "You win!")
    relay.hold()
    await button(page, "Rematch").tap()
    await relay.until_holding()
    await x.do("rematch", terms={"clock": {"initial": 300, "increment": 5}})
    relay.release()
    await expect(page.locator("#problem")).to_contain_text("A different rematch")
    await in_reach(page.locator("#offer"), *(button(page, name) for name in ("Accept rematch", "Decline", "Mix it up")))
    await accessible(page)


async def test_a_tap_on_the_front_page_that_was_given_up_is_still_named_when_the_link_is_back(visit, lab, server):
    visit.expected = OUTAGE
    relay, page = await lab.relay(server.port), await visit("about:blank", **PHONE)
    await page.clock.install()
    await page.goto(f"http://{relay.address}")
    await status(page, "Tap a square")
    relay.kill()
    await button(page, "Play a friend").tap()
    await expect(page.locator("#offline")).to_be_visible()
    await page.clock.fast_forward(13_000)
    await expect(page.locator("#problem")).to_be_visible()
    await relay.start(relay.port)
    await expect(page.locator("#offline")).to_be_hidden()
    await expect(page.locator("#problem")).to_have_text("Your game was not started. The server could not be reached.")


async def test_requests_that_wait_in_a_closed_tab_happen_or_are_named_on_any_page(visit, lab, server):
    x, relay, page = await on_turn_behind_a_relay(visit, lab, server)
    await cell(page, "a1").tap()
    await x.until(lambda state: state["turn"] == "X")
    await status(page, "Ann's turn")
    relay.cut_off = True
    await button(page, "Offer draw").tap()
    await resign(page)
    tab = await visit("about:blank", beside=page)
    await page.close()
    await x.do("move", cell="c3")
    relay.mend()
    await tab.goto(f"http://{relay.address}/privacy")
    await expect(tab.locator("#not-done")).to_contain_text(f"{x.room} · Couldn't offer a draw.")
    assert (await x.until(lambda state: state["result"]))["result"]["reason"] == "resignation"
    await accessible(tab)
    await button(tab, "Close").tap()
    await expect(tab.locator("#not-done")).to_be_hidden()


async def test_the_notice_that_someone_else_took_the_seat_goes_once_it_is_free_again(visit, lab, server):
    x, relay = await lab.peer(server, "create", name="Ann"), await lab.relay(server.port)
    page = await visit(f"http://{relay.address}/r/{x.room}", **PHONE)
    await status(page, "Ann is waiting")
    relay.hold()
    await button(page, "Join").tap()
    quicker = await lab.peer(server, "join", room=x.room)
    relay.release()
    await expect(page.locator("#seat-notice")).to_contain_text("Someone else took the seat")
    await expect(page.locator("#facts")).to_contain_text("1 watching")
    await quicker.ask("leave")
    await status(page, "Ann is waiting")
    await expect(page.locator("#seat-notice")).to_be_hidden()
