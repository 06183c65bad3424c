"""Every explanation is drawn, in characters."""

import pytest

from noughts.game.analysis import analyze
from noughts.game.board import board_of
from noughts.game.review import review
from noughts_cli.present.coach import drawing
from tests.harness.plain_game import reachable


def test_a_fork_shows_its_lines_its_threats_and_the_moves_that_lead_to_it():
    assert drawing.label(analyze(board_of("X.......O", "X")), "a1").splitlines()[1:] == [
        "3   +X+   -!-  +3:X+",
        "2  |2:O|  /!/    .",
        "1  +1:X+   .     O",
        "     a     b     c",
        "Key: | - / lines, ! X's threat, 1:X 2:O 3:X to be played, + lines cross",
    ]


def test_a_review_in_line_mode_has_only_bare_boards_as_a_game_has():
    text = drawing.review(review(("c3", "a3", "b2", "b3", "a1"), "X"))
    assert f"so X wins on a1.\n{drawing.board('OOX.X....')}\nTo try again" in text
    assert not set("/|\\+!") & set(text)


@pytest.mark.slow
def test_no_sign_hides_another_and_every_key_fits_one_line_of_the_screen():
    for board in reachable():
        analysis = analyze(board_of(board, "X"))
        for cell, label in analysis.cells.items():
            sketch = drawing.with_move(cell, analysis.turn, label["sketch"])
            assert len(drawing.spots(sketch)) == len(sketch.moves) + len(sketch.targets), (board, cell)
            assert 0 < len(drawing.key(sketch)) <= 78, (board, cell)
