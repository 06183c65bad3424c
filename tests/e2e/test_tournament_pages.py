"""Tournaments in real browsers: a host at a projector, players on phones, and the report."""

import csv
import io
import re

from playwright.async_api import expect

from tests.harness.browser import (
    OUTAGE,
    PHONE,
    accessible,
    button,
    cell,
    confirm,
    host_a_tournament,
    in_reach,
    mark,
    options,
    status,
)
from tests.harness.tournaments import gather, sit

PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
X_WINS = "a1 a2 b1 b2 c1"


# The names that their boxes cut short.
CUT = """names => names
  .filter((each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight + 2)
  .map((each) => each.textContent)"""


async def open_tournament(visit, site):
    page = await visit(site, **PROJECTOR)
    await options(page)
    await page.get_by_label("Nicknames").uncheck()
    await page.get_by_label("Title").fill("Year <b>5</b>")
    await host_a_tournament(page)
    return page, page.url[-6:]


async def enter(page, name):
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()
    await expect(page.locator("#own")).to_contain_text(name)
    return page


async def test_a_host_runs_a_round_for_two_phones_and_reads_the_report(lab, visit):
    server = await lab.server()
    host, code = await open_tournament(visit, server.site)
    await expect(host.locator("#door")).to_contain_text(code)
    phones = {"Zoë": await enter(await visit(host.url, **PHONE), "Zoë")}
    by_code = await visit(server.site, **PHONE)
    await by_code.get_by_label("Have a room code?").fill(f"the code is {code.lower()}")
    await button(by_code, "Open room").click()
    await status(by_code, "Waiting for the first round")
    await accessible(by_code)
    phones["=1+1"] = await enter(by_code, "=1+1")
    await button(host, "Start round 1").click()

    for game in (1, 2):
        for page in phones.values():
            await expect(page.locator("#facts")).to_contain_text(f"Round 1, game {game} of 2")
        marks = {await page.locator("#player-near .mark").text_content(): page for page in phones.values()}
        for ply, name in enumerate(X_WINS.split()):
            await mark(marks["XO"[ply % 2]], name)
            if ply == 0:
                await marks["O"].reload()
                await expect(host.locator("#projector-view .held")).to_have_count(1)
    for page in (host, *phones.values()):
        await status(page, "Round 1 is over")

    zoe = phones["Zoë"]
    await expect(zoe.locator("#own")).to_contain_text("joint 1st of 2 with 1 point.")
    await zoe.get_by_role("link", name=re.compile("^Round 1, game 2")).click()
    await expect(zoe.locator(".idea")).to_contain_text("plays")
    await zoe.go_back()
    await status(zoe, "Round 1 is over")
    await accessible(zoe)
    await host.reload()
    await confirm(host, "Finish")
    await expect(host.get_by_role("list", name="Podium")).to_contain_text("=1+1")
    token = await host.evaluate(f"JSON.parse(localStorage['noughts.tournament.{code}']).token")
    assert token not in await host.content() + host.url
    await expect(host.locator("main")).not_to_contain_text(re.compile("mistake(?!s per move)|Missed", re.IGNORECASE))
    await accessible(host)

    report = await visit(await host.get_by_role("link", name="Report").evaluate("link => link.href"), beside=host)
    await expect(report.locator("#positions a").first).to_have_attribute("href", re.compile(r"/solve\?board=[XO-]{9}"))
    await expect(report.locator("#players")).to_be_hidden()
    await report.get_by_text("Show each player").click()
    await expect(report.get_by_role("link", name="v Zoë")).to_have_count(2)
    await accessible(report)
    async with report.expect_download() as saving:
        await button(report, "Download CSV").click()
    data = (await (await saving.value).path()).read_bytes()
    rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}
    assert (data[:3], set(rows)) == (b"\xef\xbb\xbf", {"Zoë", "'=1+1"})
    assert [rows["Zoë"][column] for column in ("Points", "Won", "Lost", "Allowed a fork")] == ["1", "1", "1", "1"]
    assert (rows["Zoë"]["Accuracy %"], rows["Zoë"]["Round 1 opponent"]) == ("80", "'=1+1")
    assert rows["Zoë"]["Round 1 game 2"].startswith(f"{server.site}/review?moves=a1a2b1b2c1")
    await zoe.goto(report.url)
    await expect(zoe.locator("main")).to_contain_text("Only the host")


