"""A room's page in real Chromium, from the invitation to the rematch."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.harness.browser import (
    HOME_NETWORK,
    PHONE,
    accessible,
    button,
    cell,
    guest,
    host,
    mark,
    options,
    status,
)
from tests.harness.processes import ROOT

PLACES = "[...document.querySelectorAll('.cell, .actions > *')].map((each) => each.getBoundingClientRect().y)"
# Counts the notes that a page plays.
COUNT_NOTES = """() => {
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { window.notes++; start.call(this, at); };
}"""


async def test_two_browsers_play_through_every_phase(visit, server):
    x = await host(visit, server.site, "<img src=x onerror=f()>")
    await accessible(x)
    o = await visit(await x.get_by_label("Send this link").input_value())
    await status(o, "<img src=x onerror=f()> is waiting")
    await accessible(o)
    await status(x, "Waiting")
    await button(o, "Join").click()
    await mark(x, "c3")
    await expect(o).to_have_title(re.compile("Your turn"))
    await button(o, "Offer draw").click()
    await expect(x.locator("#offer")).to_have_text("Anonymous offers a draw.")
    await accessible(x)
    await button(x, "Decline").click()
    await expect(o.locator("#note")).to_have_text("Your draw offer was declined.")
    watcher = await visit(x.url)
    await expect(x.locator("#facts")).to_contain_text("1 watching")
    for page, name in ((o, "a3"), (x, "b2"), (o, "b3"), (x, "a1")):
        await mark(page, name)
    await status(x, "You win!")
    assert await cell(x, "a2").evaluate("(cell) => getComputedStyle(cell, '::before').content") == "none"
    await expect(cell(watcher, "b2")).to_have_accessible_name("b2, X, winning line")
    await accessible(watcher)
    await button(o, "Review").click()
    await expect(o.locator("#review")).to_contain_text("Missed a block")
    await accessible(o)
    await button(o, "Rematch").click()
    await button(x, "Accept rematch").click()
    await status(o, "Your turn")
    await button(x, "Offer draw").click()
    await button(o, "Accept draw").click()
    await expect(x.locator("#cause")).to_have_text("Both players agreed to a draw.")
    await expect(x.locator(".series")).to_have_text("Score: 1\u2009\u2013\u20090 1 drawn")


async def test_a_browser_plays_a_terminal_and_resigns(visit, lab, server):
    x = await host(visit, server.site)
    o = await lab.command("join", x.url, "--name", "Bo")
    o.type("a1")
    await mark(x, "b2")
    await expect(cell(x, "a1")).to_have_accessible_name("a1, O, last move")
    await button(x, "Resign").click()
    await accessible(x)
    await button(x, "Keep playing").click()
    await mark(x, "c3")
    await button(x, "Resign").click()
    await button(x, "Yes, resign").click()
    await o.expect("You win: Ann (X) resigned.")


async def test_a_whole_game_by_keyboard_announces_each_thing_once_and_keeps_the_focus(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    page = await visit(f"{server.site}/r/{x.room}")
    await status(page, "Ann is waiting")

    async def reach(target):
        for _ in range(30):
            await page.keyboard.press("Tab")
            if await target.evaluate("(element) => element === document.activeElement"):
                return
        raise AssertionError("Tab does not reach it")

    async def hears(count):
        await expect(page.locator("#announcer p")).to_have_count(count)

    await reach(button(page, "Join"))
    await page.keyboard.press("Enter")
    await hears(2)
    await expect(page.get_by_role("heading", level=1)).to_be_focused()
    await x.do("move", cell="a1")
    await reach(cell(page, "a2"))
    await page.keyboard.press("Space")
    await hears(4)
    for key in ("ArrowUp", "Enter", "ArrowDown"):
        await page.keyboard.press(key)
    await hears(5)
    await x.do("move", cell="b1")
    await x.do("offer_draw")
    await hears(7)
    await expect(cell(page, "a2")).to_be_focused()
    await page.keyboard.press("ArrowRight")
    await page.keyboard.press("Enter")
    await hears(8)
    await x.do("move", cell="c1")
    await expect(page.locator("#announcer p")).to_have_text(
        [
            "Ann is waiting for an opponent.",
            "You joined. Ann's turn.",
            "Ann played a1. Your turn.",
            "You played a2. Ann's turn.",
            "It is not your turn yet.",
            "Ann played b1. Your turn.",
            "Ann offers a draw.",
            "Ann's draw offer was declined. You played b2. Ann's turn.",
            "Ann played c1. Ann wins.",
        ]
    )
    await expect(cell(page, "b2")).to_be_focused()


async def test_a_double_click_acts_once_and_a_small_phone_shows_what_matters(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    page = await visit(f"{server.site}/r/{x.room}")
    await page.set_viewport_size({"width": 320, "height": 568})
    await status(page, "Ann is waiting")
    await button(page, "Join").evaluate("(join) => { join.click(); join.click(); }")
    await status(page, "Ann's turn")
    await x.do("move", cell="b2")
    await x.do("offer_draw")
    await expect(button(page, "Accept draw")).to_be_in_viewport(ratio=0.9)
    await button(page, "Decline").dblclick(delay=80)
    await page.reload()
    await mark(page, "a1")
    assert (await x.do("resign"))["players"]["X"]["can_offer_draw"] is False
    await button(page, "Review").click()
    await expect(page.locator("#review")).to_be_visible()
    await expect(page.locator("#board")).to_be_in_viewport(ratio=1)

    await page.goto(server.site)
    await page.get_by_label("Have a room code?").fill("222222")
    await button(page, "Open room").click()
    await expect(page.locator("#problem")).to_contain_text("No room has that code")
    await button(page, "Play the bot").dblclick(delay=150)
    await status(page, "Your turn")
    assert (await lab.peer(server, "watch", room=page.url[-6:])).state["moves"] == []


async def test_a_timed_bot_game_with_hints(visit, server):
    page = await visit(server.site)
    await options(page)
    await page.get_by_label("Mark").select_option("O")
    await page.get_by_label("Clock").select_option("60+2")
    await page.get_by_label("Perfect").check()
    await button(page, "Play the bot").click()
    await status(page, "Your turn")
    await expect(button(page, re.compile("best$"))).to_have_count(0)
    await button(page, "Hints").click()
    await expect(button(page, re.compile("^Why"))).to_have_count(8)
    await accessible(page)
    await page.reload()
    for left in (8, 6, 4, 2):
        await expect(button(page, re.compile("^Why"))).to_have_count(left)
        await button(page, re.compile("best$")).first.click()
    await status(page, "Draw")
    await button(page, "Review").click()
    await expect(page.locator("#review")).to_contain_text("Nobody made a mistake")


async def test_a_seat_that_was_freed_is_offered_again(visit, lab):
    server = await lab.server("--grace", "0.3")
    x = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{x.room}")
    await page.goto(f"{server.site}/solve")
    await x.until(lambda state: state["status"] == "waiting" and state["version"] > 1)
    await page.reload()
    # This page now learns that the seat is gone, before the room's page does.
    await page.wait_for_function("() => !Object.values(localStorage).join().includes('live')")
    await page.goto(f"{server.site}/r/{x.room}")
    await expect(page.locator("#seat-notice")).to_contain_text("seat was freed")
    await page.reload()
    await expect(button(page, "Join")).to_be_visible()
    await expect(page.locator("#seat-notice")).to_be_hidden()
    await button(page, "Join").click()
    await status(page, "Ann's turn")


async def test_copy_and_share_work_over_plain_http(visit, server):
    page = await host(visit, f"http://{HOME_NETWORK}:{server.port}")
    assert await page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    link = page.url
    await button(page, "Copy link").click()
    await page.evaluate("void (navigator.share = () => Promise.reject(new DOMException('', 'NotAllowedError')))")
    await button(page, "Share").click()
    await expect(page.get_by_role("link", name="Text message")).to_have_attribute("href", re.compile(link[-6:]))
    assert await page.locator("#qr").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0
    await page.get_by_role("link", name="Play", exact=True).click()
    await page.get_by_label("Have a room code?").press("Control+V")
    await expect(page.get_by_label("Have a room code?")).to_have_value(link)
    await button(page, "Open room").click()
    await status(page, "Waiting for an opponent")


async def test_the_solver_page(visit, lab):
    server = await lab.server("--idle-timeout", "0.5")
    page = await visit(f"{server.site}/solve")
    await expect(button(page, re.compile("Draw, best$"))).to_have_count(9)
    await server.until_metrics(sockets=0)
    await cell(page, "a3").click()
    await expect(cell(page, "b2")).to_have_accessible_name("b2, empty, Draw, best")
    await expect(button(page, re.compile("Loses$"))).to_have_count(7)
    await cell(page, "c1").click()
    shared = await visit(page.url)
    await expect(cell(shared, "c3")).to_have_accessible_name("c3, empty, Win in 3, best")
    await accessible(shared)
    await cell(page, "a3").click()
    await expect(page.locator("#problem")).to_contain_text("X has 0 and O has 1")
    await accessible(page)
    await button(page, "Undo").click()
    await status(page, "X to move")
    await button(page, "Reset").click()
    await button(page, "O first").click()
    await status(page, "O to move")


@pytest.mark.parametrize("sample", sorted(ROOT.glob("tests/formats/*/browser-seat.json")), ids=lambda p: p.parent.name)
async def test_a_seat_saved_by_any_release_is_resumed(visit, lab, server, sample):
    seat = {**json.loads(sample.read_text()), "room": (await lab.peer(server, "create", mark="O")).room}
    await lab.peer(server, "join", room=seat["room"], token=seat["token"])
    page = await visit(server.site)
    save = (
        "(seat) => localStorage.setItem(`noughts.seat.${seat.room}.1`, JSON.stringify({...seat, usedAt: Date.now()}))"
    )
    await page.evaluate(save, seat)
    await page.goto(f"{server.site}/r/{seat['room']}")
    await status(page, "Your turn")


async def tap_twice(page, control, between=None):
    """Two taps of a finger, 0.4 s apart by their own timestamps, whatever `between` takes."""
    await control.scroll_into_view_if_needed()
    box, devtools = await control.bounding_box(), await page.context.new_cdp_session(page)
    finger = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    # Chromium crashes on a tap that is stamped earlier than the page's own start.
    first = await page.evaluate("Math.max(Date.now() - 400, performance.timeOrigin + 10)") / 1000
    for at in (first, first + 0.4):
        for kind, points in (("touchStart", finger), ("touchEnd", [])):
            await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at})
        if between and at == first:
            await between()


async def test_a_second_tap_does_nothing_and_leaving_asks_first(visit, lab, server):
    x = await lab.peer(server, "create")
    page = await guest(visit, f"{server.site}/r/{x.room}", **PHONE)
    await x.do("offer_draw")
    await tap_twice(page, button(page, "Accept draw"), lambda: status(page, "Draw"))
    await button(page, "Leave room").press("Enter")
    await button(page, "Stay").press("Enter")
    assert (await x.do("rematch"))["rematch_offer"] == "X"

    await page.goto(f"{server.site}/solve")
    await tap_twice(page, cell(page, "b2"), lambda: status(page, "O to move"))
    await cell(page, "a1").press("Enter")
    await expect(page).to_have_url(re.compile("board=----X-O--"))
    await status(page, "X to move")
    jump = "undo => { const top = undo.offsetTop; undo.click(); return Math.abs(undo.offsetTop - top); }"
    assert await button(page, "Undo").evaluate(jump) <= 1
    await cell(page, "a1").press("Enter")
    await tap_twice(page, button(page, "Undo"))
    await expect(page).to_have_url(re.compile("board=---------"))

    await page.goto(f"{server.site}/practice")
    await expect(page.locator("#rules")).not_to_be_empty()
    await tap_twice(page, cell(page, "a1"))
    await cell(page, "b2").press("Enter")
    await expect(button(page, re.compile("picked$"))).to_have_count(2)

    await page.goto(server.site)
    await page.get_by_label("Have a room code?").fill(x.room)
    await tap_twice(page, button(page, "Open room"))
    await expect(button(page, "Accept rematch")).to_be_visible()
    await expect(page.locator("#problem")).to_be_hidden()


async def test_what_cannot_be_done_is_disabled_and_says_why(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann", public=True)
    page = await visit(f"{server.site}/r/{x.room}", **PHONE)
    await status(page, "Ann is waiting")
    await expect(page.locator("#board")).to_be_hidden()
    await button(page, "Join").press("Enter")
    await expect(button(page, "Leave room")).to_be_visible()
    await x.do("move", cell="b2")
    await expect(page.locator("#countdown")).to_have_text(re.compile(r"You have 1\d\d"))
    await expect(button(page, "Leave room")).to_be_hidden()
    for offer, decline, why in (
        ("Offer draw", "decline_draw", "Make a move before"),
        ("Rematch", "decline_rematch", "again in"),
    ):
        await button(page, offer).press("Enter")
        await x.until(lambda state: state["draw_offer"] or state["rematch_offer"])
        await x.do(decline)
        await page.reload()
        await expect(button(page, offer)).to_be_disabled()
        await expect(page.locator("#why-no-offer")).to_contain_text(why)
        await accessible(page)
        if offer == "Offer draw":
            await x.do("resign")


async def test_a_player_changes_their_name_in_the_room(visit, lab, server):
    x = await lab.peer(server, "create", name="Perfect bot")
    page = await guest(visit, f"{server.site}/r/{x.room}", name="", **PHONE)
    await expect(page.locator(".badge:visible")).to_have_count(0)
    await button(page, "Change name").click()
    await page.get_by_label("New name").fill("B" * 25)
    await button(page, "Save name").click()
    await expect(page.locator("#renaming #problem")).to_contain_text("up to 24 characters")
    await accessible(page)
    await page.get_by_label("New name").fill("Bo")
    await expect(page.locator("#problem")).to_be_hidden()
    await button(page, "Save name").click()
    await x.until(lambda state: state["players"]["O"]["name"] == "Bo")
    await x.do("rename", name="Ann")
    await expect(page.locator("#note")).to_have_text("Perfect bot is now called Ann.")


async def test_a_reaction_floats_once_moves_nothing_and_can_be_muted(visit, lab, server):
    ann = await lab.peer(server, "create", name="Ann")
    page = await guest(visit, f"{server.site}/r/{ann.room}", **PHONE)
    places, floating = await page.evaluate(PLACES), page.locator(".reaction")
    await ann.do("react", reaction="hello")
    await expect(page.locator("#player-far").get_by_role("img", name="Hello")).to_have_text("👋")
    await button(page, "Reactions").tap()
    assert await page.evaluate(PLACES) == places
    await accessible(page)
    await button(page, "Well played").tap()
    await ann.until(lambda state: state["reaction"]["reaction"] == "well_played")
    await expect(floating).to_have_count(0)
    await expect(page.locator("#announcer p", has_text="Ann says: Hello.")).to_have_count(1)

    await page.reload()
    await button(page, "Reactions").tap()
    assert await floating.count() == 0
    await button(page, "Mute reactions").tap()
    await page.reload()
    await status(page, "Ann's turn")
    await ann.do("react", reaction="oops")
    await ann.do("move", cell="b2")
    await status(page, "Your turn")
    assert await floating.count() == 0


async def test_a_friends_arrival_and_move_are_heard_until_the_sound_is_muted(visit, lab, server):
    page = await host(visit, server.site)
    await page.evaluate(COUNT_NOTES)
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
