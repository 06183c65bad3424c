"""The browser's review, solver and hints: see the mistake, try it again, keep the game."""

import re

import pytest
from playwright.async_api import expect

from tests.harness.browser import PHONE, button, cell, guest, mark, status
from tests.harness.coach import checked_by_axe, drawn, fits, held, says, unfold

WORKED_GAME = "/review?moves=c3a3b2b3a1"


async def lose_the_worked_game(x, page):
    for theirs, mine in (("c3", "a3"), ("b2", "b3"), ("a1", None)):
        await x.until(lambda state: state["turn"] == "X")
        await x.do("move", cell=theirs)
        if mine:
            await mark(page, mine)
    await status(page, re.compile("wins|lose"))


async def test_a_lost_game_is_reviewed_tried_again_kept_and_set_as_a_puzzle(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await lose_the_worked_game(x, page)
    await drawn(page, ".win", "data-line", ["a1-b2-c3"])
    await fits(page, button(page, "Rematch"), button(page, "Review"))

    await button(page, "Review").click()
    await says(page, "Missed a block O plays b3 and does not block, so X can win on a1.")
    await drawn(page, ".threat", "data-line", ["a1-b2-c3"])
    await fits(page, button(page, "Show me"), button(page, "Try again from here"))
    await page.keyboard.press("Tab")
    await expect(button(page, "Move 1: c3")).to_be_focused()
    await checked_by_axe(page)
    await button(page, "Close the review").click()
    await expect(page.locator("#review")).to_be_hidden()

    await x.do("rematch")
    await button(page, "Accept rematch").click()
    await status(page, "Your turn")
    await x.do("resign")
    await status(page, "You win")
    earlier = page.get_by_role("link", name=re.compile("^Game 1"))
    link = (await earlier.get_attribute("href")).removeprefix(server.site)
    await earlier.click()
    await button(page, "Try again from here").click()
    await status(page, "Your turn")
    state = (await lab.peer(server, "watch", room=page.url[-6:])).state
    assert (state["moves"], state["given"], state["players"]["X"]["bot"]) == (["c3", "a3", "b2"], 3, "perfect")
    await page.go_back()
    await status(page, "You win")

    stranger = await visit(f"{(await lab.server()).site}{link}.")
    await status(stranger, re.compile("Ann.* wins"))

    await page.goto(f"{server.site}/practice")
    await button(page, "Redo your mistakes (2)").click()
    for board, right in (("..X......", "b2"), ("O.X.X....", "a1")):
        await expect(cell(page, right)).to_be_enabled()
        assert await held(page) == board
        await cell(page, right).click()
        await button(page, "Next").click()
    await status(page, "Exercise 1")
    await page.goto(f"{server.site}/r/{x.room}")
    await expect(earlier).to_be_visible()
    await page.goto(f"{server.site}/practice")
    await status(page, "Exercise 1")
    await expect(page.locator("#fix")).to_be_hidden()


async def test_a_review_shows_one_idea_and_the_moves_to_come_only_on_request(visit, server):
    page = await visit(server.site + WORKED_GAME, **PHONE)
    await button(page, "Move 2: a3, a mistake").click()
    await page.reload()
    await says(page, "Allowed a fork O plays a3, which lets X set a trap and win.")
    assert await held(page) == "O.X......"
    await drawn(page, "> *", "class", [])
    await button(page, "Show me").click()
    place = await button(page, "And then?").bounding_box()
    for board in ("O.X...X..", "O.X.O.X.."):
        assert await held(page) == board
        await button(page, "And then?").click()
    await says(page, "Step 3 of 6 X plays c1 and makes a fork: two ways to win, on b1 and c2.")
    await drawn(page, ".target", "data-at", ["b1", "c2"])
    await expect(cell(page, "a1")).to_have_accessible_name("a1, X, imagined")
    await fits(page, button(page, "Back"), button(page, "And then?"))
    await checked_by_axe(page)
    for _ in range(3):
        await button(page, "And then?").click()
    await says(page, "Step 6 of 6 Instead, O can play b2 and stay safe.")
    await expect(cell(page, "a3")).to_have_accessible_name("a3, empty")
    assert await button(page, "Done").bounding_box() == place
    await button(page, "Done").click()
    assert await held(page) == "O.X......"


async def test_the_review_page_takes_pasted_moves_and_says_how_a_game_ended(visit, server):
    page = await visit(f"{server.site}/review", **PHONE)
    box = page.get_by_label("A game's moves, or its link")
    await box.fill("b2 b2")
    await button(page, "Review").click()
    await expect(page.locator("#problem")).to_contain_text("b2 already holds X")
    await expect(page.locator("#board")).to_be_hidden()
    await checked_by_axe(page)
    await box.fill("1. O B2 a1 2. c1 a3 3. a2 c2 4. b1 b3 5. c3")
    await button(page, "Review").click()
    await says(page, "Nobody made a mistake O fills the board on c3, and it is a draw.")
    await expect(page).to_have_url(re.compile(r"/review\?moves=b2a1c1a3a2c2b1b3c3&first=O$"))
    await page.goto(f"{server.site}/review?moves=c3a3c1&end=resignation&winner=X")
    await status(page, "X wins")
    await says(page, re.compile("^Allowed a fork O plays a3"))
    await unfold(page, "Share this game")
    await expect(page.get_by_label("This game's link")).to_have_value(page.url)
    await checked_by_axe(page)
    await page.goto(f"{server.site}/review?moves=&end=resignation&winner=X")
    await expect(page.get_by_text("No moves were played.")).to_be_visible()


async def test_the_solvers_position_is_played_and_undone_from_a_link_or_after_a_reload(visit, lab, server):
    page = await visit(f"{server.site}/solve?moves=a3c1a1c3", **PHONE)
    await expect(cell(page, "a2")).to_have_accessible_name("a2, empty, Win in 1, best")
    await drawn(page, ".threat", "data-line", ["a1-a2-a3", "c1-c2-c3"])
    await fits(page, button(page, "Undo"), button(page, "Why a2?"))
    await page.reload()
    await button(page, "Undo").click()
    await expect(cell(page, "c3")).to_have_accessible_name(re.compile("c3, empty"))
    await unfold(page, "Set up a position")
    await page.get_by_label("Moves, a board or a link").fill("X.X\n...\nO..")
    await button(page, "Load").click()
    await status(page, "O to move")
    await button(page, "O first").click()
    await status(page, "This board cannot happen")
    await fits(page, page.locator("#problem"))

    await page.goto(f"{server.site}/solve?board=O--------&first=O")
    await expect(button(page, "Undo")).to_be_disabled()
    await expect(cell(page, "b2")).to_have_accessible_name("b2, empty, Draw, best")
    await drawn(page, "> *", "class", [])
    await unfold(page, "Play from here")
    await checked_by_axe(page)
    await button(page, "Invite a friend").click()
    await expect(page.locator("#note")).to_contain_text("X and O are exchanged")
    assert (await lab.peer(server, "join", room=page.url[-6:])).state["board"] == "X........"
    await mark(page, "b2")


async def test_what_is_pasted_wins_over_the_solvers_switch(visit, server):
    page = await visit(f"{server.site}/solve?first=O")
    await unfold(page, "Set up a position")
    for text, first in ((f"{server.site}/review?moves=b2a1", "X"), ("O b2 X a1", "O"), ("X b2 O a1", "X")):
        await page.get_by_label("Moves, a board or a link").fill(text)
        await button(page, "Load").click()
        await expect(cell(page, "b2")).to_have_accessible_name(f"b2, {first}")
        await expect(button(page, "O first")).to_have_attribute("aria-pressed", str(first == "O").lower())


async def scroll_with_a_finger(page, start):
    await start.scroll_into_view_if_needed()
    box, devtools = await start.bounding_box(), await page.context.new_cdp_session(page)
    x, y, before = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, await page.evaluate("scrollY")
    for kind, up in (("touchStart", 0), ("touchMove", 20), ("touchMove", 45), ("touchMove", 70)):
        await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up}]})
    await devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    await page.wait_for_function("(before) => scrollY > before", arg=before)


