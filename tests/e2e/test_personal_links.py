"""The one-use links that add a device: a player's, and a host's spare link."""

import re

from playwright.async_api import expect

from tests.harness.browser import (
    OUTAGE,
    PHONE,
    SAVED_TOKENS,
    accessible,
    button,
    cell,
    guest,
    host,
    in_reach,
    mark,
    status,
)
from tests.harness.processes import http
from tests.harness.tournament_pages import hosting, join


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


async def test_a_host_is_asked_to_take_a_spare_link_until_they_have(visit, server):
    page, asked = await visit(server.site, **PHONE), []
    page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.dismiss())
    await page.evaluate("void (navigator.storage.persist = async () => (window.persisted = true))")
    await button(page, "Host a tournament").click()
    await in_reach(page.get_by_role("heading", name="Keep a spare link"), button(page, "Show my link"))
    await expect(button(page, "Replace it")).to_be_hidden()
    assert await page.evaluate("persisted")
    await button(page, "Close").click()
    await page.evaluate("location.reload()")
    await button(page, "Show my link").click()
    await expect(page.locator("#personal")).to_be_visible()
    await button(page, "Replace it").click()
    await expect(button(page, "Replace it")).to_be_hidden()
    await expect(button(page, "Show my link")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(page.locator("#personal")).to_be_visible()
    for _ in range(2):
        await page.reload()
        await page.locator("#code").click()
    await expect(page.locator("#about-spare")).to_be_hidden()
    assert asked == ["beforeunload"]


async def spare_link(page):
    await button(page, "Spare link").click()
    await expect(page.get_by_role("dialog")).to_contain_text("projector")
    await expect(page.get_by_label("Your personal link")).to_have_value("")
    await button(page, "Show my link").click()
    await expect(page.locator("#personal-qr path")).to_be_visible()
    return await page.get_by_label("Your personal link").input_value()


async def test_a_spare_link_adds_a_device_and_is_replaced_even_if_the_reply_is_lost(lab, visit):
    visit.expected = OUTAGE
    server = await lab.server()
    relay = await lab.relay(server.port)
    host = await hosting(visit, f"http://{relay.address}")
    old = (await spare_link(host)).replace(relay.address, f"127.0.0.1:{server.port}")
    address = old.partition("#")[0]
    await accessible(host)
    spare = await visit(old, **PHONE)
    await expect(host.get_by_label("Your personal link")).to_be_hidden()
    await in_reach(spare.get_by_text("Your spare link is now used up").first, button(spare, "Show my link"))
    await expect(button(spare, "Replace it")).to_be_hidden()
    await button(spare, "Show my link").click()
    await expect(spare.get_by_label("Your personal link")).to_have_value(re.compile("#key=once-"))
    spent, old = old, await spare.get_by_label("Your personal link").input_value()
    await button(spare, "Close").click()
    await in_reach(spare.locator("#qr"))
    assert (spare.url, spent != old) == (address, True)

    for pipe in relay.pipes:
        pipe.lose_replies = True
    await button(host, "Replace it").click()
    await expect(spare.locator("#place-notice")).to_contain_text("no longer the host")
    await expect(button(host, "Replace it")).to_have_attribute("aria-busy", "true")
    relay.cut()
    await expect(host.locator("#replaced")).to_contain_text("The old link no longer works")
    await host.reload()
    tried = await visit(await spare_link(host), beside=host)
    await expect(tried.locator("#replaced")).to_contain_text("used up")
    await expect(host.locator("#personal")).to_be_hidden()
    await button(host, "Show my link").press("Enter")
    await expect(host.locator("#personal")).to_be_visible()
    new = await host.get_by_label("Your personal link").input_value()
    await button(host, "Close").click()
    await expect(host.locator("#personal-link")).to_have_value("")
    await spare.goto(old)
    await expect(spare.locator("#problem")).to_contain_text("works only once")

    nickname = await join(spare, "Ann")
    await button(spare, "Continue on another device").click()
    await expect(spare.locator("#personal")).to_be_visible()
    own = await spare.get_by_label("Your personal link").input_value()
    second = await visit(server.site, **PHONE)
    await second.get_by_label("Have a room code?").fill(f"mine is {own}.")
    await button(second, "Open room").click()
    await expect(second.locator("#own")).to_contain_text(nickname)
    await second.goto(f"{address}#{new.partition('#')[2]}")
    await expect(second.get_by_role("dialog")).to_contain_text(f"already plays as {nickname}")
    await accessible(second)
    await button(second, "Stay as I am").click()
    await second.goto(f"{address}#{new.partition('#')[2]}")
    await button(second, "Yes, switch").click()
    await button(second, "Close").click()
    await expect(button(second, "Start round 1")).to_be_enabled()
    assert not [key for key in (old, new, own) if key.partition("#key=")[2] in server.output]
