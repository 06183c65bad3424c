"""The front page's lists, its code box, and the banner for a game elsewhere."""

import re

from playwright.async_api import expect

from tests.harness.browser import (
    OUTAGE,
    PHONE,
    accessible,
    button,
    cell,
    guest,
    host_a_tournament,
    in_reach,
    mark,
    options,
    status,
)
from tests.harness.coach import fits
from tests.harness.peer import play

CLOCKS = {"Ann": {"initial": 47}, "Cy": None}
# Keeps each board that a page shows.
KEEP_BOARDS = """() => {
  window.boards = new Set();
  const held = () => [...document.querySelectorAll("[data-cell]")].map((each) => each.dataset.held).join("");
  const isSending = () => document.querySelector('[data-tag="sending"]');
  new MutationObserver(() => isSending() || boards.add(held())).observe(document, { subtree: true, attributes: true });
}"""


def row(page, text):
    return page.locator("#your-games li", has_text=text)


async def test_eight_games_and_five_public_rooms_take_six_rows_and_any_game_can_be_dismissed(visit, lab):
    server = await lab.server("--no-limits")
    for _ in range(5):
        await lab.peer(server, "create", public=True)
    page = await visit(server.site, **PHONE)
    await options(page)
    await page.get_by_label("Let anyone join").check()
    await expect(page.locator("summary")).to_contain_text("Public")
    await accessible(page)
    await button(page, "Play a friend").tap()
    await in_reach(page.get_by_text("This room is public"), page.locator("#qr"), button(page, "Add Easy bot"))
    await expect(page.locator("#board")).to_be_hidden()
    invitation = page.url
    for _ in range(8):
        await page.goto(server.site)
        await button(page, "Play the bot").tap()
        await status(page, "Your turn")
    await lab.peer(server, "join", room=invitation[-6:], name="Easy bot")
    await page.goto(server.site)
    person, bot = f"Easy bot Your turn · Public · {invitation[-6:]} Return", re.compile("^Easy bot bot Your turn")
    await expect(page.locator("#your-games li")).to_have_text([person, bot, bot])
    await expect(page.locator("#public-rooms li")).to_have_count(3)
    await in_reach(page.locator("#board"), button(page, "Host a tournament"), page.get_by_label("Have a room code?"))

    await button(page, "Show 6 more").tap()
    # The list's next refresh would mend lost names, so they are read at once.
    assert await page.locator("#your-games .name").all_text_contents() == ["Easy bot"] * 9
    await accessible(page)
    await button(page, f"Dismiss room {invitation[-6:]}").tap()
    await expect(page.locator("#your-games li")).to_have_text([bot] * 8)
    await expect(page.locator("#your-games")).to_be_focused()
    await page.reload()
    await expect(button(page, "Show 5 more")).to_be_visible()
    await page.goto(invitation)
    await status(page, "Your turn")
    await page.goto(server.site)
    await expect(row(page, invitation[-6:])).to_be_visible()


async def test_a_search_that_was_left_is_said_to_be_paused_and_can_be_resumed_or_dismissed(visit, lab):
    server = await lab.server()
    page = await visit(server.site, **PHONE)
    await button(page, "Quick match").tap()
    await status(page, "Looking for an opponent")
    await accessible(page)
    await page.goto(server.site)
    await row(page, "The search is paused").get_by_role("link").tap()
    await status(page, "Looking for an opponent")
    await page.goto(server.site)
    await button(page, re.compile("^Dismiss room")).tap()
    await expect(page.get_by_role("heading", name="Your games")).to_be_hidden()
    await host_a_tournament(page)
    await page.goto(server.site)
    await button(page, re.compile("^Dismiss tournament")).tap()
    await expect(page.get_by_role("heading", name="Your games")).to_be_hidden()


