"""The large board, judged by its characters."""

import re

import pytest

from noughts.game.analysis import analyze
from noughts.game.board import CELLS, LINES, board_of
from noughts.game.sketches import Sketch, Stroke
from noughts_cli.screens.picture import Picture, Scale, draw


@pytest.mark.parametrize("line", LINES, ids="-".join)
def test_a_drawn_line_stops_short_of_labels_and_tags(line):
    board, sketch = board_of("X.......O", "X"), Sketch((Stroke(line, "X", "open"),))
    hints = Picture(board.text, labels=analyze(board).cells, sketch=sketch)
    review = Picture(board.text, dict.fromkeys(CELLS, "mistake"), sketch=sketch)
    stroke, words = "[━┃╲╱]", "(Loses|Draw|mistake)"
    for picture in (hints, review):
        text = draw(picture, Scale(), "b2").plain
        assert re.search(stroke, text)
        assert not re.search(f"{stroke} ?{words}|{words} ?{stroke}", text), text
