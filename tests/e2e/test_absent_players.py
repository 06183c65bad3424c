"""A browser's game that waits for a friend who is away, or who has yet to come."""

from playwright.async_api import expect

from tests.harness.admin import PUBLIC, Admin
from tests.harness.browser import (
    PHONE,
    accessible,
    button,
    host,
    in_reach,
    mark,
    status,
)

A_YEAR_PASSES = """() => Object.keys(localStorage).forEach((key) =>
    localStorage[key] = localStorage[key].replace(/"usedAt":\\d+/, `"usedAt":${Date.now() - 365 * 864e5}`))"""
NOTE_AWAY = """new MutationObserver(() => (window.wasForetold ||= /claim the win in \\d/.test(away.textContent)))
    .observe(away, { childList: true })"""


async def test_a_friend_is_waited_for_until_the_one_who_stayed_claims(visit, lab):
    server = await lab.server("--grace", "1")
    page = await host(visit, server.site, **PHONE)
    room = page.url
    gone = await lab.peer(server, "join", room=room[-6:], name="Cy")
    gone.drop()
    await button(page, "Free the seat").tap()
    await button(page, "Yes, free it").press("Enter")
    await status(page, "Waiting for an opponent")
    bo = await lab.peer(server, "join", room=room[-6:], name="Bo")
    await status(page, "Your turn")

    await page.goto(f"{server.site}/solve")
    await page.evaluate(A_YEAR_PASSES)
    await page.goto(server.site)
    await expect(page).to_have_title("● Your turn against Bo · noughts")
    await expect(page.locator("#your-move")).to_have_text("Your turn against Bo. Return")
    await page.locator("#your-move").tap()
    await mark(page, "b2")
    await bo.do("offer_draw")
    await page.evaluate(NOTE_AWAY)
    bo.drop()
    await page.wait_for_function("() => window.wasForetold")
    await expect(page.locator("#away")).to_have_text("Bo is away. The game will wait.")
    await button(page, "Claim the win").press("Enter")
    await expect(button(page, "Keep waiting")).to_be_focused()
    await accessible(page)
    await page.goto(server.site)
    await expect(page.locator("#your-games")).to_contain_text("Bo's turn · You are offered a draw")
    await expect(page.locator("#your-move")).to_contain_text("Bo offers a draw.")
    await page.goto(room)
    await button(page, "Claim the win").tap()
    await button(page, "Yes, claim it").press("Enter")
    await status(page, "You win!")


async def test_an_arranged_match_says_who_is_awaited_and_that_leaving_resigns(visit, lab):
    server = await lab.server(*PUBLIC)
    match = await (await Admin.on(lab, server)).do("arrange", players=[{"name": "Ann"}, {"name": "Bo"}])
    room = f"{server.site}/r/{match['room']}"
    ann, bo = (f"{room}#key={each['token']}" for each in match["players"])
    watcher = await visit(room, **PHONE)
    await status(watcher, "Waiting for Ann (X) and Bo (O)")
    await expect(watcher.locator("[name=description]")).to_have_attribute("content", "A game of noughts and crosses")
    page = await visit(ann, **PHONE)
    await status(page, "Waiting for Bo")
    await status(watcher, "Waiting for Bo (O)")
    await expect(page.locator("#away")).to_have_text("You can make your move while you wait.")
    offered = ["Resign", "Continue on another device", "Leave room"]
    await expect(page.locator(".panel button:visible")).to_have_text(offered)
    await expect(page.locator(".room")).not_to_contain_text("offline")
    await in_reach(page.locator("#board"), page.locator("#away"))
    await button(page, "Leave room").tap()
    await expect(page.get_by_role("dialog")).to_contain_text("Leave and resign this game?")

    await page.goto(server.site)
    await expect(page.locator("#your-games")).to_contain_text("Waiting for Bo")
    await expect(page.locator("#banner")).to_be_hidden()
    await watcher.goto("about:blank")
    await watcher.goto(bo)
    await status(watcher, "Waiting for Ann")
    await page.reload()
    await page.locator("#your-move", has_text="Bo is waiting for you.").tap()
    await status(page, "Your turn")
    await expect(watcher.locator("#note")).to_have_text("Ann is here.")
    await page.close()
    await expect(watcher.locator("#away")).to_contain_text("You can claim the win in")
