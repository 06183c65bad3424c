"""The feel of the browser's client: the first tap, the bot's pause, sounds and link previews."""

import json
from urllib.request import urlopen

from playwright.async_api import expect

from tests.harness.browser import PHONE, button, cell, host, mark
from tests.harness.coach import fits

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


async def test_a_tap_on_the_front_page_is_a_bot_games_first_move_and_the_reply_waits_a_beat(visit, lab, server):
    page = await visit(server.site, **PHONE)
    await fits(
        page, *(button(page, name) for name in ("Play a friend", "Quick match", "Host a tournament", "Open room"))
    )
    await page.evaluate(SPIES)
    await page.get_by_label("Perfect").check()
    await cell(page, "a3").click()
    await expect(cell(page, "b2")).to_have_accessible_name("b2, O, last move")
    assert "X........" in await page.evaluate("[...boards]")
    state = (await lab.peer(server, "watch", room=page.url[-6:])).state
    assert (state["moves"], state["given"], state["players"]["O"]["bot"]) == (["a3", "b2"], 0, "perfect")
    await fits(page, button(page, "Resign"), button(page, "Hints"))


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
