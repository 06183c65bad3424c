"""Rooms from a position, and the games that a room keeps."""

import pytest

from noughts.game.board import board_of, replay
from noughts.game.puzzles import positions
from noughts.game.starts import moves_to
from tests.harness.peer import play


def test_every_unfinished_position_is_reached_with_either_side_first():
    for board in (board for marks in range(9) for board in positions(marks) if board.turn):
        exchanged = board_of(board.text.translate(str.maketrans("XO", "OX")), "O")
        assert replay(moves_to(board))[-1] == replay(moves_to(exchanged))[-1] == board


async def test_a_game_and_its_rematch_are_played_from_the_start(lab, nodes):
    o = await lab.peer(nodes[0], "create", name="Ann", start={"moves": "a3 c1 c3"}, clock={"initial": 60})
    assert (o.state["given"], o.state["board"], o.state["players"]["O"]["name"]) == (3, "X.X.....O", "Ann")
    await (await lab.peer(nodes[1], "join", room=o.room)).ask("leave")
    x = await lab.peer(nodes[1], "join", room=o.room, name="Bo")
    assert [(each["mark"], each["kind"]) for each in x.state["deadlines"]] == [("O", "first_move")]
    assert (await o.do("move", cell="b2"))["clock"]["running"] is None
    await x.do("move", cell="b3")
    await x.do("rematch")
    state = await o.do("rematch")
    assert (state["moves"], state["turn"], state["players"]["O"]["name"]) == (["a3", "c1", "c3"], "O", "Bo")
    [game] = (await x.ask("list_games"))["games"]
    assert (game["given"], game["players"], game["result"]["winner"]) == (3, {"X": "Bo", "O": "Ann"}, "X")


async def test_a_bot_moves_at_once_if_the_start_is_its_turn(lab, server):
    start = {"board": "OO./XX./...", "first": "O"}
    state = (await lab.peer(server, "create", start=start, mark="O", bot="perfect")).state
    assert (state["board"], state["given"], state["result"]["winner"]) == ("XXXOO....", 4, "X")


@pytest.mark.parametrize(
    ("start", "code"),
    [
        ({"board": "XX......."}, "impossible_board"),
        ({"moves": ["b2", "b2"]}, "impossible_board"),
        ({"moves": "c3 a3 b2 b3 a1"}, "game_over"),
        ({"board": "X........", "moves": ["a3"]}, "bad_request"),
        ({}, "bad_request"),
    ],
)
async def test_a_start_that_cannot_be_played_is_refused(lab, server, start, code):
    assert (await (await lab.peer(server)).ask("create", start=start))["code"] == code


async def test_a_room_keeps_its_last_twenty_games_and_each_link_gives_its_review(lab, nodes):
    x, o = await lab.pair(*nodes)
    await play(x, o, "c3 a3")
    for game in range(1, 23):
        if game > 1:
            await x.do("rematch")
            await o.do("rematch")
        await o.do("resign")
        if game == 1:
            [first] = (await o.ask("list_games"))["games"]
    games = (await (await lab.peer(nodes[0], "watch", room=x.room)).ask("list_games"))["games"]
    assert [game["game"] for game in games] == list(range(3, 23))
    assert {game["players"][game["result"]["winner"]] for game in games} == {"Ann"}
    by_link, by_fields = await x.ask("review", moves=first["link"]), await x.ask("review", **first)
    assert {**by_link, "id": 0} == {**by_fields, "id": 0}
    assert (by_link["decisive"], by_link["link"], by_link["players"]) == (2, first["link"], {"X": "Ann", "O": "Bo"})
    assert (await (await lab.peer(nodes[0])).ask("list_games"))["code"] == "not_in_room"
    assert await x.refusal("list_games", room=(await lab.peer(nodes[0], "create")).room) == "not_in_room"
    assert (await x.do("list_games", room=x.room.lower()))["games"] == games