async def test_a_terminal_plays_a_browser_through_a_tournament(lab, visit):
    server = await lab.server()
    host, _ = await open_tournament(visit, server.site)
    phone = await enter(await visit(host.url, **PHONE), "Ann")
    terminal = await lab.command("join", host.url, "--name", "Bo")
    await expect(host.locator("#standings")).to_contain_text("Bo")
    await button(host, "Start round 1").click()
    for game in (1, 2):
        await expect(phone.locator("#facts")).to_contain_text(f"game {game} of 2")
        phone_is_x = await phone.locator("#player-near .mark").text_content() == "X"
        for ply, name in enumerate(X_WINS.split()):
            if (ply % 2 == 0) == phone_is_x:
                await mark(phone, name)
            else:
                terminal.type(name)
                await expect(cell(phone, name)).to_have_accessible_name(re.compile(f"^{name}, [XO]"))
    await status(host, "Round 1 is over")
    await confirm(host, "Finish")
    await expect(host.get_by_role("list", name="Podium")).to_contain_text(re.compile("(Ann|Bo){2}1st 1 point"))
    assert await terminal.finish() == 0
    assert "Ann" in terminal.output


async def test_fifteen_boards_and_the_standings_fit_a_projector_and_any_one_opens_large(lab, visit):
    server = await lab.server()
    host, code = await open_tournament(visit, server.site)
    await button(host, "Start round 1").press("Enter")
    await expect(host.locator("#problem")).to_contain_text("Nobody is here")
    names = ["Player 0", "W" * 24, "W" * 24, *(f"Friendly Dolphin {n}" for n in range(3, 31))]
    players = [await lab.peer(server, "enter_tournament", tournament=code, name=name) for name in names]
    await expect(host.locator("#problem")).to_be_hidden()
    await button(host, "Friendly Dolphin 30").click()
    await confirm(host, "Remove")
    await button(host, "Close entry").click()
    await expect(button(host, "Open entry")).to_be_visible()
    await host.get_by_label("Start from").select_option("stop-fork")
    await expect(host.locator("#start-picture .held").first).to_be_visible()
    marks = await host.locator("#start-picture .held").count()
    await button(host, "Start round 1").dblclick()
    await sit(players[0], 1)
    assert players[0].state["given"] == marks
    await expect(host.locator("#projector-view .held")).to_have_count(15 * marks)
    for each in [*await host.locator("#projector-view .tile").all(), *await host.locator("#standings li").all()]:
        await expect(each).to_be_in_viewport(ratio=0.99)
    assert await host.locator(".tile .name").first.evaluate("name => parseInt(getComputedStyle(name).fontSize)") >= 24
    await button(host, re.compile("^Enlarge.*Player 0[ :]")).click()
    await expect(host.get_by_role("dialog")).to_contain_text("Player 0")
    assert (await host.get_by_role("dialog").locator(".thumbnail").bounding_box())["height"] > 500
    await accessible(host)
    await host.go_back()
    await expect(host.get_by_role("dialog")).to_be_hidden()
    await button(host, f"How to join {code}").click()
    await in_reach(host.locator("#qr"), host.locator("#address"), button(host, "Open entry"))
    assert (await host.locator("#qr").bounding_box())["height"] > 400
    await accessible(host)
    await host.keyboard.press("Escape")
    watcher = await visit(host.url, **PHONE)
    await expect(watcher.locator("#projector-view .tile")).to_have_count(15)
    await expect(button(watcher, "Join")).to_be_hidden()
    await accessible(watcher)
    await confirm(host, "End round")
    await status(host, "Round 1 is over")

    for width, height in ((1024, 650), (931, 698), (1024, 768), (1366, 768)):
        await host.set_viewport_size({"width": width, "height": height})
        await in_reach(
            host.locator("#projector-view .tile").last,
            host.locator("#projector-view .namesake"),
            button(host, "Delete"),
        )
        await in_reach(host.locator("#standings li").last)
        tops = [(await button(host, name).bounding_box())["y"] for name in ("Start round 2", "Another", "Finish")]
        assert max(tops) - min(tops) < 5
        assert [name for name in await host.locator("main .name").evaluate_all(CUT) if name[0] != "W"] == []
    await host.get_by_label("Start from").select_option("solver")
    await host.locator("#first").click()
    await cell(host, "b2").click()
    await button(host, re.compile("^Use this for")).click()
    await expect(host.locator("#start-picture")).to_have_text("O to move")
    await expect(host.locator("#start-picture .held")).to_have_attribute("data-mark", "X")
    await button(host, "Start round 2").click()
    await sit(players[0], 2)
    assert players[0].state["board"] == "....X...."


