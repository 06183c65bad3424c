"""The pages in other languages than English."""

import json
import re

import pytest
from playwright.async_api import expect

from noughts.node.languages import offered
from tests.harness import made_up
from tests.harness.browser import OUTAGE, button, cell, host, mark, options, status
from tests.harness.processes import node
from tests.harness.walk import Walk, fits, untranslated

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });"""


async def test_no_word_on_any_screen_bypasses_the_catalogue(visit, lab, made_up_server):
    found = set()

    async def check(page):
        found.update(await untranslated(page))

    await Walk(visit, lab, made_up_server, made_up.TAG, check).everywhere()
    assert not found, sorted(found)


@pytest.mark.parametrize("tag", offered())
async def test_every_screen_fits_a_phone_or_a_projector(visit, lab, server, tag):
    await Walk(visit, lab, server, tag, fits).everywhere()


async def test_two_people_in_a_room_each_read_their_own_language_and_a_switch_keeps_the_seat(visit, made_up_server):
    ann = await host(visit, made_up_server.site, "آن")
    bo = await visit(ann.url, locale="eo")
    await bo.get_by_label("⟦Your name⟧").fill("Bo")
    await button(bo, "⟦Join⟧").click()
    await mark(ann, "b2")
    await status(ann, "Bo's turn")
    await status(bo, "⟦Your turn⟧")
    assert await bo.context.cookies() == []

    await bo.get_by_label("⟦Language⟧").select_option(label="English")
    await expect(bo.locator("html")).to_have_attribute("lang", "en")
    await mark(bo, "a1")
    await expect(bo).to_have_title("\u2068آن\u2069's turn · noughts")
    assert bo.url == ann.url
    await bo.goto(made_up_server.site)
    await bo.get_by_label("Have a room code?").fill("٢٢٢２２２")
    await button(bo, "Open room").click()
    await expect(bo.locator("#problem")).to_contain_text("No room has that code")

    await options(bo)
    await bo.get_by_label("Tricky starts").check()
    await bo.get_by_label("Mark").select_option("O")
    await bo.get_by_label("Language").select_option("de")
    await expect(bo.locator("#chosen")).to_contain_text("Als O")
    await expect(bo.locator("#sharp:visible")).to_be_checked()
    await bo.goto(f"{made_up_server.site}/?lang=xx")
    await expect(bo.locator("html")).to_have_attribute("lang", "de")
    await bo.locator("#not-you").click()
    await bo.locator("dialog .danger").click()
    await expect(bo.locator("html")).to_have_attribute("lang", "eo")
    await bo.goto(f"{made_up_server.site}/?lang=xx")
    assert await bo.context.cookies() == []


async def test_a_switch_loses_no_unsaved_seat_and_waits_for_a_server(visit, lab, made_up_server):
    visit.expected = OUTAGE
    x, o = await lab.pair(made_up_server)
    await x.do("move", cell="b2")
    relay, page = await lab.relay(made_up_server.port), await visit("about:blank")
    await page.add_init_script(BLOCK_STORAGE)
    await page.goto(f"http://{relay.address}/r/{x.room}?lang=eo#key={o.token}")
    await status(page, "⟦Your turn⟧")
    await expect(page).to_have_url(re.compile(f"/r/{x.room}$"))
    addresses = []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    await page.locator("#language").select_option("en")
    await expect(cell(page, "a1")).to_have_accessible_name("a1, empty")
    await mark(page, "a1")
    await expect(page).to_have_url(re.compile(f"/r/{x.room}$"))
    assert [any(each in url for url in addresses) for each in ("#key=once-", o.token)] == [True, False]

    relay.kill()
    await page.locator("#language").select_option("eo")
    await expect(page.locator("#language")).to_have_js_property("validationMessage", "The server could not be reached.")
    await expect(page.locator("#language")).to_have_value("en")


@pytest.mark.parametrize(
    ("language", "browser", "row"),
    [
        ("en", "nl-NL", '1,5;"a,\'=b;=c"'),
        ("de", "en-US@posix", '1.5,"a,=b;\'=c"'),
        ("es", "es-MX", '1.5,"a,=b;\'=c"'),
        ("ar", "ar-EG", '1.5,"a,=b;\'=c"'),
    ],
)
async def test_the_csv_has_the_numbers_of_the_readers_spreadsheet(language, browser, row):
    script = f"""
        globalThis.document = {{ documentElement: {{ lang: "{language}" }} }};
        Object.defineProperty(globalThis, "navigator", {{ value: {{ languages: ["{browser}"] }} }});
        const {{ csv }} = await import("./server/noughts/web/tournament/csv.js");
        console.log(JSON.stringify(csv([[1.5, "a,=b;=c"]])));
    """
    assert json.loads(await node("--input-type=module", "-e", script)) == f"\ufeff{row}\r\n"
