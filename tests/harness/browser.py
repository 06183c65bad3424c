"""The system's Chromium, and pages that notice their own errors."""

import os
import re

from playwright.async_api import expect

from tests.harness.processes import PATIENCE, ROOT, program

# A name that is not localhost, so that pages get only what plain http on a home network allows.
HOME_NETWORK = "noughts.test"
PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True}
# What the console says of a server that is not there.
OUTAGE = "WebSocket connection|Failed to load resource"
SAVED_TOKENS = """Object.keys(localStorage).filter((key) => key.includes("seat."))
    .map((key) => JSON.parse(localStorage[key]).token).sort()"""
expect.set_options(timeout=PATIENCE * 1000)


async def launch(playwright):
    path = os.environ.get("CHROMIUM") or program(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )
    rules = f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return await playwright.chromium.launch(executable_path=path, args=[rules, "--no-proxy-server", "--disable-quic"])


class Visitor:
    """Opens pages, and fails at the end if any tab of their browsers had an exception or a console error."""

    def __init__(self, chromium):
        self._chromium, self._contexts, self._exceptions, self._logged = chromium, [], [], []
        self.expected = "$^"
        """A pattern for the console errors that the test causes. It never excuses an exception."""

    async def __call__(self, url, beside=None, **device):
        """Opens a page in a browser of its own, or as another tab beside one."""
        if not beside:
            self._contexts.append(context := await self._chromium.new_context(reduced_motion="reduce", **device))
            # Playwright counts an unhandled rejection as an exception.
            context.on("weberror", lambda it: self._exceptions.append(it.error.stack or it.error.message))
            context.on("console", lambda message: message.type == "error" and self._logged.append(message.text))
        page = await (beside.context if beside else context).new_page()
        await page.goto(url)
        return page

    @property
    def errors(self):
        return self._exceptions + [each for each in self._logged if not re.search(self.expected, each)]

    async def close(self):
        for context in self._contexts:
            await context.close()
        assert self.errors == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def cell(page, name):
    return button(page, re.compile(f"^{name},"))


async def status(page, text):
    await expect(page.get_by_role("heading", level=1)).to_contain_text(text)


async def mark(page, name):
    """Plays a cell when it is this page's turn, and waits for the mark."""
    await status(page, "Your turn")
    await cell(page, name).click()
    await expect(cell(page, name)).to_have_accessible_name(re.compile(f"^{name}, [XO]"))


async def confirm(page, name):
    await button(page, name).click()
    await button(page, re.compile("^Yes")).click()


async def skip_ahead(page, ms):
    """Moves the page's own clock on, and runs no timer."""
    await page.evaluate(
        "ms => { const at = performance.now.bind(performance); performance.now = () => at() + ms; }", ms
    )


async def options(page):
    """Opens the front page's settings."""
    await page.locator("summary", has_text="Options").click()


async def host(visit, site, name="Ann", **device):
    page = await visit(site, **device)
    await options(page)
    await page.get_by_label("Your name").fill(name)
    await button(page, re.compile("^Play a friend")).click()
    await status(page, "Waiting for an opponent")
    return page


async def host_a_tournament(page):
    """From the front page, and without taking the spare link."""
    await button(page, "Host a tournament").click()
    await button(page, "Close").click()
    await status(page, "Waiting for players")


async def guest(visit, url, name="Bo", **device):
    page = await visit(url, **device)
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()
    await status(page, "'s turn")
    return page


async def accessible(page):
    """No axe-core violation and no sideways scrolling, in light at 320 px and in dark on a desktop."""
    source = ROOT / "node_modules/axe-core/axe.min.js"
    assert source.exists(), "axe-core is missing. Get it with: npm install"
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(source.read_text())
    size = page.viewport_size
    for scheme, width in (("light", 320), ("dark", 1100)):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size({"width": width, "height": 800})
        found = await page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in found] == []
        assert await page.evaluate("document.documentElement.scrollWidth") <= width
    await page.set_viewport_size(size)


async def in_reach(*parts):
    """Each shows whole with no scrolling, and nothing sticks out sideways."""
    for each in parts:
        await expect(each).to_be_in_viewport(ratio=0.99)
    assert await parts[0].page.evaluate("[scrollY, document.documentElement.scrollWidth <= innerWidth]") == [0, True]