async def test_the_banner_has_the_nearest_deadline_and_then_a_rematch_offer(visit, lab, server):
    ann, cy = [await lab.peer(server, "create", name=name, clock=clock) for name, clock in CLOCKS.items()]
    page = await guest(visit, f"{server.site}/r/{ann.room}", **PHONE)
    await ann.do("move", cell="b2")
    await mark(page, "a1")
    await ann.until(lambda state: state["turn"] == "X")
    await ann.do("move", cell="c3")
    await page.goto(f"{server.site}/r/{cy.room}")
    await button(page, "Join").tap()
    await status(page, "Cy's turn")
    await cy.do("move", cell="b2")
    await page.goto(server.site)
    await cell(page, "b2").tap()
    await expect(button(page, "Resign")).to_be_visible()
    await page.goto(f"{server.site}/solve")
    banner = page.locator("#your-move")
    await expect(banner).to_have_text(re.compile(r"Your turn against Ann. You have \d\d"))

    await cy.do("resign")
    await ann.do("resign")
    await ann.do("rematch")
    await page.goto(server.site)
    await expect(page.locator("#your-games li").first).to_contain_text("Ann You are offered a rematch")
    await expect(banner).to_contain_text("Ann offers a rematch")
    await in_reach(banner, page.get_by_label("Have a room code?"))
    await banner.tap()
    await expect(button(page, "Accept rematch")).to_be_visible()


async def test_the_code_box_says_what_is_wrong_with_its_text(visit, server):
    page = await visit(server.site, **PHONE)
    for text, why in (
        ("K7QF2", "A code has six letters and digits, like K7QF2M."),
        ("/t/noughts/r/222222", "No room has that code"),
        ("https://other.test/r/K7QF2M", "That link is for another site, other.test."),
        (f"{server.site}/r/K7QF2M", "No room has that code"),
        ("see other.test:8765/games/t/K7QF2M!", "That link is for another site, other.test:8765."),
        ("k7q f2m", "No room has that code"),
    ):
        await page.get_by_label("Have a room code?").fill(text)
        await page.keyboard.press("Enter")
        await expect(page.locator("#problem")).to_contain_text(why)


async def test_a_host_with_no_name_is_asked_for_one_and_their_guest_is_simply_invited(visit, server):
    page = await visit(server.site, **PHONE)
    await button(page, "Play a friend").tap()
    await in_reach(button(page, "Add your name"))
    await expect(page.locator("#facts")).to_be_hidden()
    await status(await visit(page.url), "You are invited to play")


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


async def test_the_front_page_is_light_lists_public_rooms_and_finds_a_stranger(visit, lab):
    visit.expected = "404"
    server = await lab.server()
    await play(*await lab.pair(server, public=True), "b2")
    page = await visit(server.site)
    await expect(page.get_by_role("link", name=re.compile("Ann v Bo.*Watch"))).to_be_visible()
    await accessible(page)
    sizes = await page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 10_000 < sum(sizes) < 100_000
    await button(page, re.compile("^Quick match")).click()
    await status(page, "Looking for an opponent")
    await lab.peer(server, "quick_match", name="Cy")
    await expect(page.locator("#player-far")).to_contain_text("Cy1:00online")
    await accessible(await visit(f"{server.site}/r/222222"))


async def test_a_tap_on_the_front_page_is_a_bot_games_first_move_and_the_reply_waits_a_beat(visit, lab, server):
    page = await visit(server.site, **PHONE)
    await fits(
        page, *(button(page, name) for name in ("Play a friend", "Quick match", "Host a tournament", "Open room"))
    )
    await page.evaluate(KEEP_BOARDS)
    await page.get_by_label("Perfect").check()
    await cell(page, "a3").click()
    await expect(cell(page, "b2")).to_have_accessible_name("b2, O, last move")
    assert "X........" in await page.evaluate("[...boards]")
    state = (await lab.peer(server, "watch", room=page.url[-6:])).state
    assert (state["moves"], state["given"], state["players"]["O"]["bot"]) == (["a3", "b2"], 0, "perfect")
    await fits(page, button(page, "Resign"), button(page, "Hints"))
