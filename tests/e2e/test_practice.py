"""Practice in the browser: a child can tell what is asked, and never loses their place."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from tests.harness import plain_game as plain
from tests.harness.browser import PHONE, accessible, button, cell, status
from tests.harness.coach import drawn, fits, held, says, unfold
from tests.harness.processes import ROOT


async def asks(page, text):
    await expect(page.locator("#prompt")).to_contain_text(text)
    await expect(cell(page, "b2")).to_be_enabled()


async def reloaded(page, text):
    await page.reload()
    await asks(page, text)


async def tap(page, *names):
    for name in names:
        await (cell if name in plain.NAMES else button)(page, name).click()


async def with_progress(visit, server, record, **device):
    page = await visit(f"{server.site}/review", **device)
    await page.evaluate("(text) => localStorage.setItem('noughts.progress', text)", json.dumps(record))
    await page.goto(f"{server.site}/practice")
    return page


async def test_a_reload_at_every_step_of_the_exercises_keeps_the_place(visit, server):
    page = await visit(f"{server.site}/practice", **PHONE)
    await asks(page, "eight lines")
    for found, triple in enumerate(plain.TRIPLES):
        if found:
            await asks(page, f"Found {found} of 8")
            await reloaded(page, f"Found {found} of 8")
        await tap(page, *(plain.NAMES[index] for index in triple))
    await says(page, re.compile("all eight"))
    await expect(page.locator("#prompt")).to_have_text("Found 8 of 8.")
    for title, answers in (("Exercise 2", ("c1", "c2", "c1")), ("Exercise 3", ("Nowhere", "c2", "c2"))):
        for number, answer in enumerate(answers, 1):
            await reloaded(page, f"Question {number} of 3")
            await status(page, title)
            await tap(page, answer, *["Check my answer"] * (number < 3 and answer != "Nowhere"))
            await says(page, re.compile("Right!"))
    await reloaded(page, "Don't let the Perfect bot win")
    for left in (8, 6, 4, 2):
        await expect(button(page, re.compile("empty$"))).to_have_count(left)
        board = await held(page)
        await reloaded(page, "It is your turn")
        assert await held(page) == board
        await tap(page, next(each for each in plain.legal(board) if plain.value(board, each)[0] == "draw"))
    await expect(page.locator("#prompt")).to_contain_text("You didn't lose")
    await page.reload()
    await fits(page, button(page, "On to the puzzles"))
    await tap(page, "On to the puzzles")
    await reloaded(page, "'s turn")
    await status(page, "Puzzle")
    puzzle = await held(page)
    await reloaded(page, "'s turn")
    assert await held(page) == puzzle


async def test_a_line_can_start_where_the_last_one_ended_even_while_that_is_being_checked(visit, lab, server):
    relay = await lab.relay(server.port)
    page = await visit(f"http://{relay.address}/practice", **PHONE)
    await asks(page, "eight lines")
    relay.hold()
    for name in ("a1", "b1", "c1", "c1", "c2", "c3", "c3"):
        await cell(page, name).tap()
    relay.release()
    await asks(page, "Found 2 of 8")
    await expect(cell(page, "c3")).to_have_accessible_name("c3, empty, picked")


@pytest.mark.parametrize(
    ("taps", "asked"),
    [
        (["On to the puzzles"], "You made a mistake here"),
        (["Redo your mistakes (1)"], "You made a mistake here"),
        (["Clear my progress", "Yes, clear"], "eight lines"),
        ([], "Where could X"),
    ],
    ids=["next", "mistakes", "clear", "topic"],
)
async def test_a_choice_is_kept_by_a_page_that_is_loaded_again_before_the_server_answers(
    visit, lab, server, taps, asked
):
    relay = await lab.relay(server.port)
    record = {"format": 1, "task": "hold:b2,a1,c3,a3,a2,c2,b1", "mistakes": ["..X......"]}
    page = await with_progress(visit, SimpleNamespace(site=f"http://{relay.address}"), record)
    await asks(page, "X played b1")
    await tap(page, "b3")
    await expect(page.locator("#prompt")).to_contain_text("You didn't lose")
    await unfold(page, "Topics and progress")
    relay.hold()
    await (tap(page, *taps) if taps else page.get_by_label("Go to").select_option("must-block"))
    await relay.until_holding()
    await page.goto("about:blank")
    relay.release()
    await page.go_back()
    await asks(page, asked)


async def test_back_to_an_address_that_names_a_finished_exercise_keeps_the_place(visit, server):
    page = await with_progress(visit, server, {"format": 1, "task": "win-first:move"})
    await asks(page, "Question 3 of 3")
    await page.get_by_role("link", name="Solver").click()
    await page.get_by_role("link", name="Practice").click()
    await asks(page, "Question 3 of 3")
    await tap(page, "c1")
    await says(page, re.compile("Right!"))
    await page.go_back()
    await page.go_back()
    await status(page, "Exercise 3")
    await page.goto(f"{server.site}/practice#fork")
    await status(page, "Make a fork")


async def test_each_question_of_a_drill_is_answered_explained_and_left_by_a_button_that_says_so(visit, server):
    page = await visit(f"{server.site}/practice#must-block", **PHONE)
    await asks(page, "Where could X")
    await fits(page, button(page, "Nowhere"))
    await expect(page.locator(".primary:visible")).to_have_count(0)
    await accessible(page)
    await tap(page, "Nowhere")
    await says(page, "Right! X cannot win in one move.")
    await expect(page.locator("#prompt")).to_contain_text("Question 1 of 3")
    await fits(page, button(page, "Next question"))
    await button(page, "Next question").press("Enter")
    await asks(page, "Question 2 of 3. Now look at O.")
    await tap(page, "Nowhere")
    await expect(page.locator("#feedback")).to_contain_text("O does have a way to win")
    await fits(page, page.locator("#feedback"), button(page, "Show me why"))
    await accessible(page)
    await tap(page, "Show me why")
    await drawn(page, ".target", "data-at", ["c2"])
    await tap(page, "a3")
    await expect(page.locator("[data-tag=picked], .idea:visible")).to_have_count(0)
    await tap(page, "c2", "Check my answer", "Next question", "b3")
    await expect(page.locator("#feedback")).to_contain_text("Block first")
    await tap(page, "b2")
    await expect(page.locator("#problem")).to_contain_text("b2 is taken")
    await fits(page, page.locator("#feedback"), button(page, "Show me why"))
    await tap(page, "Show me why")
    await says(page, "Not this one X plays b3 and does not block, so O can win on c2.")
    await expect(page.locator("#prompt")).to_have_text("What could happen")
    await fits(page, button(page, "Try again"), button(page, "Show me"))
    await accessible(page)
    await tap(page, "Try again")
    assert await held(page) == "..XOO.X.."
    await tap(page, "c2")
    await says(page, re.compile("^Right! X blocks on c2"))
    await tap(page, "Next")
    await status(page, "Don't lose")


async def test_losing_the_fourth_exercise_shows_why_and_has_one_way_to_play_again(visit, server):
    page = await with_progress(visit, server, {"format": 1, "task": "hold:a1,a2,b1"}, **PHONE)
    await asks(page, "X played b1")
    await tap(page, "c3")
    await says(page, re.compile("^Allowed a fork · Lost the game O plays a2"))
    await page.reload()
    await says(page, re.compile("^Allowed a fork · Lost the game O plays a2"))
    await expect(page.locator("#tally")).to_have_text("Don't lose0 of 1")
    await expect(button(page, re.compile("again", re.IGNORECASE))).to_have_text(["Play again"])
    await fits(page, button(page, "Play again"), button(page, "Show me"))
    await accessible(page)
    await tap(page, "Play again")
    await expect(button(page, re.compile("empty$"))).to_have_count(8)


@pytest.mark.parametrize("leave", ["Next", "reload"])
@pytest.mark.parametrize(("way_in", "back_at"), [("button", "Exercise 3"), ("mixed", "Puzzle: (?!From)")])
async def test_after_the_last_of_ones_own_mistakes_one_is_back_in_ones_place(visit, server, way_in, back_at, leave):
    record = {"format": 1, "task": "must-block:O", "place": "must-block:O", "mistakes": ["..X......"]}
    page = await with_progress(visit, server, record)
    await status(page, "Exercise 3")
    if way_in == "mixed":
        await unfold(page, "Topics and progress")
        await page.get_by_label("Go to").select_option("mixed")
    else:
        await tap(page, "Redo your mistakes (1)")
    await asks(page, "You made a mistake here")
    await reloaded(page, "You made a mistake here")
    await tap(page, "b2")
    await says(page, re.compile("Right!"))
    await (page.reload() if leave == "reload" else tap(page, leave))
    await status(page, re.compile(back_at))


@pytest.mark.parametrize(
    "sample", sorted(ROOT.glob("tests/formats/*/browser-progress.json")), ids=lambda p: p.parent.name
)
async def test_progress_of_every_format_opens_and_can_be_cleared(visit, server, sample):
    page = await with_progress(visit, server, json.loads(sample.read_text()))
    await asks(page, "could O complete")
    for summary in ("Topics and progress", "The rules"):
        await unfold(page, summary)
    await expect(page.locator("#tally")).to_have_text("The eight lines7 of 8")
    await expect(page.locator("#rules")).to_contain_text("X goes first")
    await accessible(page)
    await tap(page, "Clear my progress")
    await accessible(page)
    await tap(page, "Yes, clear")
    await status(page, "Exercise 1")
    await expect(page.locator("#fix")).to_be_hidden()
    await expect(page.locator("#tally")).to_be_empty()
    assert await page.evaluate("JSON.parse(localStorage['noughts.progress']).format") == 1