async def test_a_programs_name_is_not_cut_to_make_room_for_its_badge(lab, visit):
    server = await lab.server()
    host, code = await open_tournament(visit, server.site)
    await host.set_viewport_size({"width": 1280, "height": 720})
    bot = await lab.peer(server, "enter_tournament", tournament=code, name="Deep Thought", program=True)
    await button(host, "Start round 1").click()
    await sit(bot, 1)
    await expect(host.locator("#projector-view .tile")).to_have_count(1)
    assert await host.locator("#standings .name").evaluate("name => name.scrollWidth <= name.clientWidth")


async def test_an_opponent_who_has_gone_back_to_the_standings_is_not_called_offline(lab, visit):
    server = await lab.server()
    host, [ann, bo] = await gather(lab, [server], ["Ann", "Bo"])
    await host.do("start_round", round=1)
    await sit(ann, 1)
    await sit(bo, 1)
    page = await visit(f"{server.site}/r/{bo.room}", **PHONE)
    await expect(page.locator(".presence")).to_have_text(["online", "online"])
    await host.do("end_round", round=1)
    await bo.until(lambda state: state["result"])
    await bo.ask("leave")
    await expect(page.locator(".presence")).to_have_text(["", ""])


async def test_a_player_keeps_one_place_through_a_lost_answer_a_second_tab_and_a_restart(lab, visit):
    visit.expected = OUTAGE
    server = await lab.server()
    relay = await lab.relay(server.port)
    host, [bo] = await gather(lab, [server], ["Bo"])
    url = f"http://{relay.address}/t/{host.tournament['code']}"
    page, other_tab = (first := await visit(url, **PHONE)), await visit(url, beside=first)
    await status(other_tab, "Waiting for the first round")
    await page.get_by_label("Your name").fill("\u3164")
    await page.keyboard.press("Enter")
    await expect(page.locator("#problem")).to_contain_text("Type your name")
    await page.get_by_label("Your name").fill("Ann")
    relay.hold()
    await button(page, "Join").click()
    await relay.until_holding()
    relay.cut()
    relay.release()
    for each in (page, other_tab):
        await expect(each.locator("#own")).to_contain_text("You are Ann.")
    await other_tab.get_by_role("link", name="Practice").click()
    await expect(other_tab.locator("#your-move")).to_contain_text("You are in a tournament")
    await other_tab.close()
    await host.do("start_round", round=1)
    assert [each["name"] for each in host.tournament["players"]] == ["Bo", "Ann"]
    await sit(bo, 1)
    await expect(page.locator("#facts")).to_contain_text("Round 1, game 1 of 2")
    await expect(button(page, "Change name")).to_be_hidden()
    await server.stop()
    await expect(page.get_by_role("timer")).to_have_text(["–:––"] * 2)
    await server.start()
    host = await lab.peer(server, "enter_tournament", tournament=url[-6:], token=host.entry_token)
    await host.do("end_round", round=1)
    await status(page, "Round 1 is over")
    await host.do("remove_player", player=2)
    await expect(page.locator("#place-notice")).to_contain_text("no longer in this tournament")
    await expect(button(page, "Join")).to_be_visible()
