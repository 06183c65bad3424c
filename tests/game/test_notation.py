from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from noughts.game.notation import Unreadable, read_board, read_cells
from noughts_cli import drawing


@pytest.mark.parametrize(
    "text",
    [
        "c3 a3 b2",
        " C3,A3 ,  b2\r\n",
        "1. c3 a3 2. b2",
        "1.c3 1...a3 2.b2",
        "1) c3\n2) a3\n3) b2",
        "1 c3 2 a3 3 b2",
        "c3a3b2",
        '["c3", "a3", "b2"]',
        "\ufeffc3\u00a0→ ａ３; b2.",
    ],
)
def test_moves_as_people_type_them(text):
    assert read_cells(text) == ["c3", "a3", "b2"]


@pytest.mark.parametrize(
    "text",
    [
        "XO..X...O",
        "xo./.x./..o",
        "X0-|-X-|--0",
        "X O _\r\n_ X _\r\n_ _ O\r\n",
        "XO-\n-X-\n--O",
        " X | O |   \n---+---+---\n   | X |   \n---+---+---\n   |   | O ",
        "|X|O| |\n| |X| |\n| | |O|",
        "X,O,\n,X,\n,,O",
        drawing.board("XO..X...O"),
    ],
)
def test_boards_as_people_type_them(text):
    assert read_board(text) == "XO..X...O"


def test_a_row_of_dashes_is_three_empty_cells_and_not_a_rule():
    assert read_board("---\n-X-\n---") == "....X...."


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_cells, "5 1 9", "ambiguous"),
        (read_cells, "b2 5", "ambiguous"),
        (read_cells, "b2 5 a1", "ambiguous"),
        (read_cells, "2b", "letter comes first"),
        (read_cells, "d4", "'d4' is not a cell"),
        (read_board, "XO /  X/..O", "Row 1 from the top has 2 cells"),
        (read_board, "XO..X..O", "this has 8"),
        (read_board, "XO..Y...O", "cannot hold 'y'"),
    ],
)
def test_what_is_unclear_names_the_cause(read, text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


@given(st.text() | st.text("xoXO0.-_/|\n ,abc123+"))
def test_any_text_is_read_or_refused_in_printable_words(text):
    for read in (read_cells, read_board):
        try:
            read(text)
        except Unreadable as error:
            assert str(error).isprintable()  # noqa: PT017
    with suppress(Unreadable):
        assert len(read_board(text)) == 9
