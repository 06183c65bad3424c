"""The browser's coach and its feel: see the mistake, try it again, keep the game."""

import json
import re
from urllib.request import urlopen

from playwright.async_api import expect

from tests.harness.browser import PHONE, accessible, button, cell, guest, host, mark, status
from tests.harness.processes import ROOT

# Counts the notes that a page plays, and keeps each board that it shows.
SPIES = """() => {
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { window.notes++; start.call(this, at); };
  window.boards = new Set();
  const held = () => [...document.querySelectorAll("[data-cell]")].map((each) => each.dataset.held).join("");
  const isSending = () => document.querySelector('[data-tag="sending"]');
  new MutationObserver(() => isSending() || boards.add(held())).observe(document, { subtree: true, attributes: true });
}"""


async def fits(page, *controls):
    """The board, the heading and these show whole on a small phone, with no scrolling."""
    for each in (page.locator("#board"), page.locator("#status"), *controls):
        await expect(each).to_be_in_viewport(ratio=0.99)
    assert await page.evaluate("scrollY") == 0


async def drawn(page, selector, attribute, expected):
    shapes = page.locator(f"#board .sketch {selector}")
    await expect(shapes).to_have_count(len(expected))
    assert sorted([await each.get_attribute(attribute) for each in await shapes.all()]) == expected


async def lose_the_worked_game(x, page):
    for theirs, mine in (("c3", "a3"), ("b2", "b3"), ("a1", None)):
        await x.until(lambda state: state["turn"] == "X")
        await x.do("move", cell=theirs)
        if mine:
            await mark(page, mine)
    await status(page, "wins on a1-b2-c3")


async def test_a_tap_on_the_front_page_is_a_bot_games_first_move_and_the_reply_waits_a_beat(visit, lab, server):
    page = await visit(server.site, **PHONE)
    await fits(page, page.get_by_label("Your name"), button(page, "Play a friend"), button(page, "Quick match"))
    await page.evaluate(SPIES)
    await page.get_by_label("Perfect").check()
    await cell(page, "a3").click()
    await expect(cell(page, "b2")).to_have_accessible_name("b2, O, last move")
    assert "X........" in await page.evaluate("[...boards]")
    state = (await lab.peer(server, "watch", room=page.url[-6:])).state
    assert (state["moves"], state["given"], state["players"]["O"]["bot"]) == (["a3", "b2"], 0, "perfect")
    await fits(page, button(page, "Resign"), button(page, "Hints"))