@pytest.mark.parametrize("where", ["solver"])
async def test_a_finger_that_scrolls_from_an_explanation_leaves_the_board_as_it_was(visit, server, where):
    page = await visit(f"{server.site}/solve?moves=a3", viewport={"width": 320, "height": 400}, has_touch=True)
    if where == "hints":
        await unfold(page, "Play from here")
        await button(page, "Play Perfect").click()
        await button(page, "Hints").click()
    await expect(cell(page, "a1")).to_have_accessible_name("a1, empty, Loses")
    board = page.locator("#board")
    labelled = await board.inner_html()
    await scroll_with_a_finger(page, button(page, "Why a1?"))
    assert await board.inner_html() == labelled
    await button(page, "Why a1?").press("Enter")
    await says(page, "Loses O plays a1, which lets X set a trap and win.")
    await expect(cell(page, "a1")).to_have_accessible_name("a1, O, imagined last move")
    await checked_by_axe(page)
    await button(page, "Why a1?").press("Enter")
    assert await board.inner_html() == labelled
    await button(page, "Why b2?").press("Enter")
    await cell(page, "b2").press("Enter")
    await expect(page.locator(".idea")).to_be_hidden()
    await expect(cell(page, "b2")).to_have_accessible_name(re.compile("^b2, O(, last move)?$"))
