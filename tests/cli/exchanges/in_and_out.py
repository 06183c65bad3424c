"""Each way for Ann to get into a room, and out of it."""

import asyncio

import pytest

from noughts_cli import Refused
from tests.cli.exchanges.steps import exchange, names, once, playing


@exchange
async def create(scene):
    yield
    await scene.ann.create(name="Ann")
    yield
    assert (scene.ann.mark, names(scene.ann.state)) == ("X", ["Ann"])


@exchange
async def create_with_a_bot_that_moves_first(scene):
    yield
    await scene.ann.create(bot="easy", mark="O")
    yield
    assert (scene.ann.mark, len(scene.ann.state.moves)) == ("O", 1)


@exchange
async def join(scene):
    room = (await scene.bo.create(name="Bo")).room
    yield
    await scene.ann.join(room, name="Ann")
    yield
    assert (scene.ann.mark, names(scene.ann.state)) == ("O", ["Ann", "Bo"])


@exchange
async def be_joined(scene):
    room = (await scene.ann.create(name="Ann")).room
    yield
    await scene.bo.join(room, name="Bo")
    await scene.until(lambda: scene.ann.state.turn)
    yield
    assert names(scene.ann.state) == ["Ann", "Bo"]


@exchange
async def seek_alone(scene):
    yield
    await scene.ann.quick_match(name="Ann")
    yield
    await scene.bo.quick_match(name="Bo")
    await scene.until(lambda: names(scene.ann.state) == ["Ann", "Bo"])


@exchange
async def meet_a_seeker(scene):
    await scene.bo.quick_match(name="Bo")
    yield
    await scene.ann.quick_match(name="Ann")
    yield
    assert names(scene.ann.state) == ["Ann", "Bo"]


@exchange
async def seek_just_before_another(scene):
    yield
    seeking = scene.ann.quick_match(name="Ann")
    await asyncio.gather(seeking, once(scene, lambda: scene.rooms, lambda: scene.bo.quick_match(name="Bo")))
    await scene.until(lambda: scene.ann.state.turn)
    yield
    assert names(scene.ann.state) == ["Ann", "Bo"]


@exchange
async def seek_again_when_the_opponent_walks_away(scene):
    for client, name in ((scene.ann, "Ann"), (scene.bo, "Bo"), (scene.cy, "Cy")):
        await client.quick_match(name=name)
    yield
    await scene.bo.leave()
    await scene.until(lambda: names(scene.ann.state) == ["Ann", "Cy"])
    yield
    assert names(scene.ann.state) == ["Ann", "Cy"]


@exchange
async def resume(scene):
    await scene.bo.join((await scene.cy.create(name="Ann")).room, name="Bo")
    ticket = scene.cy.ticket
    await scene.cy.close()
    yield
    await scene.ann.resume(ticket.room, ticket.token)
    yield
    assert (scene.ann.ticket, scene.ann.mark) == (ticket, "X")


@exchange
async def resume_a_seek_while_another_waits(scene):
    await scene.cy.quick_match(name="Ann")
    ticket = scene.cy.ticket
    await scene.cy.close()
    await scene.until(lambda: not scene.cluster.master.data.listed("seek", 1))
    await scene.bo.quick_match(name="Bo")
    yield
    await scene.ann.resume(ticket.room, ticket.token)
    await scene.until(lambda: scene.ann.state.turn)
    yield
    assert names(scene.ann.state) == ["Ann", "Bo"]


@exchange
async def repeat_a_seek_with_its_token_while_another_waits(scene):
    await scene.cy.quick_match(name="Ann", token="a token of Ann's own making")
    await scene.cy.close()
    await scene.until(lambda: not scene.cluster.master.data.listed("seek", 1))
    await scene.bo.quick_match(name="Bo")
    yield
    await scene.ann.quick_match(name="Ann", token="a token of Ann's own making")
    await scene.until(lambda: scene.ann.state.turn)
    yield
    assert names(scene.ann.state) == ["Ann", "Bo"]


@exchange
async def watch(scene):
    room = (await scene.bo.create(bot="easy")).room
    yield
    await scene.ann.watch(room)
    await scene.bo.move("b2")
    await scene.until(lambda: scene.ann.state.moves)
    yield
    assert (scene.ann.ticket, scene.ann.state.spectators) == (None, 1)


def has_left(client):
    return (client.ticket, client.ended) == (None, "You have left the room.")


@exchange
async def leave_a_game(scene):
    ann, bo = await playing(scene)
    yield
    await ann.leave()
    yield
    assert (has_left(ann), bo.state.players["X"].left, bo.state.players["O"].score) == (True, True, 1)


@exchange
async def leave_before_the_first_move(scene):
    ann, bo = await playing(scene, "")
    yield
    await ann.leave()
    yield
    assert (has_left(ann), names(bo.state), bo.state.result) == (True, ["Bo"], None)


@exchange
async def leave_a_seek_just_before_another_begins(scene):
    await scene.ann.quick_match(name="Ann")
    met = set()
    scene.bo.on_change = lambda: met.update(names(scene.bo.state))
    yield
    seek = once(scene, lambda: not scene.rooms, lambda: scene.bo.quick_match(name="Bo"))
    await asyncio.gather(scene.ann.leave(), seek)
    yield
    assert (has_left(scene.ann), met) == (True, {"Bo"})


@exchange
async def stop_watching(scene):
    await scene.ann.watch((await scene.bo.create()).room)
    yield
    await scene.ann.leave()
    yield
    assert (has_left(scene.ann), scene.bo.state.spectators) == (True, 0)


@exchange
async def open_a_link_that_works_once(scene):
    room = (await scene.cy.create(name="Ann")).room
    link = f"/r/{room}#key={await scene.cy.create_link()}"
    yield
    await scene.ann.join(link)
    yield
    assert scene.ann.ticket == scene.cy.ticket
    with pytest.raises(Refused, match="has been used"):
        await scene.bo.join(link)
