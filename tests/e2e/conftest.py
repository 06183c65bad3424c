import pytest
from playwright.async_api import async_playwright

from tests.harness.browser import Visitor, launch


@pytest.fixture(scope="session")
async def chromium():
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        yield browser
        await browser.close()


@pytest.fixture
async def visit(chromium, lab):
    """Its pages close before the lab's servers."""
    visitor = Visitor(chromium)
    yield visitor
    await visitor.close()
