"""Exchanges in Ann's seat whose retries and pushes are mistreated too. `tests/requests` has every request."""

import asyncio

from tests.cli.exchanges.steps import exchange, finished, once, playing


@exchange
async def move_and_be_answered(scene):
    ann, bo = await playing(scene)
    yield
    await asyncio.gather(ann.move("c3"), once(scene, lambda: bo.state.turn == "O", lambda: bo.move("a3")))
    await scene.until(lambda: len(ann.state.moves) == 4)
    yield
    assert ann.state.moves == ("b2", "a1", "c3", "a3")


@exchange
async def offer_a_draw_that_is_declined(scene):
    ann, bo = await playing(scene)
    yield
    await asyncio.gather(ann.offer_draw(), once(scene, lambda: bo.state.draw_offer, bo.decline_draw))
    yield
    assert (ann.state.draw_offer, ann.state.players["X"].can_offer_draw) == (None, False)


@exchange
async def offer_a_rematch_that_is_declined(scene):
    ann, bo = await finished(scene)

    async def decline():
        # The offer is put away whenever Ann is offline, so it may be gone by the time that he answers.
        while not bo.state.players["X"].rematch_after:
            await scene.until(lambda: bo.state.rematch_offer)
            await asyncio.gather(bo.decline_rematch(), return_exceptions=True)

    yield
    await asyncio.gather(ann.rematch(), decline())
    yield
    assert (ann.state.game, ann.state.rematch_offer) == (1, None)
