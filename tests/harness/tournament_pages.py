"""A host's and a player's first steps on a tournament's page."""

from playwright.async_api import expect

from tests.harness.browser import button, host_a_tournament, options

SMALL_PROJECTOR = {"viewport": {"width": 1024, "height": 650}}


async def hosting(visit, site, clock="1 minute", nicknames=True, **device):
    page = await visit(site, **SMALL_PROJECTOR, **device)
    await options(page)
    await page.get_by_label("Title").fill("Year 5/6")
    await page.get_by_label("Time per player").select_option(label=clock)
    await expect(page.get_by_label("Nicknames")).to_be_checked()
    await page.get_by_label("Nicknames").set_checked(nicknames)
    await host_a_tournament(page)
    return page


async def join(page, name):
    """Gives the name that the room sees."""
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()
    return await page.locator("#own-standing bdi").text_content()
