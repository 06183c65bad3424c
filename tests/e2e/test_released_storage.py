"""What a release left in a browser's storage still does its job."""

import json

from playwright.async_api import expect

from tests.harness.browser import button, status
from tests.harness.samples import SAMPLES, server_with

RESTORE = """(stores) => {
    for (const [store, records] of Object.entries(stores))
        for (const [key, text] of Object.entries(records))
            window[store].setItem(key, text.replace(/(?<="(usedAt|askedAt)":)\\d+/g, Date.now()));
}"""


async def test_a_name_the_switches_a_hosts_place_and_an_unanswered_join_are_taken_up(visit, lab, server):
    sample = (SAMPLES / "2/browser-storage.json").read_text()
    host_token = json.loads(json.loads(sample)["noughts.tournament.KA43CH"])["token"]
    tournament = (await lab.peer(server, "create_tournament", token=host_token)).tournament["code"]
    ann = await lab.peer(server, "create", mark="O")
    page = await visit(server.site)
    # Only the two codes are not the sample's own.
    records = json.loads(sample.replace("KA43CH", tournament).replace("P3TXMW", ann.room))
    await page.evaluate(RESTORE, {"localStorage": records})

    await page.reload()
    await expect(page.get_by_label("Perfect", exact=True)).to_be_checked()
    await expect(button(page, "Sound")).to_have_attribute("aria-pressed", "false")
    await page.goto(f"{server.site}/r/{ann.room}")
    await status(page, "Your turn")
    assert (await ann.until(lambda state: state["players"]["X"]))["players"]["X"]["name"] == "Bo 李"
    await page.goto(f"{server.site}/t/{tournament}")
    await expect(button(page, "Start round 1")).to_be_visible()


async def test_a_move_that_was_left_waiting_is_played(visit, lab):
    server = await server_with(lab, "sqlite", SAMPLES / "3/store.sql")
    gus = await lab.peer(server, "resume", room="C24JQ5", token="sample-token-of-a-friend")
    page = await visit(server.site)
    await page.evaluate(RESTORE, json.loads((SAMPLES / "3/browser-waiting.json").read_text()))
    await page.goto(f"{server.site}/r/C24JQ5")
    await status(page, "Gus's turn")
    assert (await gus.until(lambda state: state["turn"] == "O"))["moves"] == ["b2", "a1", "c3"]
