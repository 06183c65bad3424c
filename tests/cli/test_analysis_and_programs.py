"""What the Python client offers a bot's author: the coach's answers, and saying that it is a program."""

import asyncio
import json
from unittest.mock import patch

import pytest
from websockets.asyncio.client import ClientConnection

from noughts_cli import Analysis, Client, Refused, Review
from tests.harness.bad_link import on_virtual_time


async def test_an_analysis_is_of_moves_or_a_board_or_the_room(server):
    async with Client(server.address) as client:
        found = await client.analyze(moves=("a3", "c1"))
        assert (type(found), found.turn, found.best) == (Analysis, "X", ["a1", "c3"])
        assert (found.cells["a1"].moves, found.cells["b3"].outcome) == (3, "loss")
        assert found == await client.analyze(moves="a3 c1") == await client.analyze(board="X../.../..O")
        assert len((await client.analyze(moves=[])).best) == 9
        assert (await client.analyze(board="O........", first="O")).best == ["b2"]
        with pytest.raises(Refused) as refusal:
            await client.analyze(board="XXX......")
        assert refusal.value.code == "impossible_board"
        await client.create(bot="perfect")
        assert (await client.move("a3")).board == (await client.analyze()).board


async def test_a_review_is_of_moves_or_of_the_rooms_game(server):
    async with Client(server.address) as client:
        review = await client.review("c3 a3 b2 b3 a1")
        assert (type(review), review.first_mistake, review.decisive, review.result.winner) == (Review, 2, 4, "X")
        assert [step.kind for step in review.moves] == [None, "allowed_fork", "missed_fork", "missed_block", None]
        assert not (await client.review(["c3", "a3"], given=2)).moves[1].mistake
        await client.create(bot="perfect")
        await client.move("b2")
        await client.resign()
        assert "X resigned" in (await client.review()).summary


def test_a_program_says_so_each_time_that_it_asks_for_a_seat():
    sent, send = [], ClientConnection.send

    async def noted(connection, text):
        if "token" in (frame := json.loads(text)) and frame["type"] != "resume":
            sent.append((frame["type"], frame.get("program")))
        await send(connection, text)

    async def play(scene):
        await scene.cy.join((await scene.bo.create(program=True)).room, program=True)
        await scene.bo.leave()
        await scene.bo.create()
        await scene.ann.quick_match(program=True)
        # Her seek is given up elsewhere while she is offline, so she has to ask again.
        scene.link.go_down()
        async with Client() as tab:
            await tab.resume(scene.ann.ticket.room, scene.ann.ticket.token)
            await tab.leave()
        scene.link.is_down = False
        await asyncio.sleep(5)

    with patch.object(ClientConnection, "send", noted):
        on_virtual_time(play)
    assert sent == [("create", True), ("join", True), ("create", None), ("quick_match", True), ("quick_match", True)]
