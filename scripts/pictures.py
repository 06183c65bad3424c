"""Takes the README's pictures from the real clients, and makes the home screen's icons.

Usage: python -m scripts.pictures [FOLDER]
"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from playwright.async_api import Page, async_playwright

from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.game import GameScreen
from noughts_cli.visit import Visit
from tests.harness.browser import button, launch, mark, status
from tests.harness.lab import Lab
from tests.harness.processes import ROOT, eventually


async def make_icons(page: Page) -> None:
    """The margin lets a phone cut any shape out of them."""
    web = ROOT / "server/noughts/web"
    await page.set_content(
        f'<body style="margin: 0; padding: 17vw; background: #22252b">{(web / "icon.svg").read_text()}'
    )
    for size in (192, 512):
        await page.set_viewport_size({"width": size, "height": size})
        await page.screenshot(path=web / f"icon-{size}.png")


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

        app = NoughtsApp(GameScreen(Visit(x, Address.read(server.address))))
        async with app.run_test(size=(80, 24)) as pilot:
            await pilot.press("left", "down")
            picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
            await pilot.press("enter")
            await status(page, "wins")
        await button(page, "Review").click()
        await page.get_by_text("Missed a block").first.wait_for()
        await page.screenshot(path=folder / "browser.png")

        page = await browser.new_page(viewport={"width": 1000, "height": 700})
        await page.set_content(picture.replace("Fira Code", "DejaVu Sans Mono"))
        await page.locator("svg").screenshot(path=folder / "terminal.png", omit_background=True)
        await make_icons(page)
        await browser.close()


async def main(folder: str = str(ROOT / "docs")) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(Path(scratch))
        try:
            await take(lab, Path(folder))
        finally:
            await lab.close()


asyncio.run(main(*sys.argv[1:]))
