"""The table of players in a tournament's report."""

from playwright.async_api import expect

from tests.harness.browser import PHONE, host_a_tournament


async def test_a_shadow_shows_that_the_table_goes_on(visit, server):
    page = await visit(server.site, **PHONE)
    await host_a_tournament(page)
    await page.goto(f"{page.url}?report")
    await page.get_by_text("Show each player").click()
    table = page.get_by_role("region", name="Each player")
    await expect(table).to_contain_text("Accuracy")

    async def shadowed_sides():
        await table.scroll_into_view_if_needed()
        box = await table.bounding_box()
        plain, left, right = [
            await page.screenshot(clip={"x": x, "y": box["y"] + 1, "width": 1, "height": 1})
            for x in (0, box["x"] + 2, box["x"] + box["width"] - 2)
        ]
        return left != plain, right != plain

    assert await shadowed_sides() == (False, True)
    await table.evaluate("table => table.scrollTo(table.scrollWidth, 0)")
    assert await shadowed_sides() == (False, False)
    await page.set_viewport_size({"width": 1280, "height": 800})
    assert await shadowed_sides() == (False, False)


async def test_each_name_stays_in_sight_as_the_table_scrolls(visit, lab, server):
    page = await visit(server.site, **PHONE)
    await host_a_tournament(page)
    await lab.peer(server, "enter_tournament", tournament=page.url[-6:], name="Ann")
    await page.goto(f"{page.url}?report")
    await page.get_by_text("Show each player").click()
    table = page.get_by_role("region", name="Each player")
    await table.locator("tbody th").scroll_into_view_if_needed()
    await table.evaluate("table => table.scrollTo(table.scrollWidth, 0)")
    name, heading = table.locator("tbody th"), table.get_by_text("Name", exact=True)
    await expect(name).to_be_in_viewport(ratio=0.99)
    assert (await heading.bounding_box())["x"] == (await name.bounding_box())["x"]
