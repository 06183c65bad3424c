"""The browser client in the two engines that are not Chromium's."""

import pytest

from tests.harness.engines import Firefox, WebKit


@pytest.mark.parametrize("engine", [Firefox, WebKit], ids=["firefox", "webkit"])
async def test_a_whole_game_outlives_a_killed_server(lab, engine):
    server = await lab.server()
    page = await lab.run(engine(lab))
    await page.visit(server.site)
    await page.click("summary", "Options")
    await page.type("#name", "Ann")
    await page.click("button", "Play a friend")
    o = await lab.peer(server, "join", room=await page.room(), name="Bo")
    assert o.state["players"]["X"]["name"] == "Ann"

    async def mark(cell):
        await page.shows("#status", "Your turn")
        await page.click(f'button[data-cell="{cell}"]', f"{cell}, empty")
        await page.shows(f'button[data-cell="{cell}"]', f"{cell}, X")

    async def answer(cell):
        await o.until(lambda state: state["turn"] == "O")
        await o.do("move", cell=cell)
        await page.shows(f'button[data-cell="{cell}"]', f"{cell}, O")

    await mark("b2")
    await answer("a3")
    await mark("c3")
    await page.hides("#offline")
    server.kill()
    await page.shows("#offline")
    await server.start()
    o = await lab.resumed(server, o)
    await answer("b3")
    await page.hides("#offline")
    await mark("a1")
    await page.shows("#status", "You win")
    state = await o.until(lambda state: state["result"])
    assert state["moves"] == ["b2", "a3", "c3", "b3", "a1"]
    assert await page.errors() == []
