"""What a release left in a browser's local storage still does its job."""

import json

from playwright.async_api import expect

from tests.harness.browser import button, status
from tests.harness.processes import ROOT

RESTORE = """(sample) => Object.entries(JSON.parse(sample)).forEach(([key, text]) =>
    localStorage.setItem(key, text.replace(/"usedAt":\\d+/, `"usedAt":${Date.now()}`)))"""


async def test_a_name_the_switches_a_hosts_place_and_an_unanswered_join_are_taken_up(visit, lab, server):
    sample = (ROOT / "tests/formats/2/browser-storage.json").read_text()
    host_token = json.loads(json.loads(sample)["noughts.tournament.KA43CH"])["token"]
    tournament = (await lab.peer(server, "create_tournament", token=host_token)).tournament["code"]
    ann = await lab.peer(server, "create", mark="O")
    page = await visit(server.site)
    # Only the two codes are not the sample's own.
    await page.evaluate(RESTORE, sample.replace("KA43CH", tournament).replace("P3TXMW", ann.room))

    await page.reload()
    await expect(page.get_by_label("Perfect", exact=True)).to_be_checked()
    await expect(button(page, "Sound")).to_have_attribute("aria-pressed", "false")
    await page.goto(f"{server.site}/r/{ann.room}")
    await status(page, "Your turn")
    assert (await ann.until(lambda state: state["players"]["X"]))["players"]["X"]["name"] == "Bo 李"
    await page.goto(f"{server.site}/t/{tournament}")
    await expect(button(page, "Start round 1")).to_be_visible()
