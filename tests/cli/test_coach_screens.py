"""Reviews, past games and drawings on the full screen, and how the screen uses its window."""

import pytest
from textual.events import Key

from noughts.game.practice import resume
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.screens.analysis import AnalysisScreen
from noughts_cli.screens.picture import BoardView
from tests.harness.plain_game import empties
from tests.harness.screens import in_room, on_screen, practice_screen, rows_of, shows, text_of, with_a_friend


@pytest.mark.parametrize(("key", "bot"), [("p", "perfect"), ("e", "easy"), ("f", None)])
async def test_the_analysis_board_draws_the_cell_pointed_at_and_offers_its_position(key, bot):
    async with on_screen(AnalysisScreen("X")) as pilot:
        await pilot.press(*"a3c1", "left", "left")
        await shows(pilot, " 1:X ", " 2:O ", " 3:X ", " ! ", "┃", "━", "╱", "1:X 2:O 3:X to be played")
        await pilot.press(*"a3", key)
        await shows(pilot, "cannot happen")
        await pilot.press("u", key)
    assert pilot.app.return_value == NextGame(Start(("a3", "c1")), bot)


async def test_a_review_opens_on_the_mistake_says_how_the_game_ended_and_offers_another_try(lab, server):
    async with with_a_friend(lab, server, start="c3 a3 b2") as (pilot, _, x):
        await shows(pilot, "Your move (O).", "from a position")
        assert "last" not in text_of(pilot)
        await pilot.press("l")
        await shows(pilot, "you won't lose")
        await pilot.press("n", *"b3")
        await x.until(lambda state: len(state["moves"]) == 4)
        await x.do("move", cell="c1")
        await shows(pilot, "Moves: b3 c1")
        await pilot.press("r", "y")
        await shows(pilot, "You lost")
        await pilot.press("v")
        await shows(pilot, "[b3]?? c1", "Missed a block.", "O resigned, so X won.", "Key: / the line, ! X's threat")
        await pilot.press("escape")
        await shows(pilot, "You lost")
        await pilot.press("v", "t")
    assert pilot.app.return_value == NextGame(Start(("c3", "a3", "b2")), "perfect")


async def test_earlier_games_are_listed_and_each_opens_its_review_until_a_new_game_begins(lab, server):
    async with with_a_friend(lab, server, start="a1 a2 b1 b2") as (pilot, client, friend):
        await shows(pilot, "Your move")
        await pilot.press(*"c1")
        await shows(pilot, "YOU WON", "X Ann 1 you")
        await client.rematch()
        await friend.do("rematch")
        await shows(pilot, "Game 2 begins.")
        assert "played" not in text_of(pilot)
        await friend.do("offer_draw")
        await client.accept_draw()
        await client.rematch()
        await shows(pilot, "=  Draw  =", "draws 1")
        await pilot.press("g")
        await shows(pilot, "▶ Game 2: Draw", "Game 1: Ann (X) won")
        await pilot.press("enter")
        await shows(pilot, "No moves were played.", "close the review")
        await pilot.press("q", "down", "k")
        await shows(pilot, f"{server.site}/review?moves=a1a2b1b2c1")
        await pilot.press("v")
        await shows(pilot, "5. X plays c1.")
        await friend.do("rematch")
        await shows(pilot, "Game 3 begins.")
        await pilot.press("g")
        await shows(pilot, "finished games")
        await pilot.press("down", "v")
        await shows(pilot, "5. X plays c1.")
        assert "try again" not in text_of(pilot)


async def test_after_a_position_against_a_bot_m_is_another_try_from_the_same_side(server):
    async with in_room(server, bot="easy", start="a3 c1 b2") as (pilot, client):
        await client.resign()
        await shows(pilot, "m try again")
        await pilot.press("m")
    assert pilot.app.return_value == NextGame(Start(("a3", "c1", "b2")), "easy")


async def test_choosing_a_taken_square_in_practice_keeps_the_hint(tmp_path):
    async with on_screen(practice_screen(tmp_path, resume("must-block:move"))) as pilot:
        await pilot.press(*"b3", *"b2")
        await shows(pilot, "b2 is taken.", "Not b3.", "w why")


async def test_a_hint_is_drawn(server):
    async with in_room(server, bot="easy", start="a3 c1") as (pilot, _):
        await pilot.press("h", "left", "down")
        await shows(pilot, " 2:O ", "! X's threat")


@pytest.mark.parametrize(("key", "question"), [("r", "Resign this game?"), ("i", "your name?")])
async def test_a_question_leaves_the_board_in_view(server, key, question):
    async with in_room(server, bot="easy", start="a1 b2") as (pilot, _):
        await shows(pilot, "Your move")
        before = rows_of(pilot)[:20]
        await pilot.press(key)
        await shows(pilot, question)
        assert rows_of(pilot)[:20] == before


async def test_the_board_grows_and_shrinks_with_the_window_and_takes_clicks_at_any_size(server):
    async with in_room(server, size=(140, 45), bot="easy") as (pilot, _):
        board = pilot.app.screen.board
        assert board.size == (74, 36)
        await pilot.click(BoardView, offset=(70, 33))
        await shows(pilot, "Moves: c1")
        await pilot.resize_terminal(80, 24)
        await shows(pilot, "Moves: c1", "q quit")
        assert board.size == (38, 18)


async def test_the_analysis_board_passes_through_an_impossible_position():
    async with on_screen(AnalysisScreen("X")) as pilot:
        await pilot.press(*"a3c1")
        await shows(pilot, "X to move.", "Win in 3*")
        await pilot.press(*"a3")
        await shows(pilot, "cannot happen", "X has 0 and O has 1")
        await pilot.press("s")
        await shows(pilot, "O starts", "X to move.")
        await pilot.press("u", "u")
        await shows(pilot, "X starts", "Win in 3*")
        await pilot.press("r")
        await shows(pilot, "a start on")


async def test_practice_explains_a_wrong_answer_when_asked_and_goes_on_after_a_right_one(tmp_path):
    async with on_screen(practice_screen(tmp_path)) as pilot:
        await pilot.press(*"a1b2c3")
        await shows(pilot, "Found 1 of 8", "Key: / the line")
        for key in "tc1sc2sc2":  # All at once, as from a paste.
            pilot.app.post_message(Key(key, key))
        await shows(pilot, "Not c2. X can win right now.", "w why")
        assert "can play c1" not in text_of(pilot)
        await pilot.press("w")
        await shows(pilot, "Instead, X can play c1", "Key to the missed win", "━━")
        await pilot.press(*"nc1n")
        await shows(pilot, "Exercise 3 of 4")
        await pilot.press("p")
        await shows(pilot, "The eight lines: 1 of 1", "Win before you block: 2 of 3")
        await pilot.press("t")
        board = pilot.app.screen.board
        before = board.picture.text
        await pilot.press(*empties(before)[0])
        [reply] = [cell for cell in empties(before)[1:] if cell not in empties(board.picture.text)]
        await shows(pilot, f"X played {reply}")
