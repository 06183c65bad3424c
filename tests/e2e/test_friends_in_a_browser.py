"""A browser between friends: any pace, any device, new terms and reactions."""

import re

from playwright.async_api import expect

from tests.harness.admin import PUBLIC, Admin
from tests.harness.browser import (
    OUTAGE,
    PHONE,
    accessible,
    button,
    cell,
    guest,
    host,
    in_reach,
    mark,
    options,
    skip_ahead,
    status,
)
from tests.harness.processes import eventually, http

A_YEAR_PASSES = """() => Object.keys(localStorage).forEach((key) =>
    localStorage[key] = localStorage[key].replace(/"usedAt":\\d+/, `"usedAt":${Date.now() - 365 * 864e5}`))"""
SAVED_TOKENS = """Object.keys(localStorage).filter((key) => key.includes("seat."))
    .map((key) => JSON.parse(localStorage[key]).token).sort()"""
NOTE_AWAY = """new MutationObserver(() => (window.wasForetold ||= /claim the win in \\d/.test(away.textContent)))
    .observe(away, { childList: true })"""
ACCEPT_AS_IT_COMES = """new MutationObserver((_, observer) => (observer.disconnect(), accept.click()))
    .observe(offer, { childList: true })"""
PLACES = "[...document.querySelectorAll('.cell, .actions > *')].map((each) => each.getBoundingClientRect().y)"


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


async def test_a_personal_link_adds_one_device_and_a_wrong_or_declined_one_harms_nothing(visit, lab, two_nodes):
    relay = await lab.relay(two_nodes[0].port)
    first = await host(visit, f"http://{relay.address}", **PHONE)
    room, box = f"{two_nodes[1].site}/r/{first.url[-6:]}", first.get_by_role("textbox", name="Your personal link")
    await expect(box).to_be_hidden()
    await button(first, "Continue on another device").tap()
    await expect(first.locator("#personal-qr path")).to_be_visible()
    await expect(first.get_by_text("The QR code is waiting")).to_be_hidden()
    await expect(first.locator("#personal")).to_contain_text("It works only once.")
    assert await box.evaluate("(box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight")
    await accessible(first)
    invitation, key = (await box.input_value()).split("#key=")
    await expect(first.get_by_label("Send this link")).to_have_value(invitation)

    [token] = await first.evaluate(SAVED_TOKENS)
    assert token not in await first.content() + key

    visit.expected = OUTAGE
    relay.hold(b"GET /ws")
    second = await visit(f"{invitation}#key={key}")
    await relay.until_holding()
    await expect(second).to_have_url(invitation)
    await second.reload()
    relay.release()
    await status(second, "Waiting for an opponent")
    await second.wait_for_function("(key) => !JSON.stringify([localStorage, sessionStorage]).includes(key)", arg=key)
    await button(second, "Change name").click()
    await expect(second.get_by_label("New name")).to_have_value("Ann")
    await button(second, "Cancel").click()
    bo = await guest(visit, room)
    await expect((await visit(room)).get_by_text("Did you join in another browser")).to_be_visible()
    await mark(second, "b2")
    await status(first, "Bo's turn")

    saved = await bo.evaluate(SAVED_TOKENS)
    for wrong, why in ((token[:-1], "out of date"), (key, "works only once. Get a new link"), ("", "out of date")):
        await bo.goto(f"{room}#key={wrong}")
        await expect(bo).to_have_url(room)
        await expect(bo.locator("#problem")).to_contain_text(why)
    await expect(box).to_be_hidden()
    await button(first, "Continue on another device").press("Enter")
    await expect(box).to_be_visible()
    key = (await box.input_value()).partition("#key=")[2]
    await bo.goto(f"{room}%23key%3D{key}")
    await expect(bo).to_have_url(room)
    await expect(bo.get_by_role("dialog")).to_contain_text("already plays as Bo (O)")
    await accessible(bo)
    await button(bo, "Keep my seat").click()
    await mark(bo, "a1")
    assert await bo.evaluate(SAVED_TOKENS) == saved

    await bo.goto(two_nodes[1].site)
    await bo.get_by_label("Have a room code?").fill(f"mine ({room}#key={key}).")
    await bo.keyboard.press("Enter")
    await button(bo, "Yes, switch").click()
    await mark(bo, "c3")
    await expect(cell(first, "c3")).to_have_accessible_name("c3, X, last move")
    assert await bo.evaluate(SAVED_TOKENS) == sorted([*saved, token])
    assert not any(token.encode() in request for pipe in relay.pipes for request in pipe.requests)
    status_code, headers, body = await http(two_nodes[1].port, f"/r/{room[-6:]}%23key={key}")
    assert (status_code, key in f"{headers}{body}{two_nodes[1].output}") == (200, False)


