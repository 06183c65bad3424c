"""Each exchange that Ann can have in her seat."""

import asyncio

from noughts_cli import Refused
from tests.cli.exchanges.steps import exchange, finished, in_step, names, once, playing


@exchange
async def add_a_bot(scene):
    await scene.ann.create(name="Ann")
    yield
    await scene.ann.add_bot("easy")
    yield
    assert names(scene.ann.state) == ["Ann", "Easy bot"]


@exchange
async def move_and_be_answered(scene):
    ann, bo = await playing(scene)
    yield
    await asyncio.gather(ann.move("c3"), once(scene, lambda: bo.state.turn == "O", lambda: bo.move("a3")))
    await scene.until(lambda: len(ann.state.moves) == 4)
    yield
    assert ann.state.moves == ("b2", "a1", "c3", "a3")


@exchange
async def win(scene):
    ann, _ = await playing(scene, "b2 a1 b3 a2")
    yield
    await ann.move("b1")
    yield
    assert (ann.state.result.winner, ann.state.players["X"].score) == ("X", 1)


@exchange
async def offer_a_draw(scene):
    ann, _ = await playing(scene)
    yield
    await ann.offer_draw()
    yield
    assert ann.state.draw_offer == "X"


@exchange
async def offer_a_draw_that_is_declined(scene):
    ann, bo = await playing(scene)
    yield
    await asyncio.gather(ann.offer_draw(), once(scene, lambda: bo.state.draw_offer, bo.decline_draw))
    yield
    assert (ann.state.draw_offer, ann.state.players["X"].can_offer_draw) == (None, False)


@exchange
async def offer_a_draw_that_is_accepted(scene):
    ann, bo = await playing(scene)
    yield
    await asyncio.gather(ann.offer_draw(), once(scene, lambda: bo.state.draw_offer, bo.accept_draw))
    yield
    assert ann.state.draws == 1


@exchange
async def accept_a_draw(scene):
    ann, bo = await playing(scene)
    yield
    await bo.offer_draw()
    await once(scene, lambda: ann.state.draw_offer, ann.accept_draw)
    yield
    assert ann.state.draws == 1


@exchange
async def decline_a_draw_that_is_offered_again_after_a_move(scene):
    ann, bo = await playing(scene, "b2")
    await bo.offer_draw()
    await in_step(scene)

    async def move_and_offer_again():
        await bo.move("a1")
        await bo.offer_draw()

    async def decline():
        try:
            await ann.decline_draw()
        except Refused as refusal:
            # Back after his move, she cannot know whether this offer is the one that she declined.
            if refusal.code != "stale":
                raise

    yield
    await asyncio.gather(decline(), once(scene, lambda: not bo.state.draw_offer, move_and_offer_again))
    yield
    assert (ann.state.draw_offer, len(ann.state.moves)) == ("O", 2)


@exchange
async def resign(scene):
    ann, _ = await playing(scene)
    yield
    await ann.resign()
    yield
    assert (ann.state.result.reason, ann.state.players["O"].score) == ("resignation", 1)


@exchange
async def offer_a_rematch_that_is_accepted(scene):
    ann, bo = await finished(scene)
    yield
    await asyncio.gather(ann.rematch(), once(scene, lambda: bo.state.rematch_offer, bo.rematch))
    await scene.until(lambda: ann.state.game == 2)
    yield
    assert (ann.state.game, ann.mark) == (2, "O")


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


@exchange
async def accept_a_rematch(scene):
    ann, bo = await finished(scene)
    yield
    await bo.rematch()
    await once(scene, lambda: ann.state.rematch_offer, ann.rematch)
    yield
    assert (ann.state.game, ann.mark) == (2, "O")


@exchange
async def decline_a_rematch(scene):
    ann, bo = await finished(scene)
    await bo.rematch()
    await in_step(scene)
    yield
    await ann.decline_rematch()
    yield
    assert (ann.state.game, ann.state.rematch_offer) == (1, None)


@exchange
async def rename(scene):
    ann, _ = await playing(scene)
    yield
    await ann.rename("Anna")
    yield
    assert names(ann.state) == ["Anna", "Bo"]
