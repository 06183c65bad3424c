"""The browser's review, solver and hints: see the mistake, try it again, keep the game."""

import re
from functools import cache

import pytest
from playwright.async_api import expect

from noughts.game.analysis import analyze
from noughts.game.board import upright
from noughts.game.mistakes import mistake_of
from noughts.game.puzzles import positions
from noughts.game.solver import outlook
from noughts.game.starts import moves_to
from noughts.node.languages import offered
from tests.harness.browser import OUTAGE, PHONE, accessible, button, cell, guest, mark, status
from tests.harness.coach import drawn, fits, held, says, unfold

WORKED_GAME = "/review?moves=c3a3b2b3a1"


async def lose_the_worked_game(x, page):
    for theirs, mine in (("c3", "a3"), ("b2", "b3"), ("a1", None)):
        await x.until(lambda state: state["turn"] == "X")
        await x.do("move", cell=theirs)
        if mine:
            await mark(page, mine)
    await status(page, "Ann wins")


async def test_a_lost_game_is_reviewed_tried_again_kept_and_set_as_a_puzzle(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await lose_the_worked_game(x, page)
    await drawn(page, ".win", "data-line", ["a1-b2-c3"])
    await fits(page, button(page, "Rematch"), button(page, "Review"))

    await button(page, "Review").click()
    await says(page, "Missed a block · Lost the game O plays b3 and does not block, so X can win on a1.")
    await drawn(page, ".threat", "data-line", ["a1-b2-c3"])
    await fits(page, button(page, "Show me"), button(page, "Try again from here"))
    await status(page, "Ann (X) wins · You were O")
    await page.keyboard.press("Tab")
    await expect(button(page, "Move 1: c3")).to_be_focused()
    await accessible(page)
    await button(page, "Show me").click()
    await status(page, "What could have happened")
    await button(page, "Close the review").click()
    await status(page, "Ann wins")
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
    await expect(page.locator(".decisive")).to_have_accessible_name("Move 4: b3, a mistake · Lost the game")
    await button(page, "Move 2: a3, a mistake").click()
    await page.reload()
    await says(page, "Allowed a fork O plays a3, and now X can win for sure with a fork.")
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
    await accessible(page)
    for _ in range(3):
        await button(page, "And then?").click()
    await says(page, "Step 6 of 6 Instead, O can play b2 and stay safe.")
    await expect(cell(page, "a3")).to_have_accessible_name("a3, empty")
    assert await button(page, "Done").bounding_box() == place
    await button(page, "Done").click()
    assert await held(page) == "O.X......"
    await button(page, "Show me").press("Enter")
    await cell(page, "b2").press("Enter")
    await status(page, "X wins")
    assert await held(page) == "O.X......"


async def test_the_review_page_takes_pasted_moves_and_says_how_a_game_ended(visit, server):
    page = await visit(f"{server.site}/review", **PHONE)
    box = page.get_by_label("A game's moves, or its link")
    await box.fill("b2 b2")
    await button(page, "Review").click()
    await expect(page.locator("#problem")).to_contain_text("b2 already holds X")
    await expect(page.locator("#board")).to_be_hidden()
    await accessible(page)
    await box.fill("1. O B2 a1 2. c1 a3 3. a2 c2 4. b1 b3 5. c3")
    await button(page, "Review").click()
    await says(page, "Nobody made a mistake O plays c3, the last square, and it is a draw.")
    await expect(page).to_have_url(re.compile(r"/review\?moves=b2a1c1a3a2c2b1b3c3&first=O$"))
    await page.goto(f"{page.url}&x=Ann&o=Bo")
    await status(page, "Ann (X) v Bo (O) · Draw")
    await page.goto(f"{server.site}/review?moves=c3a3c1&end=resignation&winner=X")
    await status(page, "X wins")
    await says(page, re.compile("^Allowed a fork · Lost the game O plays a3"))
    await unfold(page, "Share this game")
    await expect(page.get_by_label("This game's link")).to_have_value(page.url)
    await accessible(page)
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
    await accessible(page)
    await button(page, "Invite a friend").click()
    await expect(page.locator("#note")).to_contain_text("X and O marks have been swapped")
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
    await page.evaluate("addEventListener('scrollend', () => { window.restsAt = scrollY })")
    for kind, far in (("touchStart", 0), ("touchMove", 20), ("touchMove", 45), ("touchMove", 70)):
        finger = {"x": x, "y": y + far if before else y - far}
        await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    await devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    await page.wait_for_function("(before) => (window.restsAt ?? before) !== before", arg=before)


@pytest.mark.parametrize("where", ["solver", "hints"])
async def test_a_finger_that_scrolls_from_an_explanation_leaves_the_board_as_it_was(visit, server, where):
    page = await visit(f"{server.site}/solve?moves=a3", viewport={"width": 320, "height": 400}, has_touch=True)
    if where == "hints":
        await unfold(page, "Play from here")
        await button(page, "Play the Perfect bot").click()
        await button(page, "Hints").click()
    await expect(cell(page, "a1")).to_have_accessible_name("a1, empty, Loses")
    board = page.locator("#board")
    labelled = await board.inner_html()
    await scroll_with_a_finger(page, button(page, "Why a1?"))
    assert await board.inner_html() == labelled
    await page.set_viewport_size(PHONE["viewport"])
    await button(page, "Why a1?").press("Enter")
    await says(page, "Loses O plays a1, and now X can win for sure with a fork.")
    for each in (board, button(page, "Show me")):
        await expect(each).to_be_in_viewport(ratio=0.99)
    await expect(cell(page, "a1")).to_have_accessible_name("a1, O, imagined last move")
    await accessible(page)
    await button(page, "Why a1?").press("Enter")
    assert await board.inner_html() == labelled
    await button(page, "Why b2?").press("Enter")
    await button(page, "Done").press("Enter")
    assert await board.inner_html() == labelled
    await button(page, "Why b2?").press("Enter")
    await status(page, "What could happen")
    await cell(page, "c1").press("Enter")
    await expect(page.locator(".idea")).to_be_hidden()
    await status(page, "O to move" if where == "solver" else "Your turn")
    assert await board.inner_html() == labelled
    await cell(page, "b2").press("Enter")
    await expect(cell(page, "b2")).to_have_accessible_name(re.compile("^b2, O(, last move)?$"))


async def test_a_rematch_after_trying_again_is_another_try_at_the_same_position(visit, server):
    page = await visit(server.site + WORKED_GAME)
    await button(page, "Try again from here").click()
    await mark(page, "b3")
    await status(page, "Perfect bot wins")
    await page.reload()
    await button(page, "Try again").click()
    await status(page, "Your turn")
    assert await held(page) == "O.X.X...."
    await mark(page, "a1")
    await expect(cell(page, "a1")).to_have_accessible_name(re.compile("^a1, O"))


async def test_the_review_page_stops_saying_that_the_server_does_not_answer_once_it_does(visit, lab):
    visit.expected = OUTAGE
    server = await lab.server()
    page = await visit(server.site + WORKED_GAME)
    await says(page, re.compile("^Missed a block"))
    await page.clock.install()
    server.kill()
    await button(page, "Try again from here").click()
    await expect(page.locator("#offline")).to_contain_text("not answering")
    # The request gives up, which leaves nothing else to find out that the server is back.
    await page.clock.fast_forward(20_000)
    await expect(page.locator("#problem")).to_be_visible()
    await server.start()
    await expect(page.locator("#offline")).to_be_hidden()
    await expect(page.locator("#problem")).to_have_text("Your game was not started. The server could not be reached.")


# Each of the coach's pages at its fullest: the address, and the buttons that lead there.
FULLEST = [
    ("/review?moves=c3a3b2a1a2c2b1b3c1&x=Maximiliana+Wolfenstein", ["Move 2: a3, a mistake"]),
    ("/solve?moves=a3", ["Why a1?", "Show me"]),
    ("/practice#win-first", ["Nowhere", "Show me why"]),
]
CUT_OFF = """() => [...document.querySelectorAll("html, main :is(button:not(.cell), p, h1, .board)")]
  .filter((each) => each.checkVisibility())
  .filter((each) => {
    const { left, right } = each.getBoundingClientRect();
    return left < 0 || right > innerWidth || each.scrollWidth > each.clientWidth + 1;
  })
  .map((each) => each.outerHTML)"""


@pytest.mark.parametrize(("path", "presses"), FULLEST, ids=["review", "solver", "practice"])
async def test_all_is_in_reach_on_a_phone_on_its_side_and_with_big_text(visit, server, path, presses):
    page = await visit(server.site + path, viewport={"width": 720, "height": 340})
    for name in presses:
        await button(page, name).press("Enter")
    for each in (page.locator("#board"), page.locator(".idea"), page.locator(".ideas .row")):
        await expect(each).to_be_in_viewport(ratio=0.99)
    await page.set_viewport_size(PHONE["viewport"])
    await page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert await page.evaluate(CUT_OFF) == []


@cache
def every_idea():
    """Each with its board, its move and its step. Turned and mirrored boards have sentences of the same length."""
    boards = {upright(board.text): board for marks in range(8) for board in positions(marks) if board.turn}
    labels = [(board, *each) for board in boards.values() for each in analyze(board).cells.items()]
    return [(idea.text, board, move, step) for board, move, it in labels for step, idea in enumerate(it["ideas"])]


@pytest.mark.parametrize("tag", offered())
async def test_the_longest_idea_shows_with_its_board_and_buttons_on_a_small_phone(visit, server, tag):
    say = offered()[tag].say
    in_practice = [each for each in every_idea() if outlook(each[1]) != "loss"]
    text, board, move, step = max(in_practice, key=lambda each: len(say(each[0])))
    assert len(say(text)) == max(len(say(each[0])) for each in every_idea())
    moves = "".join(moves_to(board))

    async def check(*presses):
        for selector in presses:
            await page.locator(f"{selector}:visible").press("Enter")
        for _ in range(step):
            await fits(page, page.locator(".ideas:visible"))
            await page.locator(".later:visible").press("Enter")
        await expect(page.locator(".idea-text:visible")).to_have_text(re.sub("[\u2068\u2069]", "", say(text)))
        await fits(page, page.locator(".ideas:visible"))

    names = "x=Maximiliana+Wolfenstein&o=Bartholomew+Featherstone"
    page = await visit(f"{server.site}/review?moves={moves}{move}&{names}&end=agreement&lang={tag}", **PHONE)
    await check(".chips :last-child")
    await page.goto(f"{server.site}/solve?moves={moves}")
    await check(f".chips :text-is('{move}')")
    await check("#play-from summary", "#play-perfect", "#hints", f"#hint-card .chips :text-is('{move}')")
    await page.evaluate(
        f"localStorage['noughts.progress'] = JSON.stringify({{format: 1, task: 'mistake:{board.text}'}})"
    )
    await page.goto(f"{server.site}/practice")
    await check(f"[data-cell={move}][aria-disabled=false]", *["#explain"] * bool(mistake_of(board, move)))


async def test_forced_colours_tell_an_imagined_mark_from_a_real_one_and_the_move_on_show(visit, server):
    page = await visit(server.site + WORKED_GAME, forced_colors="active")
    await button(page, "Show me").click()

    async def style(locator, name):
        return await locator.evaluate("(it, name) => parseFloat(getComputedStyle(it)[name])", name)

    real, imagined = [await style(cell(page, name).locator("svg"), "strokeWidth") for name in ("b2", "a1")]
    shown, other = [await style(button(page, re.compile(f"^Move {ply}")), "borderTopWidth") for ply in (4, 5)]
    assert real > 2 * imagined
    assert shown > 2 * other
    # The browser puts a plate of the page's colour behind each word, on which words of that colour are lost.
    await expect(button(page, re.compile("^Move 4"))).to_have_css("color", "rgb(0, 0, 0)")
    assert await style(cell(page, "b3"), "borderTopWidth") > 0


async def test_a_translators_words_stay_and_the_names_of_cells_are_left_alone(visit, server):
    page = await visit(f"{server.site}/practice#win-first")
    await expect(page.locator("#prompt")).to_contain_text("Question 1")
    await page.locator("#prompt").evaluate("(it) => { it.innerHTML = '<font>Pregunta 1</font>' }")
    await cell(page, "c1").click()
    await expect(button(page, "Check my answer")).to_be_visible()
    await expect(page.locator("#prompt")).to_have_text("Pregunta 1")
    for path, name in ((WORKED_GAME, "Move 1: c3"), ("/solve", "Why b2?")):
        await page.goto(server.site + path)
        await expect(button(page, name)).to_have_js_property("translate", False)


async def test_a_bot_raises_no_banner_and_only_a_cell_that_is_better_is_outlined_as_best(visit, server):
    page = await visit(server.site, **PHONE)
    await button(page, "Play the bot").tap()
    await status(page, "Your turn")
    await page.goto(f"{server.site}/solve")
    await expect(cell(page, "b2")).to_have_accessible_name("b2, empty, Draw, best")
    await expect(cell(page, "b2")).to_have_css("box-shadow", "none")
    await cell(page, "a3").tap()
    await expect(cell(page, "c3")).to_have_accessible_name("c3, empty, Loses")
    best = await cell(page, "b2").evaluate("(cell) => getComputedStyle(cell).boxShadow")
    assert (best != "none", await page.locator("#banner").is_hidden()) == (True, True)
    await page.goto(f"{server.site}/practice#win-first")
    await status(page, "Exercise 2")
    await cell(page, "a3").tap()
    await expect(cell(page, "a3")).to_have_accessible_name(re.compile("picked$"))
    await expect(cell(page, "a3")).not_to_have_css("box-shadow", best)
