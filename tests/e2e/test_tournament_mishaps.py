"""A tournament with real children: rude names, lost devices, sleeping phones and a projector that everyone sees."""

import csv
import io
import re
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from tests.harness.browser import (
    OUTAGE,
    PHONE,
    accessible,
    button,
    confirm,
    host_a_tournament,
    in_reach,
    mark,
    skip_ahead,
    status,
)
from tests.harness.processes import eventually
from tests.harness.tournament_pages import hosting, join
from tests.harness.tournaments import gather, play_both, sit

X_WINS, O_WINS = "a1 a2 b1 b2 c1", "a1 a2 b1 b2 c3 c2"
COUNT_WAKE_LOCKS = """window.locks = 0;
navigator.wakeLock.request = async () => (window.locks++, { release: async () => window.locks-- });"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


async def enter_players(lab, server, host, *names):
    return [await lab.peer(server, "enter_tournament", tournament=host.url[-6:], name=name) for name in names]


async def download(report):
    async with report.expect_download() as saving:
        await button(report, "Download CSV").click()
    saved = await saving.value
    return saved.suggested_filename, list(csv.DictReader(io.StringIO((await saved.path()).read_text("utf-8-sig"))))


async def test_what_a_pupil_types_is_only_in_the_report_and_a_lost_place_is_given_back(lab, visit):
    server = await lab.server()
    # At any hour, one of these two has another day than the server.
    zones = {zone: datetime.now(ZoneInfo(zone)).date() for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago")}
    zone, today = next(each for each in zones.items() if each[1] != date.today())
    host = await hosting(visit, server.site, timezone_id=zone)
    tablet = await visit(host.url, **PHONE)
    nickname = await join(tablet, "=Zoë")
    await button(host, nickname).click()
    await accessible(host)
    await button(host, "New nickname").click()
    await expect(tablet.locator("#own")).not_to_contain_text(nickname)
    nickname = await tablet.locator("#own-standing bdi").text_content()
    await button(host, "Start round 1").click()
    await expect(tablet.locator("#facts")).to_contain_text("Round 1")
    await mark(tablet, "a2")
    await tablet.close()
    await confirm(host, "End round")

    other = await visit(host.url, **PHONE)
    newcomer = await join(other, "Zoë again")
    await button(host, f"{nickname} offline").click()
    await button(host, "Give this place to a newcomer").click()
    await host.get_by_label("What is the newcomer called?").select_option(label=newcomer)
    await button(host, "Give the place").click()
    await expect(other.locator("#own")).to_contain_text(f"You are {nickname}, 1st of 1 with 1 point.")
    await other.get_by_role("link", name="Round 1, game 1").click()
    await status(other, "Draw: the host ended the round")
    await expect(host.locator("#standings li")).to_have_count(1)
    assert "Zoë" not in await host.content()

    report = await visit(f"{host.url}?report", beside=host)
    name, [row] = await download(report)
    assert name == f"noughts-Year-5-6-{today}.csv"
    assert list(row.values())[:5] == ["Year 5/6", str(today), "1", nickname, "'=Zoë"]
    await expect(report.locator("#facts")).to_contain_text(f"{today.day} {today:%B %Y}")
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
    await expect(host.locator("#problem")).to_be_hidden()
    await expect(report.locator("#findings")).to_be_hidden()


async def test_a_removed_name_is_gone_from_the_projector_the_report_and_the_opponents_page(lab, visit):
    server = await lab.server()
    host = await hosting(visit, server.site, nicknames=False)
    phone = await visit(host.url, **PHONE)
    await join(phone, "Easy bot")
    [rude] = await enter_players(lab, server, host, "Rude")
    await button(host, "Start round 1").click()
    await sit(rude, 1)
    await expect(host.locator("#projector-view")).to_contain_text("Rude")
    if rude.mark == "O":
        await button(phone, "a1, empty").click()
        await rude.until(lambda state: state["moves"])
    await rude.do("move", cell="b2")
    report = await visit(f"{host.url}?report", beside=host)
    await expect(report.locator("#players")).to_contain_text("Rude")
    await button(host, "Rude").click()
    assert await host.locator("#menu-name").evaluate("name => parseInt(getComputedStyle(name).fontSize)") < 16
    await confirm(host, "Remove")
    await expect(host.locator("#projector-view")).to_contain_text("Player 2")
    await expect(phone.get_by_role("link", name="Round 1, game 1")).to_be_visible()
    await expect(report.locator("#players")).to_contain_text("Player 2")
    for page in (host, phone, report):
        assert "Rude" not in await page.locator("body").inner_html()
    await expect(phone.get_by_role("log")).to_contain_text("Player 2 left.")

    await button(host, "Start round 2").click()
    await confirm(host, "End round")
    await status(host, "Round 2 is over")
    _, rows = await download(report)
    assert "Rude" not in str(rows)
    assert [rows[0][each] for each in ("Name", "Round 2 opponent")] == ["Easy bot", "the server's own Easy bot"]


async def test_only_the_top_five_are_ranked_and_every_joint_winner_is_on_the_podium(lab, visit):
    server = await lab.server()
    host = await hosting(visit, server.site, nicknames=False)
    players = await enter_players(lab, server, host, *(f"Pupil {letter}" for letter in "LKJIHGFEDCBA"))
    await button(host, "Start round 1").click()
    for each in players:
        await sit(each, 1)
    await expect(host.locator("#projector-view .tile")).to_have_count(6)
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
    ann, bo, cy = await enter_players(lab, server, host, "Ann", "Bo", "Cy")
    await expect(host.locator("#standings li")).to_have_count(3)
    await expect(button(host, "Start round 1")).to_have_accessible_description("Everyone is online.")
    relay.cut_off = True
    await button(host, "Start round 1").click()
    cy.drop()
    await eventually(lambda: [each["online"] for each in ann.tournament["players"]] == [True, True, False])
    relay.cut()
    await expect(host.locator("#offline")).to_contain_text("Still trying to send that")
    await expect(button(host, "Start round 1")).to_be_disabled()
    relay.mend()
    await expect(host.locator("#problem")).to_contain_text("Round 1 was not started. Some players have gone offline")
    await expect(button(host, "Start round 1")).to_have_accessible_description("Cy is offline, and would sit out.")
    await button(host, "Start round 1").click()
    await expect(host.locator("#projector-view .clock").first).to_have_text("1:00")
    await expect(button(host, re.compile("^Add late players"))).to_be_hidden()

    cy = await lab.peer(server, "enter_tournament", tournament=host.url[-6:], token=cy.entry_token)
    await button(host, "Add late players (1)").click()
    await expect(host.locator("#projector-view .tile").last).to_contain_text("Cy")
    await expect(button(host, re.compile("^Add late players"))).to_be_hidden()

    relay.cut_off = True
    relay.cut()
    await expect(host.locator("#projector-view .clock")).to_have_text(["–:––"] * 4)
    await confirm(host, "End round")
    await button(host, "Ann").click()
    await button(host, "Give this place to a newcomer").click()
    await host.get_by_label("What is the newcomer called?").select_option(label="Bo")
    await expect(host.locator("#place-warning")).to_contain_text("still online")
    await button(host, "Give the place").click()
    address = host.url
    await host.goto("about:blank")
    await bo.do("leave_tournament")
    relay.mend()
    await host.goto(address)
    await status(host, "Round 1 is over")
    await expect(host.locator("#not-done")).to_contain_text("The place was not given back.")


async def test_a_waiting_phone_stays_awake_and_two_who_never_move_are_told_what_they_missed(lab, visit):
    server = await lab.server("--grace", "0.5")
    host, [bo] = await gather(lab, [server], ["Bo"])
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
    await sit(bo, 1)
    await expect(phone.locator("#missed")).to_contain_text("You missed your two games of round 1")
    await accessible(phone)
    await host.do("finish_tournament")
    await status(phone, "Final standings")
    assert await phone.evaluate("locks") == 0


async def test_a_tablet_that_lost_its_place_in_mid_game_serves_the_next_pupil(lab, visit, server):
    visit.expected, relay = OUTAGE, await lab.relay(server.port)
    host, _ = await gather(lab, [server], ["Bo"])
    tablet = await visit(f"http://{relay.address}/t/{host.tournament['code']}", **PHONE)
    await join(tablet, "Ann")
    await host.do("start_round", round=1)
    await expect(tablet.locator("#facts")).to_contain_text("Round 1")
    relay.cut_off = True
    await host.do("remove_player", player=2)
    await host.until_tournament(status="between")
    # The room's socket is let back first, so that it learns of the lost seat while its page is still on show.
    [rooms] = [pipe for pipe in relay.pipes if not pipe.ended and b"GET /ws" in pipe.requests[0]][1:]
    relay.cut_off = False
    rooms.writers[0].transport.abort()
    await expect(tablet.locator("#facts")).to_contain_text("You are watching")
    relay.cut()
    await join(tablet, "Cy")
    await host.do("start_round", round=2)
    await expect(tablet.locator("#facts")).to_contain_text("Round 2")
    await expect(tablet.locator("#board")).to_be_visible()


async def test_keys_that_a_server_does_not_know_are_hidden_until_it_does(lab, visit, server):
    visit.expected = OUTAGE
    wrong, relay = await lab.server(), await lab.relay(server.port)
    site = f"http://{relay.address}"
    page, (other, _) = await hosting(visit, site), await gather(lab, [server], [])
    hosted, entered = page.url, f"{site}/t/{other.tournament['code']}"
    tab = await visit(entered, beside=page)
    await join(tab, "Ann")
    await tab.goto(site)
    await button(tab, "Play the bot").click()
    await status(tab, "Your turn")
    relay.lead_to(wrong)
    await status(page, "This tournament has been deleted")
    await status(tab, "This room has closed or expired")
    await tab.goto(entered)
    await status(tab, "There is nothing here")
    await page.clock.set_system_time(datetime.now() + timedelta(days=29))
    await page.goto(site)
    await expect(button(page, "Not you?")).to_be_visible()
    await expect(page.locator("#yours")).to_be_hidden()
    relay.lead_to(server)
    await page.goto(hosted)
    await expect(button(page, "Start round 1")).to_be_visible()
    await page.goto(site)
    await expect(page.locator("#your-games li")).to_have_count(3)
    await tab.goto(entered)
    await confirm(tab, "Leave the tournament")
    await expect(button(tab, "Join")).to_be_visible()
    assert entered[-6:] not in await tab.evaluate("Object.keys(localStorage).join()")


async def test_not_you_forgets_the_last_pupil_in_every_tab_and_leaves_their_place(lab, visit):
    server = await lab.server()
    host, _ = await gather(lab, [server], [])
    address = f"{server.site}/t/{host.tournament['code']}"
    tablet = await visit(address, **PHONE)
    await expect(button(tablet, "Join")).to_be_visible()
    await expect(button(tablet, "Not you?")).to_be_hidden()
    await join(tablet, "Ann")
    other_tab = await visit(f"{server.site}/practice#win-first", beside=tablet)
    await other_tab.wait_for_function("() => localStorage['noughts.progress']")
    await other_tab.goto(address)
    await expect(other_tab.locator("#own")).to_contain_text("Ann")
    await tablet.evaluate("localStorage['noughts.pending.a.1'] = localStorage['noughts.hidden.a.1'] = '{}'")
    await button(tablet, "Not you?").click()
    await expect(tablet.get_by_role("dialog")).to_contain_text("only the host can let you back in")
    await button(tablet, "Yes, start fresh").click()
    for page in (tablet, other_tab):
        await expect(button(page, "Join")).to_be_visible()
        await expect(page.get_by_label("Your name")).to_have_value("")
    assert set(await tablet.evaluate("Object.keys(localStorage)")) == {"noughts.fresh-start", "noughts.preferences"}
    await expect(tablet.locator("#standings li")).to_have_text(["Ann offline"])
    await other_tab.close()

    await join(tablet, "Bo")
    await host.do("start_round", round=1)
    await expect(tablet.locator("#facts")).to_contain_text("Round 1")
    await button(tablet, "Not you?").click()
    await expect(tablet.get_by_role("dialog")).to_contain_text("in the middle of a game")
    await button(tablet, "Keep it").click()
    await tablet.goto(f"{server.site}/r/{(await lab.peer(server, 'create')).room}")
    await expect(button(tablet, "Join")).to_be_visible()
    await expect(tablet.get_by_label("Your name")).to_have_value("")
    await tablet.goto(server.site)
    await confirm(tablet, "Not you?")
    await expect(button(tablet, "Not you?")).to_be_hidden()

    await tablet.goto(server.site)
    await host_a_tournament(tablet)
    await tablet.goto(server.site)
    await in_reach(button(tablet, "Not you?"))
    assert (await button(tablet, "Not you?").bounding_box())["y"] == (await tablet.locator("summary").bounding_box())[
        "y"
    ]
    await button(tablet, "Not you?").click()
    await expect(tablet.get_by_role("dialog")).to_contain_text("the host of a tournament")


async def test_a_game_with_no_clock_speaks_of_time_only_near_the_end(lab, visit):
    server = await lab.server()
    host = await hosting(visit, server.site, "No clock")
    phone = await visit(host.url, **PHONE)
    await join(phone, "Ann")
    await button(host, "Start round 1").click()
    await status(phone, "Your turn")
    await expect(host.locator("#projector-view .name")).to_have_count(2)
    for page in (host, phone):
        assert not re.search(r"\d:\d\d|\d\ss\b", await page.locator("main").inner_text())
    await skip_ahead(phone, 155_000)
    await expect(phone.locator("#countdown")).to_contain_text("Time to choose a square.")
    await expect(phone.locator("#announcer")).to_contain_text("Time to choose a square.")


@pytest.mark.parametrize("where", ["at the board", "on another page"])
async def test_a_name_that_the_host_takes_away_is_nowhere_in_the_opponents_page(lab, visit, server, where):
    host, [rude] = await gather(lab, [server], ["Stinker"])
    phone = await visit(f"{server.site}/t/{host.tournament['code']}", **PHONE)
    await join(phone, "Ann")
    await host.do("start_round", round=1)
    await sit(rude, 1)
    await expect(phone.locator("#facts")).to_contain_text("Round 1")
    await rude.do("resign")
    await expect(phone.locator("#facts")).to_contain_text("game 2")
    if where == "on another page":
        await phone.goto(f"{server.site}/solve")
        await expect(phone.locator("#announcer")).to_contain_text("Stinker")
    else:
        await expect(phone.locator("#past-games a")).to_have_attribute("href", re.compile("Stinker"))
    await host.do("rename_player", player=1, name="Bo")

    async def is_gone():
        return "Stinker" not in await phone.content()

    await eventually(is_gone)
