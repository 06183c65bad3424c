"""Browsers as people have set them up: no storage, forced colours, a translator, big text, a small screen."""

import re

import pytest
from playwright.async_api import expect

from tests.harness.browser import PHONE, accessible, button, guest, host_a_tournament, in_reach, mark, options, status

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });"""
# As Chrome's does, it puts each piece of text that it may translate into a `font` element.
TRANSLATE = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (texts.nextNode()) if (texts.currentNode.parentElement.translate) found.push(texts.currentNode);
  for (const text of found)
    text.replaceWith(Object.assign(document.createElement("font"), { textContent: text.data.toLowerCase() }));
}"""
# What sticks out of the screen, and each control or clock that its own words stick out of.
CUT_OFF = """() => [...document.querySelectorAll("header *, main *")].filter((each) => {
  if (!each.checkVisibility() || each.closest(".unseen, svg, .brand span")) return false;
  const { left, right } = each.getBoundingClientRect();
  const holdsWords = each.matches("button:not(.cell), a:not(.brand), .how, .player");
  const spills = holdsWords && each.scrollWidth > each.clientWidth + 1;
  return left < 0 || right > innerWidth || spills;
}).map((each) => each.outerHTML.slice(0, 80))"""


async def test_a_host_whose_browser_stores_nothing_is_the_host_and_is_told_so(visit, lab, server):
    page = await visit("about:blank")
    await page.add_init_script(BLOCK_STORAGE)
    await page.goto(server.site)
    await host_a_tournament(page)
    await expect(page.get_by_text("will not remember that you are the host")).to_be_visible()
    await accessible(page)
    await lab.peer(server, "enter_tournament", tournament=page.url[-6:], name="Bo")
    await button(page, "Start round 1").click()
    await page.get_by_role("link", name="Report").click()
    await expect(button(page, "Download CSV")).to_be_visible()
    await page.go_back()
    await expect(page.locator("#projector-view .name")).to_have_count(2)
    await expect(button(page, "End round")).to_be_visible()

    await page.goto(server.site)
    await options(page)
    await page.get_by_label("Your name").fill("Ann")
    await button(page, "Play the bot").click()
    await expect(page.locator("#player-near")).to_contain_text("Ann")
    await expect(page.get_by_text("will not remember your seat")).to_be_visible()


async def test_forced_colours_keep_the_grid_the_last_move_and_the_turn(visit, lab, server):
    x = await lab.peer(server, "create")
    page = await guest(visit, f"{server.site}/r/{x.room}", forced_colors="active")
    await x.do("move", cell="b2")
    await status(page, "Your turn")
    board = await page.locator("#board").bounding_box()

    async def is_inked(x, y):
        """Whether a narrow strip of the board, from there to the right, differs from the empty corner."""
        clips = [{"x": board["x"] + board["width"] * at, "y": board["y"] + board["height"] * y} for at in (x, 0.05)]
        strip, blank = [await page.screenshot(clip={**clip, "width": 12, "height": 40}) for clip in clips]
        return strip != blank

    assert [await is_inked(0.325, 0.1), await is_inked(0.35, 0.45), await is_inked(0.68, 0.45)] == [True, True, False]
    await expect(page.locator("#player-near")).to_have_css("outline-style", "solid")


async def test_a_translation_lasts_and_leaves_names_and_codes_alone(visit, lab, server):
    x = await lab.peer(server, "create", name="Rose", clock={"initial": 300})
    page = await guest(visit, f"{server.site}/r/{x.room}", name="Bo")
    await x.do("offer_draw")
    await expect(button(page, "Accept draw")).to_be_visible()
    await page.evaluate(TRANSLATE)
    countdown, told = page.locator("#countdown"), await page.locator("#announcer p").count()
    await expect(page.locator("#facts")).to_contain_text(f"room {x.room}")
    await lab.peer(server, "watch", room=x.room)
    await expect(page.locator("#facts")).to_contain_text("1 watching")
    await expect(countdown).not_to_have_text(await countdown.inner_text())
    assert await page.locator("#countdown font").count() == 2
    await expect(button(page, "accept draw")).to_be_visible()
    await expect(page.locator("h1, .name")).to_have_text(["Bo", "Rose", "Rose's turn"])
    assert await page.locator("h1 font, #offer font").count() == 2
    assert await page.locator("#announcer p").count() == told

    await x.do("move", cell="b2")
    await page.goto(server.site)
    banner = page.locator("#your-move")
    await expect(banner).to_contain_text("Rose")
    await page.evaluate(TRANSLATE)
    await expect(banner).not_to_have_text(await banner.inner_text())
    await expect(banner).to_have_text(re.compile(r"^your turn against Rose. you have \d+\ss .*. return"))
    await expect(page.locator("#your-games li")).to_have_text(
        f"Rose your turn · you are offered a draw · {x.room} return"
    )


@pytest.mark.parametrize(("width", "height"), [(320, 568), (720, 340)])
async def test_a_small_screen_shows_the_whole_board_and_the_notices_with_long_names(visit, lab, server, width, height):
    page = await visit(server.site, viewport={"width": width, "height": height}, has_touch=True)
    await in_reach(page.locator("#board"), button(page, "Host a tournament"), page.locator("summary"))
    x = await lab.peer(server, "create", name="W" * 24, clock={"initial": 300})
    await page.goto(f"{server.site}/r/{x.room}")
    await page.get_by_label("Your name").fill("M" * 24)
    await in_reach(button(page, "Join"))
    await button(page, "Join").tap()
    await status(page, "'s turn")
    await x.do("offer_draw")
    await expect(page.locator("#offer")).to_be_visible()
    await in_reach(
        *(page.locator(each) for each in ("header", "#players", "#board", "#offer", "#countdown", "#accept"))
    )


async def test_big_text_pushes_nothing_off_the_side_or_under_something_else(visit, lab, server):
    page = await visit("about:blank", **PHONE)
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})

    async def all_fits():
        assert await page.evaluate(CUT_OFF) == []

    await page.goto(server.site)
    await options(page)
    await expect(page.locator("body")).to_have_css("font-size", "32px")
    assert (await page.locator("header").bounding_box())["height"] < 64
    await all_fits()
    await page.get_by_label("Clock").select_option("300+5")
    await button(page, "Play a friend").tap()
    await status(page, "Waiting")
    await all_fits()
    o = await lab.peer(server, "join", room=page.url[-6:], name="W" * 24)
    await mark(page, "b2")
    await o.do("offer_draw")
    await expect(button(page, "Accept draw")).to_be_visible()
    await all_fits()
    await o.do("resign")
    await status(page, "You win")
    await all_fits()
