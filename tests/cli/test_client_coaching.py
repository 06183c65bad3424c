"""The coach's answers, through the Python client."""

import pytest

from noughts_cli import Analysis, Client, Refused, Review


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
