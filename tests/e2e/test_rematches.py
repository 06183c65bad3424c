"""Rematches in a browser, on the room's terms or on new ones."""

import re

from playwright.async_api import expect

from tests.harness.browser import (
    PHONE,
    accessible,
    button,
    cell,
    guest,
    in_reach,
    options,
    skip_ahead,
    status,
)

ACCEPT_AS_IT_COMES = """new MutationObserver((_, observer) => (observer.disconnect(), accept.click()))
    .observe(offer, { childList: true })"""


async def test_new_terms_are_shown_before_they_are_accepted_and_suggested_after_two_draws(visit, lab, two_nodes):
    ann = await lab.peer(two_nodes[0], "create", name="Ann", patient=True)
    page = await guest(visit, f"{two_nodes[1].site}/r/{ann.room}", **PHONE)
    suggestion = button(page, re.compile("Try tricky starts on a fast clock$"))
    answers = [button(page, name) for name in ("Accept rematch", "Decline", "Mix it up")]

    async def draw():
        await ann.do("offer_draw")
        await button(page, "Accept draw").press("Enter")
        await ann.until(lambda state: state["result"])

    await draw()
    await button(page, "Mix it up").press("Enter")
    await page.get_by_label("Clock").select_option("300+5")
    await accessible(page)
    await expect(suggestion).to_be_hidden()
    await button(page, "Offer rematch").tap()
    state = await ann.until(lambda state: state["rematch_offer"])
    assert state["rematch_terms"] == {"clock": {"initial": 300, "increment": 5}}

    async def offer(clock):
        # Ann may hear of the last offer before this page has its answer and closes the dialog.
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await button(page, "Mix it up").press("Enter")
        await page.get_by_label("Clock").select_option(clock)
        await button(page, "Offer rematch").press("Enter")

    await offer("60+2")
    await ann.until(lambda state: state["rematch_terms"] == {"clock": {"initial": 60, "increment": 2}})
    await ann.do("rematch", terms={"sharp": True})
    await in_reach(*answers)
    await offer("60+2")
    await ann.until(lambda state: state["rematch_terms"] == {"clock": {"initial": 60, "increment": 2}, "sharp": True})
    await expect(page.get_by_role("dialog")).to_be_hidden()
    await expect(page.locator("#offer")).to_contain_text("You offered a rematch. It has tricky starts, and a clock")
    await page.evaluate(ACCEPT_AS_IT_COMES)
    await ann.do("rematch", terms={"sharp": True})
    await expect(page.locator("#problem")).to_contain_text("The offer has just changed.")
    await expect(page.locator("#offer")).to_have_text("Ann offers a rematch. It has tricky starts, and no clock.")
    await in_reach(page.locator("#offer"), *answers[:2])
    await skip_ahead(page, 1000)
    await button(page, "Accept rematch").press("Enter")
    state = await ann.until(lambda state: state["game"] == 2)
    assert (state["sharp"], state["time_control"]) == (True, None)
    await draw()
    await in_reach(button(page, "Mix it up"), suggestion)
    await accessible(page)
    await suggestion.tap()
    state = await ann.until(lambda state: state["rematch_offer"])
    assert state["rematch_terms"] == {"clock": {"initial": 15, "increment": 1}, "sharp": True}


async def test_a_rematch_from_sharp_starts_against_the_bot_stays_in_the_room(visit, server):
    page = await visit(server.site)
    await options(page)
    await page.get_by_label("Tricky starts").check()
    await page.get_by_label("Mark").select_option("O")
    await status(page, "Tap for a tricky start")
    await cell(page, "b2").click()
    for name in ("Resign", "Yes, resign", "Rematch"):
        await button(page, name).press("Enter")
    await expect(page.locator("#announcer")).to_contain_text("Game 2 begins. You are X.")
    await expect(page.locator("#facts")).to_contain_text("Tricky starts")
