"""A tournament with real children: rude names, lost devices, sleeping phones and a projector that everyone sees."""

import csv
import io
import re
from datetime import date

from playwright.async_api import expect

from tests.harness.browser import OUTAGE, PHONE, accessible, button, confirm, in_reach, options, status
from tests.harness.processes import eventually
from tests.harness.tournaments import gather, play_both, sit

SMALL_PROJECTOR = {"viewport": {"width": 1024, "height": 650}}
X_WINS, O_WINS = "a1 a2 b1 b2 c1", "a1 a2 b1 b2 c3 c2"
COUNT_WAKE_LOCKS = """window.locks = 0;
navigator.wakeLock.request = async () => (window.locks++, { release: async () => window.locks-- });"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


async def hosting(visit, site, clock="1 min + 2", nicknames=True):
    page = await visit(site, **SMALL_PROJECTOR)
    await options(page)
    await page.get_by_label("Title").fill("Year 5/6")
    await page.get_by_label("Time each").select_option(label=clock)
    await expect(page.get_by_label("Nicknames")).to_be_checked()
    await page.get_by_label("Nicknames").set_checked(nicknames)
    await button(page, "Host a tournament").click()
    await status(page, "Waiting for players")
    return page


async def crowd(lab, server, host, *names):
    return [await lab.peer(server, "enter_tournament", tournament=host.url[-6:], name=name) for name in names]


async def join(page, name):
    """Gives the name that the room sees."""
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()
    return await page.locator("#own-standing bdi").text_content()


async def download(report):
    async with report.expect_download() as saving:
        await button(report, "Download CSV").click()
    saved = await saving.value
    return saved.suggested_filename, list(csv.DictReader(io.StringIO((await saved.path()).read_text("utf-8-sig"))))


async def test_what_a_pupil_types_is_only_in_the_report_and_a_lost_place_is_given_back(lab, visit):
    server = await lab.server()
    host = await hosting(visit, server.site)
    tablet = await visit(host.url, **PHONE)
    nickname = await join(tablet, "=Zoë")
    await button(host, nickname).click()
    await accessible(host)
    await button(host, "New nickname").click()
    await expect(tablet.locator("#own")).not_to_contain_text(nickname)
    nickname = await tablet.locator("#own-standing bdi").text_content()
    await button(host, "Start round 1").click()
    await expect(tablet.locator("#facts")).to_contain_text("Round 1")
    await tablet.close()
    await confirm(host, "End round")

    other = await visit(host.url, **PHONE)
    newcomer = await join(other, "Zoë again")
    await button(host, f"{nickname} offline").click()
    await button(host, "Give this place to a newcomer").click()
    await host.get_by_label("What is the newcomer called?").select_option(label=newcomer)
    await button(host, "Give the place").click()
    await expect(other.locator("#own")).to_contain_text(f"You are {nickname}, 1st of 1 with 1 point.")
    await expect(host.locator("#standings li")).to_have_count(1)
    assert "Zoë" not in await host.content()

    report = await visit(f"{host.url}?report", beside=host)
    name, [row] = await download(report)
    assert name == f"noughts-Year-5-6-{date.today()}.csv"
    assert list(row.values())[:5] == ["Year 5/6", str(date.today()), "1", nickname, "'=Zoë"]
    await expect(report.locator("#facts")).to_contain_text(f"{date.today().day} {date.today():%B %Y}")
    await report.emulate_media(media="print")
    await report.evaluate("dispatchEvent(new Event('beforeprint'))")
    await expect(report.get_by_role("cell", name="=Zoë")).to_be_visible()
    await expect(report.get_by_role("button")).to_have_count(0)
    await report.evaluate("dispatchEvent(new Event('afterprint'))")
    await expect(report.locator("#players")).to_be_hidden()

    await confirm(host, "Delete")
    for page in (host, other):
        await status(page, "This tournament has been deleted")
        assert nickname not in await page.locator("main").inner_html()
        assert await page.evaluate("Object.keys(localStorage).filter((key) => key.includes('tournament'))") == []
    await expect(host.locator("#problem")).to_be_hidden()
    await expect(report.locator("#findings")).to_be_hidden()


async def test_a_removed_name_is_gone_from_the_wall_the_report_and_the_opponents_page(lab, visit):
    server = await lab.server()
    host = await hosting(visit, server.site, nicknames=False)
    phone = await visit(host.url, **PHONE)
    await join(phone, "Easy bot")
    [rude] = await crowd(lab, server, host, "Rude")
    await button(host, "Start round 1").click()
    await sit(rude, 1)
    await expect(host.locator("#wall")).to_contain_text("Rude")
    if rude.mark == "O":
        await button(phone, "a1, empty").click()
        await rude.until(lambda state: state["moves"])
    await rude.do("move", cell="b2")
    report = await visit(f"{host.url}?report", beside=host)
    await expect(report.locator("#players")).to_contain_text("Rude")
    await button(host, "Rude").click()
    assert await host.locator("#menu-name").evaluate("name => parseInt(getComputedStyle(name).fontSize)") < 16
    await confirm(host, "Remove")
    await expect(host.locator("#wall")).to_contain_text("Player 2")
    await expect(phone.get_by_role("link", name="Round 1, game 1")).to_be_visible()
    await expect(report.locator("#players")).to_contain_text("Player 2")
    for page in (host, phone, report):
        assert "Rude" not in await page.locator("main").inner_html()

    await button(host, "Start round 2").click()
    await confirm(host, "End round")
    await status(host, "Round 2 is over")
    _, rows = await download(report)
    assert "Rude" not in str(rows)
    assert [rows[0][each] for each in ("Name", "Round 2 opponent")] == ["Easy bot", "the server's own Easy bot"]


async def test_only_the_top_five_are_ranked_and_every_joint_winner_is_on_the_podium(lab, visit):
    server = await lab.server()
    host = await hosting(visit, server.site, nicknames=False)
    players = await crowd(lab, server, host, *(f"Pupil {letter}" for letter in "LKJIHGFEDCBA"))
    await button(host, "Start round 1").click()
    for each in players:
        await sit(each, 1)
    await expect(host.locator("#wall .tile")).to_have_count(6)
    await expect(host.locator("#standings .rank")).to_have_count(0)
    for x in [each for each in players if each.mark == "X"]:
        await play_both(x, next(o for o in players if o.room == x.room and o is not x), X_WINS, O_WINS)
    await confirm(host, "Finish")
    final = (await players[0].until_tournament(status="finished"))["players"]
    winners, rest = ([each["name"] for each in final if each["points"] == points] for points in (2, 0))
    await expect(host.locator("#podium .name")).to_have_text(winners)
    await expect(host.locator("#podium .step")).to_have_text("1st 2 points")
    await expect(host.locator("#standings li")).to_have_text([f"1st {each} 2" for each in winners] + sorted(rest))
    await in_reach(*await host.locator("main .name").all())


async def test_start_says_who_is_offline_and_never_fires_on_return_and_a_latecomer_is_paired(lab, visit):
    visit.expected = OUTAGE
    server = await lab.server()
    relay = await lab.relay(server.port)
    host = await hosting(visit, f"http://{relay.address}", nicknames=False)
    ann, bo, cy = await crowd(lab, server, host, "Ann", "Bo", "Cy")
    await expect(host.locator("#standings li")).to_have_count(3)
    await expect(button(host, "Start round 1")).to_have_accessible_description("Everyone is online.")
    relay.cut_off = True
    await button(host, "Start round 1").click()
    cy.drop()
    await eventually(lambda: [each["online"] for each in ann.tournament["players"]] == [True, True, False])
    relay.cut()
    await expect(host.locator("#offline")).to_contain_text("Your request is waiting")
    await expect(button(host, "Start round 1")).to_be_disabled()
    relay.mend()
    await expect(host.locator("#problem")).to_contain_text("Round 1 was not started. Some players have gone offline")
    await expect(button(host, "Start round 1")).to_have_accessible_description("Cy is offline, and would sit out.")
    await button(host, "Start round 1").click()
    await expect(host.locator("#wall .clock").first).to_have_text("1:00")
    await expect(button(host, re.compile("^Pair latecomers"))).to_be_hidden()

    cy = await lab.peer(server, "enter_tournament", tournament=host.url[-6:], token=cy.entry_token)
    await button(host, "Pair latecomers (1)").click()
    await expect(host.locator("#wall .tile").last).to_contain_text("Cy")
    await expect(button(host, re.compile("^Pair latecomers"))).to_be_hidden()

    relay.cut_off = True
    relay.cut()
    await expect(host.locator("#wall .clock")).to_have_text(["–:––"] * 4)
    await confirm(host, "End round")
    await button(host, "Ann").click()
    await button(host, "Give this place to a newcomer").click()
    await host.get_by_label("What is the newcomer called?").select_option(label="Bo")
    await button(host, "Give the place").click()
    address = host.url
    await host.goto("about:blank")
    await bo.do("leave_tournament")
    relay.mend()
    await host.goto(address)
    await status(host, "Round 1 is over")
    await expect(host.locator("#problem")).to_contain_text("The place was not given back.")


async def test_a_waiting_phone_stays_awake_and_two_who_never_move_are_told_what_they_missed(lab, visit):
    server = await lab.server("--grace", "0.5")
    host, _ = await gather(lab, [server], ["Bo"])
    phone = await visit("about:blank", **PHONE)
    await phone.add_init_script(COUNT_WAKE_LOCKS)
    await phone.goto(f"{server.site}/t/{host.tournament['code']}")
    await join(phone, "Ann")
    await expect(phone.locator("#own")).to_contain_text("If your screen locks on your turn, you can lose")
    assert await phone.evaluate("locks") == 1
    for hidden in (True, False):
        await phone.evaluate(SET_HIDDEN, hidden)
        assert await phone.evaluate("locks") == (not hidden)
    await host.do("start_round", round=1)
    await expect(phone.locator("#missed")).to_contain_text("You missed your two games of round 1")
    await accessible(phone)
    await host.do("finish_tournament")
    await status(phone, "Final standings")
    assert await phone.evaluate("locks") == 0