async def test_two_people_play_on_one_device_through_a_lost_frame_and_a_reload(visit, lab, server):
    visit.expected = OUTAGE
    relay = await lab.relay(server.port)
    page = await visit(f"http://{relay.address}", **PHONE)
    await in_reach(button(page, "Play on one device"), page.locator("summary"))
    await eventually(lambda: any(b"GET /ws" in request for pipe in relay.pipes for request in pipe.requests))
    # Holds up the second seat's socket.
    relay.hold(b"GET /ws")
    await button(page, "Play on one device").tap()
    await relay.until_holding()
    await status(page, "Connecting…")
    relay.cut()
    relay.release()
    await page.reload()
    await status(page, "Player 1 (X) to move")
    await button(page, "Change names").tap()
    await page.get_by_label("First player's name").fill("Ann")
    await page.get_by_label("Second player's name").fill("Bo")
    await button(page, "Save names").tap()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert await page.evaluate("localStorage['noughts.name']") is None
    for name, then in (("a1", "Bo (O)"), ("b1", "Ann (X)"), ("a2", "Bo (O)"), ("b2", "Ann (X)"), ("a3", "wins")):
        if name == "b2":
            relay.cut()
        await cell(page, name).tap()
        await status(page, then)
    await button(page, "Rematch").tap()
    await status(page, "Bo (X) to move")
    await accessible(page)
    await button(page, "Offer draw").tap()
    await button(page, "Accept draw").press("Enter")
    await button(page, "Rematch").press("Enter")
    await cell(page, "b2").tap()
    await status(page, "Bo (O) to move")

    other_tab = await visit(f"http://{relay.address}", beside=page)
    await expect(other_tab.locator("#your-games li")).to_have_text([re.compile("^Ann v Bo On one device")])
    await expect(other_tab.locator("#your-move")).to_be_hidden()
    await other_tab.locator("#your-games a").click()
    await button(other_tab, "Resign").click()
    await button(other_tab, "Yes, resign").click()
    await expect(page.locator("#cause")).to_have_text("Bo (O) resigned.")
    await expect(page.locator("#series")).to_have_text(re.compile(r"2\D+0 1 drawn"))
    await button(page, "Review").tap()
    await status(page, "Ann (X) wins: Bo (O) resigned")
    await page.close()
    await button(other_tab, "Leave room").click()
    await button(other_tab, "Yes, leave").click()
    await status(other_tab, "Tap a square to play")
    assert await other_tab.evaluate(SAVED_TOKENS) == []


async def test_new_terms_are_shown_before_they_are_accepted_and_suggested_after_two_draws(visit, lab, two_nodes):
    ann = await lab.peer(two_nodes[0], "create", name="Ann", patient=True)
    page = await guest(visit, f"{two_nodes[1].site}/r/{ann.room}", **PHONE)
    suggestion = button(page, re.compile("Try tricky starts on a fast clock$"))
    answers = [button(page, name) for name in ("Accept rematch", "Decline", "Mix it up")]

    async def draw():
        await ann.do("offer_draw")
        await button(page, "Accept draw").press("Enter")
        await ann.until(lambda state: state["result"])

    await draw()
    await button(page, "Mix it up").press("Enter")
    await page.get_by_label("Clock").select_option("300+5")
    await accessible(page)
    await expect(suggestion).to_be_hidden()
    await button(page, "Offer rematch").tap()
    state = await ann.until(lambda state: state["rematch_offer"])
    assert state["rematch_terms"] == {"clock": {"initial": 300, "increment": 5}}

    async def offer(clock):
        # Ann may hear of the last offer before this page has its answer and closes the dialog.
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await button(page, "Mix it up").press("Enter")
        await page.get_by_label("Clock").select_option(clock)
        await button(page, "Offer rematch").press("Enter")

    await offer("60+2")
    await ann.until(lambda state: state["rematch_terms"] == {"clock": {"initial": 60, "increment": 2}})
    await ann.do("rematch", terms={"sharp": True})
    await in_reach(*answers)
    await offer("60+2")
    await ann.until(lambda state: state["rematch_terms"] == {"clock": {"initial": 60, "increment": 2}, "sharp": True})
    await expect(page.get_by_role("dialog")).to_be_hidden()
    await expect(page.locator("#offer")).to_contain_text("You offered a rematch. It has tricky starts, and a clock")
    await page.evaluate(ACCEPT_AS_IT_COMES)
    await ann.do("rematch", terms={"sharp": True})
    await expect(page.locator("#problem")).to_contain_text("The offer has just changed.")
    await expect(page.locator("#offer")).to_have_text("Ann offers a rematch. It has tricky starts, and no clock.")
    await in_reach(page.locator("#offer"), *answers[:2])
    await skip_ahead(page, 1000)
    await button(page, "Accept rematch").press("Enter")
    state = await ann.until(lambda state: state["game"] == 2)
    assert (state["sharp"], state["time_control"]) == (True, None)
    await draw()
    await in_reach(button(page, "Mix it up"), suggestion)
    await accessible(page)
    await suggestion.tap()
    state = await ann.until(lambda state: state["rematch_offer"])
    assert state["rematch_terms"] == {"clock": {"initial": 15, "increment": 1}, "sharp": True}


async def test_a_rematch_from_sharp_starts_against_the_bot_stays_in_the_room(visit, server):
    page = await visit(server.site)
    await options(page)
    await page.get_by_label("Tricky starts").check()
    await page.get_by_label("Mark").select_option("O")
    await status(page, "Tap for a tricky start")
    await cell(page, "b2").click()
    for name in ("Resign", "Yes, resign", "Rematch"):
        await button(page, name).press("Enter")
    await expect(page.locator("#announcer")).to_contain_text("Game 2 begins. You are X.")
    await expect(page.locator("#facts")).to_contain_text("Tricky starts")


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