async def test_a_lost_game_is_reviewed_tried_again_kept_and_set_as_a_puzzle(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await lose_the_worked_game(x, page)
    await expect(page.locator(".table")).to_have_attribute("data-phase", "loss")
    await drawn(page, ".win", "data-line", ["a1-b2-c3"])
    await fits(page, button(page, "Rematch"), button(page, "Review"))

    await button(page, "Review").click()
    await expect(page.locator(".reason")).to_contain_text("4. O plays b3. Missed a block. Leaves a1-b2-c3 open")
    await drawn(page, ".threat", "data-line", ["a1-b2-c3"])
    await fits(page, page.locator(".reason"), button(page, "Try again from here"))
    await page.keyboard.press("Tab")
    await expect(button(page, "Previous")).to_be_focused()
    await button(page, "Move 2: a3, a mistake").click()
    await drawn(page, ".target", "data-at", ["b1", "c2"])
    await button(page, "Close").click()
    await expect(page.locator("#review")).to_be_hidden()

    await x.do("rematch")
    await button(page, "Accept rematch").click()
    await status(page, "Your turn")
    await fits(page, button(page, "Resign"))
    await x.do("resign")
    await expect(page.locator(".table")).to_have_attribute("data-phase", "win")
    earlier = page.get_by_role("link", name="Game 1: Ann (X) wins on a1-b2-c3")
    link = (await earlier.get_attribute("href")).removeprefix(server.site)
    await earlier.click()
    await button(page, "Try again from here").click()
    await status(page, "Your turn")
    state = (await lab.peer(server, "watch", room=page.url[-6:])).state
    assert (state["moves"], state["given"], state["players"]["X"]["bot"]) == (["c3", "a3", "b2"], 3, "perfect")
    await page.go_back()
    await status(page, "You win: Ann (O) resigned")

    stranger = await visit(f"{(await lab.server()).site}{link}.")
    await status(stranger, "Ann (X) wins on a1-b2-c3")
    await accessible(stranger)

    await page.goto(f"{server.site}/practice")
    await status(page, "Exercise 1")
    await button(page, "Redo your mistakes (2)").click()
    for wrong, right in (("a1", "b2"), (None, "a1"), (None, "b2")):
        await status(page, "From your game")
        await expect(page.locator("#feedback")).to_be_hidden()
        if wrong:
            await cell(page, wrong).click()
            await expect(page.locator("#feedback")).to_contain_text("Not a1")
        await cell(page, right).click()
        await fits(page, page.locator("#feedback"), button(page, "Next"))
        await button(page, "Next").click()
    await expect(page.get_by_label("Go to")).to_have_value("lines")
    await expect(page.locator("#tally")).to_have_text("Your own mistakes2 of 3")
    await page.goto(f"{server.site}/r/{x.room}")
    await expect(earlier).to_be_visible()
    await page.goto(f"{server.site}/practice")
    await status(page, "Exercise 1")
    await expect(page.locator("#fix")).to_be_hidden()


async def test_the_solvers_position_is_played_and_undone_from_a_link_or_after_a_reload(visit, lab, server):
    page = await visit(f"{server.site}/solve?moves=a3c1a1c3", **PHONE)
    await expect(cell(page, "a2")).to_have_accessible_name("a2, empty, Win in 1, best")
    await drawn(page, ".threat", "data-line", ["a1-a2-a3"])
    await fits(page, button(page, "Play Perfect"))
    await page.reload()
    await button(page, "Undo").click()
    await expect(cell(page, "c3")).to_have_accessible_name(re.compile("c3, empty"))
    await page.get_by_label("Moves, a board or a link").fill("X.X\n...\nO..")
    await button(page, "Load").click()
    await status(page, "O to move")
    await button(page, "O first").click()
    await status(page, "This board cannot happen")
    await fits(page, page.locator("#problem"))

    await page.goto(f"{server.site}/solve?board=O--------&first=O")
    await expect(button(page, "Undo")).to_be_disabled()
    await button(page, "Invite a friend").click()
    await expect(page.locator("#note")).to_contain_text("X and O are exchanged")
    await fits(page, button(page, "Copy link"), button(page, "Add Easy bot"))
    assert (await lab.peer(server, "join", room=page.url[-6:])).state["board"] == "X........"
    await mark(page, "b2")


async def test_the_review_page_takes_pasted_moves_and_says_how_a_game_ended(visit, server):
    page = await visit(f"{server.site}/review")
    box = page.get_by_label("A game's moves, or its link")
    await box.fill("b2 b2")
    await button(page, "Review").click()
    await expect(page.locator("#problem")).to_contain_text("b2 already holds X")
    await box.fill("1. B2 a1 2. c1 a3 3. a2 c2 4. b1 b3 5. c3")
    await button(page, "Review").click()
    await expect(page.locator(".reason")).to_contain_text("faultless")
    await expect(page).to_have_url(re.compile(r"/review\?moves=b2a1c1a3a2c2b1b3c3$"))
    await page.goto(f"{server.site}/review?moves=c3a3c1&end=resignation&winner=X")
    await status(page, "X wins: O resigned")
    await expect(page.locator(".reason")).to_contain_text("2. O plays a3. Allowed a fork.")


async def test_progress_of_every_format_opens_outlives_a_reload_and_can_be_cleared(visit, server):
    page = await visit(server.site)
    for sample in sorted(ROOT.glob("tests/formats/*/browser-progress.json")):
        await page.evaluate("(text) => localStorage.setItem('noughts.progress', text)", sample.read_text())
        await page.goto(f"{server.site}/practice")
        await expect(page.locator("#prompt")).to_contain_text("could O complete")
        await expect(page.locator("#tally")).to_have_text("The eight lines7 of 8")
    await page.get_by_label("Go to").select_option("fork")
    await status(page, "Make a fork")
    puzzle = await page.locator("#board").aria_snapshot()
    await page.reload()
    await status(page, "Make a fork")
    assert await page.locator("#board").aria_snapshot() == puzzle
    await button(page, "Clear my progress").click()
    await button(page, "Yes, clear").click()
    await status(page, "Exercise 1")
    await expect(page.locator("#fix")).to_be_hidden()
    await expect(page.locator("#tally")).to_be_empty()


async def test_a_friends_arrival_and_move_are_heard_until_the_sound_is_muted(visit, lab, server):
    page = await host(visit, server.site)
    await page.evaluate(SPIES)
    o = await lab.peer(server, "join", room=page.url[-6:])
    await mark(page, "b2")
    assert await page.evaluate("notes") == 2
    for theirs, mine in (("a1", "c1"), ("a3", "a2")):
        await o.until(lambda state: state["turn"] == "O")
        await o.do("move", cell=theirs)
        await mark(page, mine)
        assert await page.evaluate("notes") == 3
        await button(page, "Sound").press("Enter")
    await button(page, "Sound").press("Enter")
    await page.reload()
    await expect(button(page, "Sound")).to_have_attribute("aria-pressed", "false")


async def test_links_have_previews_with_names_as_text_and_the_site_can_be_installed(visit, lab, server):
    name = '"><b onclick=f()>&amp;'
    x = await lab.peer(server, "create", name=name)
    page = await visit(f"{server.site}/r/{x.room}")

    async def preview(part):
        return await page.locator(f'meta[property="og:{part}"]').get_attribute("content")

    assert await preview("title") == f"{name} invites you to noughts and crosses"
    await (await lab.peer(server, "join", room=x.room, name="Bo")).do("resign")
    await page.goto(server.site + (await x.ask("list_games"))["games"][0]["link"])
    assert (await preview("title"), (await preview("description"))[:21]) == (f"{name} v Bo", "O resigned, so X won.")
    devtools = await page.context.new_cdp_session(page)
    manifest = await devtools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], f"{server.site}/")
    icons = [f"{server.site}/static/{icon['src']}" for icon in json.loads(manifest["data"])["icons"]]
    assert {urlopen(url).read(4) for url in [*icons, await preview("image")]} == {b"\x89PNG"}
