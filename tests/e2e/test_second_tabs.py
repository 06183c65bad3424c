"""One browser with a room open in two tabs."""

from tests.harness.browser import button, guest, host, mark, status


async def test_a_second_tab_takes_up_the_seat_that_the_first_took(visit, lab, server):
    x = await lab.peer(server, "create", name="Ann")
    second = await visit(f"{server.site}/r/{x.room}")
    await status(second, "Ann is waiting")
    first = await guest(visit, second.url, beside=second)
    await first.close()
    await x.do("move", cell="b2")
    await mark(second, "a1")


async def test_the_other_seat_opens_in_a_tab_of_its_own_and_each_tab_keeps_its_seat(visit, server):
    first = await host(visit, server.site)
    async with first.context.expect_page() as opened:
        await first.get_by_role("link", name="Open the other seat in a new tab").click()
    second = await opened.value
    await button(second, "Join").click()
    await mark(first, "b2")
    await second.reload()
    await first.reload()
    await mark(second, "a1")
    await status(first, "Your turn")
