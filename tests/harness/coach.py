"""What the tests of the coach's pages look at."""

from playwright.async_api import expect


async def fits(page, *controls):
    """The board, the heading and these show whole on a small phone, with no scrolling."""
    for each in (page.locator("#board"), page.locator("#status"), *controls):
        await expect(each).to_be_in_viewport(ratio=0.99)
    assert await page.evaluate("scrollY") == 0


async def drawn(page, selector, attribute, expected):
    shapes = page.locator(f"#board .sketch {selector}")
    await expect(shapes).to_have_count(len(expected))
    assert sorted([await each.get_attribute(attribute) for each in await shapes.all()]) == expected


async def held(page):
    return "".join(await page.locator("#board [data-cell]").evaluate_all("(all) => all.map((it) => it.dataset.held)"))


async def says(page, text):
    """The one idea on show."""
    await expect(page.locator(".idea:visible")).to_have_text(text)


async def unfold(page, summary):
    await page.locator("summary", has_text=summary).click()
