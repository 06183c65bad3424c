"""Two people who play on one device."""

import re

from playwright.async_api import expect

from tests.harness.browser import (
    OUTAGE,
    PHONE,
    SAVED_TOKENS,
    accessible,
    button,
    cell,
    in_reach,
    status,
)
from tests.harness.processes import eventually


async def test_two_people_play_on_one_device_through_a_lost_frame_and_a_reload(visit, lab, server):
    visit.expected = OUTAGE
    relay = await lab.relay(server.port)
    page = await visit(f"http://{relay.address}", **PHONE)
    await in_reach(button(page, "Play on one device"), page.locator("summary"))
    await eventually(lambda: any(b"GET /ws" in request for pipe in relay.pipes for request in pipe.requests))
    # Holds up the second seat's socket.
    relay.hold(b"GET /ws")
    await button(page, "Play on one device").tap()
    await relay.until_holding()
    await status(page, "Connecting…")
    relay.cut()
    relay.release()
    await page.reload()
    await status(page, "Player 1 (X) to move")
    await button(page, "Change names").tap()
    await page.get_by_label("First player's name").fill("Ann")
    await page.get_by_label("Second player's name").fill("Bo")
    await button(page, "Save names").tap()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert await page.evaluate("localStorage['noughts.name']") is None
    for name, then in (("a1", "Bo (O)"), ("b1", "Ann (X)"), ("a2", "Bo (O)"), ("b2", "Ann (X)"), ("a3", "wins")):
        if name == "b2":
            relay.cut()
        await cell(page, name).tap()
        await status(page, then)
    await button(page, "Rematch").tap()
    await status(page, "Bo (X) to move")
    await accessible(page)
    await button(page, "Offer draw").tap()
    await button(page, "Accept draw").press("Enter")
    await button(page, "Rematch").press("Enter")
    await cell(page, "b2").tap()
    await status(page, "Bo (O) to move")

    other_tab = await visit(f"http://{relay.address}", beside=page)
    await expect(other_tab.locator("#your-games li")).to_have_text([re.compile("^Ann v Bo On one device")])
    await expect(other_tab.locator("#your-move")).to_be_hidden()
    await other_tab.locator("#your-games a").click()
    await button(other_tab, "Resign").click()
    await button(other_tab, "Yes, resign").click()
    await expect(page.locator("#cause")).to_have_text("Bo (O) resigned.")
    await expect(page.locator("#series")).to_have_text(re.compile(r"2\D+0 1 drawn"))
    await button(page, "Review").tap()
    await status(page, "Ann (X) wins: Bo (O) resigned")
    await page.close()
    await button(other_tab, "Leave room").click()
    await button(other_tab, "Yes, leave").click()
    await status(other_tab, "Tap a square to play")
    assert await other_tab.evaluate(SAVED_TOKENS) == []
