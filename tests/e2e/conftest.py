import re

import pytest
from playwright.async_api import async_playwright

from tests.harness.browser import launch


@pytest.fixture(scope="session")
async def chromium():
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        yield browser
        await browser.close()


@pytest.fixture
async def visit(chromium, lab):
    """Opens a page in a browser of its own, or as another tab beside one. Pages close before the lab's servers."""
    contexts, errors = [], []

    async def open_page(url, beside=None, **device):
        contexts.append(beside.context if beside else await chromium.new_context(reduced_motion="reduce", **device))
        page = await contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        await page.goto(url)
        return page

    open_page.expected = "$^"
    yield open_page
    for context in set(contexts):
        await context.close()
    assert [error for error in errors if not re.search(open_page.expected, error)] == []
