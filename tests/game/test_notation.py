import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from noughts.game.diagrams import read_board
from noughts.game.notation import Unreadable, read_cells, unfolded
from noughts_cli.present.coach import drawing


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
        '["XO "," X ","  O"]',
        "(“XO ”, “ X ”, “  O”)",
        '[["X","O",""],["","X",""],["","","O"]]',
        "[['X', 'O', ' '], [' ', 'X', ' '], [None, None, 'O']]",
        json.dumps([["X", "O", ""], ["", "X", None], ["", "", "O"]], indent=2),
        json.dumps(["X", "O", "", "", "X", "", "", "", "O"], indent=2),
        "XO \r\n X \r\n  O\r\n",
        "```\nXO \n X \n  O\n```",
        r"XO.\n.X.\n..O",
        "XO  X   O",
        '```json\n[["X","O",""],["","X",""],["","","O"]]\n```\n',
        "3|X|O| |\n2| |X| |\n1| | |O|",
        "X,O,,,X,,,,O",
        "X;O;\n;X;\n;;O",
        "x,o,b,b,x,b,b,b,o",
        "x,o,b,b,x,b,b,b,o,negative\n",
        "XO34X678O",
        "XO23X567O",
        "X O 9\n4 X 6\n1 2 O",
        "X|O|9\n4|X|6\n1|2|O",
        " X │ O │   \n───┼───┼───\n   │ X │   \n───┼───┼───\n   │   │ O ",
        "   a b c\n  ╔═╦═╦═╗\n3 ║X║O║ ║\n  ╠═╬═╬═╣\n2 ║ ║X║ ║\n  ╠═╬═╬═╣\n1 ║ ║ ║O║\n  ╚═╩═╩═╝",
        "| X | O |   |\n| --- | :-: | --- |\n|   | X |   |\n|   |   | O |",
        "❌⭕⬜\n⬜❌⬜\n⬜⬜⭕",
        "✖\ufe0f⭕\ufe0f3\ufe0f\u20e3/4❌6/78⭕",
        "хо./.х./..о",
    ],
)
def test_boards_as_people_type_them(text):
    assert read_board(text) == "XO..X...O"


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ('["XOX","O O","XOX"]', "XOXO.OXOX"),
        ("XOX/O O/XOX", "XOXO.OXOX"),
        ('[["X","O",""],["","X",""],["","",""]]', "XO..X...."),
        ("   \n X \n   ", "....X...."),
        ("\t\t\n\tX\t\n\t\t\n", "....X...."),
        ("-|-|-\n-+-+-\n-|X|-\n-+-+-\n-|-|-", "....X...."),
        ("x,x,x,x,o,o,o,b,b", "XXXXOOO.."),
        ("12XX5OOOX", "..XX.OOOX"),
        ("01XX4OOOX", "..XX.OOOX"),
        ("12XX5000X", "..XX.OOOX"),
    ],
)
def test_a_board_with_only_one_reading_is_read(text, board):
    assert read_board(text) == board


def test_ligatures_do_not_unfold_into_a_long_text():
    assert (unfolded("…"), len(unfolded("\ufdfa" * 1000))) == ("...", 3000)


def test_a_row_of_dashes_is_three_empty_cells_and_not_a_rule():
    assert read_board("---\n-X-\n---") == "....X...."


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_cells, "5 1 9", "more than one square"),
        (read_cells, "b2 5", "more than one square"),
        (read_cells, "b2 5 a1", "more than one square"),
        (read_cells, "2b", "letter comes first"),
        (read_cells, "d4", "'d4' is not a square"),
        (read_board, "XO /  X/..O", "Row 1 from the top has 2 squares"),
        (read_board, "XO\nX\nO", "Row 1 from the top has 2 squares"),
        (read_board, "XO / X / OX", "a dot, not a space"),
        (read_board, "XOX OXO X", "this one has 7"),
        (read_board, '["XO","X","O"]', "this one has 4"),
        (read_board, '[["X","O"],["","X","",""],["","",""]]', "this one has 3"),
        (read_board, "3 O O X\n2 X X O\n1 O   X", "Row 3 from the top has 2 squares"),
        (read_board, "120010002", "marks or squares"),
        (read_board, "120000000", "marks or squares"),
        (read_board, "3 X O\n2 . X\n1 . .", "marks or squares"),
        (read_board, "XO..X..O", "this one has 8"),
        (read_board, "XO..Y...O", "'y' cannot go on"),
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


@pytest.mark.parametrize("text", ["a١، b٢", "ａ１、ｂ２", "\u2068a1\u2069 \u200fb۲"])
def test_moves_are_read_from_arabic_and_chinese_keyboards(text):
    assert read_cells(text) == ["a1", "b2"]
