"""Getting a page, and getting away from it, on a link that is slow or breaks."""

import json
import re
from urllib.request import urlopen

import pytest
from playwright.async_api import expect

from tests.harness.browser import OUTAGE, PHONE, Visitor, button, cell, guest, options, status
from tests.harness.processes import eventually


async def test_a_page_whose_script_is_cut_off_says_so_and_loads_by_itself(lab, server, visit):
    visit.expected = OUTAGE
    x, relay = await lab.peer(server, "create"), await lab.relay(server.port)
    page = await visit("about:blank", **PHONE)
    relay.hold(b"GET /static/app-")
    await page.goto(f"http://{relay.address}/r/{x.room}", wait_until="commit")
    await expect(page.locator("main")).to_have_text("Loading…", use_inner_text=True)
    relay.kill()
    await expect(page.locator("main")).to_contain_text("The connection broke", use_inner_text=True)
    await relay.start(relay.port)
    await expect(button(page, "Join")).to_be_visible()


async def test_a_bug_shows_as_a_plain_sentence_and_like_any_exception_fails_its_test(chromium, server):
    page = await (visit := Visitor(chromium))(server.site)
    await page.evaluate("void (crypto.getRandomValues = () => null.token)")
    await button(page, "Play the bot").click()
    await expect(page.locator("#problem")).to_have_text("Something went wrong. Reload the page.")
    await page.evaluate("void [Promise.reject(new Error('unhandled')), setTimeout(() => null.uncaught)]")
    await eventually(lambda: len(visit.errors) == 3)
    with pytest.raises(AssertionError):
        await visit.close()


async def test_a_first_visit_is_under_100_kb_and_a_return_asks_for_no_file(lab, server, visit):
    x, relay = await lab.peer(server, "create"), await lab.relay(server.port)
    page = await visit(f"http://{relay.address}/r/{x.room}")
    await expect(button(page, "Join")).to_be_visible()
    sizes = await page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)")
    assert 20_000 < sum(sizes) < 100_000
    relay.pipes.clear()
    await page.goto(page.url + "?again")
    await expect(button(page, "Join")).to_be_visible()
    assert [pipe for pipe in relay.pipes if b"GET /static/app-" in b"".join(pipe.requests)] == []


async def test_a_second_way_to_start_does_not_undo_one_that_is_on_its_way(lab, server, visit):
    relay, _ = await lab.relay(server.port), await lab.peer(server, "create", public=True)
    page = await visit(f"http://{relay.address}", **PHONE)
    await expect(page.get_by_role("heading", name="Public rooms")).to_be_visible()
    await options(page)
    await page.get_by_label("Mark").select_option("O")
    await cell(page, "c3").click()
    await expect(page.locator("#problem")).to_contain_text("X moves first")
    await page.get_by_label("Mark").select_option("X")
    relay.hold()
    await cell(page, "a3").click()
    await button(page, "Play a friend").click()
    await expect(page.locator("#problem")).to_contain_text("still on its way")
    relay.release()
    await expect(cell(page, "a3")).to_have_accessible_name("a3, X")
    assert re.search("/r/[A-Z0-9]{6}$", page.url)


async def test_back_and_escape_close_a_review_and_its_link_opens_from_the_code_box(lab, server, visit):
    x = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await x.do("move", cell="b2")
    await x.do("resign")
    for close in (page.go_back, lambda: page.keyboard.press("Escape")):
        await button(page, "Review").press("Enter")
        await expect(page.locator("#review")).to_be_visible()
        await status(page, "You win")
        link = await page.get_by_label("This game's link").input_value()
        await close()
        await expect(page.locator("#review")).to_be_hidden()
    await button(page, "Review").press("Enter")
    await expect(page.locator("#review")).to_be_visible()
    await x.do("rematch")
    await expect(button(page, "Accept rematch")).to_be_in_viewport()
    assert await page.evaluate("scrollY") == 0
    await page.goto(server.site)
    await page.get_by_label("Have a room code?").fill(f"look ({link})")
    await page.keyboard.press("Enter")
    await status(page, "Bo (O) wins")
    await page.get_by_text("Review another game").click()
    await page.get_by_label("A game's moves, or").fill("1. X a1 2. O a2 3. X b1 4. O b2 5. X c1")
    await page.keyboard.press("Enter")
    await status(page, "X wins")
    await expect(page.locator(".idea")).to_contain_text("O plays a2")


async def test_with_no_strangers_the_front_page_offers_none(lab, visit):
    page = await visit((await lab.server("--no-strangers")).site)
    await expect(button(page, "Play a friend")).to_be_visible()
    await options(page)
    assert not re.search("quick match|stranger|public|anyone", await page.locator("main").inner_text(), re.IGNORECASE)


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
