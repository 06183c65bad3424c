import json

import pytest

from noughts.game.analysis import Result
from noughts.protocol.fields import Start
from noughts.protocol.games import Game, Position, read_game, read_position

GAME = Game(("c3", "a3", "b2"), 1, Result("X", "resignation"), {"X": "Zoë & <b>?", "O": "李 #1"})


@pytest.mark.parametrize("text", ["{}", "https://h{}.", "Look (http://h:8765{}), ha", "<http://h{}>", "http://h{}#x"])
def test_a_games_link_is_read_back_whole_from_any_sentence(text):
    assert read_game(text.format(GAME.link)) == read_game(text.format(GAME.link.replace("&", "&amp;"))) == GAME


@pytest.mark.parametrize("rest", [")%20look", "%20see%20you%20there", ",+ha+ha", ".%20Wow!"])
def test_words_that_an_address_bar_has_joined_to_a_link_are_left_out(rest):
    assert read_game(GAME.link + rest) == GAME
    assert read_game(f"?moves=c3+a3%20b2{rest}").moves == GAME.moves


def test_a_list_of_moves_may_name_the_marks_if_they_are_right():
    assert read_game("1. X c3 2. O a3 3. x b2").moves == GAME.moves
    assert read_game("?moves=1.%20X%20c3%202.%20O%20a3%203.+x+b2").moves == GAME.moves
    for read in (read_game, read_position):
        with pytest.raises(ValueError, match="not O's turn at a3"):
            read("O c3 O a3")


@pytest.mark.parametrize("switch", ["X", "O"])
@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("b2 a1", None),
        ("X b2 O a1", "X"),
        ("O b2 X a1", "O"),
        ("b2 x a1", "O"),
        ("http://h/review?moves=b2a1", "X"),
        ("http://h/review?moves=b2a1&first=O", "O"),
    ],
)
def test_who_started_is_as_written_and_else_as_the_switch_says(text, written, switch):
    starts = [Start.model_validate_json(json.dumps({field: text, "first": switch})) for field in ("position", "moves")]
    assert [start.reached()["b2"] for start in starts] == [written or switch] * 2
    assert read_game(text, switch).first == (written or switch)


def test_a_game_that_its_moves_finish_needs_only_them():
    assert Game(("c3", "a3", "b2", "b3", "a1"), result=Result("X", "line")).link == "/review?moves=c3a3b2b3a1"


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("1. a3 2. C1", Position(moves=("a3", "c1"))),
        ("XO./.X./...", Position("XO..X....")),
        ("x,x,b,b,o,o,b,b,b", Position("XX..OO...")),
        ("12XX5OOOX", Position("..XX.OOOX")),
        ("http://h/solve?board=O--------&first=O.", Position("O........", first="O")),
        ("http://h/review?moves=c3a3&given=1", Position(moves=("c3", "a3"), first="X")),
        ("http://h/solve?board=X---O----", Position("X...O....", first="X")),
    ],
)
def test_a_position_is_a_board_or_moves_or_a_link_to_either(text, position):
    assert read_position(text) == position


@pytest.mark.parametrize(
    ("text", "cause"), [("a1 d4", "not a square"), ("5 1 9", "more than one square"), ("XO/X", "row")]
)
def test_what_is_neither_is_told_what_is_wrong_with_it(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_position(text)
