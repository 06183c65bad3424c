"""A beginner's slip gives what clean input gives, or a sentence that names it."""

import pytest

from noughts_cli import Client, Refused, Tournament


@pytest.mark.parametrize(("clock", "increment"), [(60, 0), ("60", 0), ("60+2", 2), ([60, 2], 2)])
async def test_a_clock_is_a_pair_a_number_or_text(server, clock, increment):
    async with Client(server.address) as client, Tournament(server.address) as tournament:
        control = (await client.create(clock=clock)).time_control
        assert (control.initial, control.increment) == (60, increment)
        await tournament.create(clock=clock)


@pytest.mark.parametrize("board", [list("XO..X...."), tuple("XO  X    "), [list("XO."), list(".X."), [None] * 3]])
async def test_a_board_may_be_a_list(server, board):
    async with Client(server.address) as client:
        assert await client.analyze(board=board) == await client.analyze(board="XO..X....")


async def test_an_argument_with_no_meaning_is_named_and_the_client_carries_on(server):
    async with Client(server.address) as client:
        state = await client.create(bot="easy")
        for slip, words in [
            (lambda: client.move(4), "4 is not a cell"),
            (lambda: client.move(None), "None is not a cell"),
            (lambda: client.create(clock="blitz"), "'blitz' is not a clock"),
            (lambda: client.create(clock=(60,)), "is not a clock"),
            (lambda: client.create(start=4), "4 is not a list of moves"),
            (lambda: client.review([0, 1]), "0 is not a cell"),
            (lambda: client.analyze(board=4), "4 is not a board"),
            (lambda: client.join(state), "no State object"),
        ]:
            with pytest.raises(Refused, match=words):
                await slip()
        assert (await client.move("b2")).moves[0] == "b2"
    with pytest.raises(ValueError, match="8765 is not a server address"):
        Client(8765)
