"""Takes the manual's pictures from the real clients, and makes the home screen's icons.

Usage: python -m scripts.pictures [FOLDER]
"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path
from random import Random

from playwright.async_api import Browser, Page, async_playwright

from noughts.game.board import CELLS
from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.game import GameScreen
from tests.harness.browser import button, host_a_tournament, launch, mark, options, status
from tests.harness.lab import Lab
from tests.harness.processes import ROOT, eventually
from tests.harness.tournaments import sit


async def make_icons(page: Page) -> None:
    """The margin lets a phone cut any shape out of them."""
    web = ROOT / "server/noughts/web"
    await page.set_content(
        f'<body style="margin: 0; padding: 17vw; background: #22252b">{(web / "icon.svg").read_text()}'
    )
    for size in (192, 512):
        await page.set_viewport_size({"width": size, "height": size})
        await page.screenshot(path=web / f"icon-{size}.png")


async def take_projector(lab: Lab, browser: Browser, folder: Path) -> None:
    """Thirty players, part of the way through their first games."""
    server, chance = await lab.server(), Random(4)
    page = await browser.new_page(viewport={"width": 1920, "height": 1080}, reduced_motion="reduce")
    await page.goto(server.site)
    await options(page)
    await page.get_by_label("Title").fill("Year 5")
    await host_a_tournament(page)
    players = [await lab.peer(server, "enter_tournament", tournament=page.url[-6:], name="Pupil") for _ in range(30)]
    await button(page, "Start round 1").click()
    await asyncio.gather(*(sit(player, 1) for player in players))
    seats = {(player.room, player.mark): player for player in players}
    for room in sorted({room for room, _ in seats}, key=lambda room: seats[room, "X"].player):
        for ply, cell in enumerate(chance.sample(CELLS, chance.randint(3, 9))):
            if (await seats[room, "XO"[ply % 2]].do("move", cell=cell))["result"]:
                break
    await asyncio.sleep(1.5)
    await page.mouse.move(0, 0)
    await page.screenshot(path=folder / "projector.png")


async def take(lab: Lab, folder: Path) -> None:
    server = await lab.server()
    async with async_playwright() as playwright, Client(server.address) as x:
        browser = await launch(playwright)
        page = await browser.new_page(viewport={"width": 1000, "height": 700}, reduced_motion="reduce")
        await page.goto(f"{server.site}/r/{(await x.create(name='Terminal', clock=(60, 2))).room}")
        await page.get_by_label("Your name").fill("Browser")
        await button(page, "Join").click()
        for mine, theirs in (("c3", "a3"), ("b2", "b3")):
            await eventually(lambda: x.state.turn == "X")
            await x.move(mine)
            await mark(page, theirs)
        await button(page, "Offer draw").click()
        await eventually(lambda: x.state.draw_offer)

        app = NoughtsApp(GameScreen(RoomPresenter(x, Address.read(server.address))))
        async with app.run_test(size=(80, 24)) as pilot:
            await pilot.press("left", "down")
            picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
            await pilot.press("enter")
            await status(page, "wins")
        await button(page, "Review").click()
        await page.get_by_text("Missed a block").first.wait_for()
        await page.mouse.move(0, 0)
        await page.screenshot(path=folder / "browser.png")

        page = await browser.new_page(viewport={"width": 1000, "height": 700})
        await page.set_content(picture.replace("Fira Code", "DejaVu Sans Mono"))
        await page.locator("svg").screenshot(path=folder / "terminal.png", omit_background=True)
        await make_icons(page)
        await take_projector(lab, browser, folder)
        await browser.close()


async def main(folder: str = str(ROOT / "docs")) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(Path(scratch))
        try:
            await take(lab, Path(folder))
        finally:
            await lab.close()


asyncio.run(main(*sys.argv[1:]))
