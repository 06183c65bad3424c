"""Every sketch is true on its board, and draws what its explanation names."""

import re

from noughts.game.analysis import analyze
from noughts.game.puzzles import positions
from tests.harness import plain_game as plain

BOARDS = [board for marks in range(9) for board in positions(marks) if board.turn]


def labelled_moves():
    return ((board, cell, label) for board in BOARDS for cell, label in analyze(board).cells.items())


def test_each_target_wins_and_each_line_is_as_it_is_drawn():
    for board, cell, label in labelled_moves():
        sketch = label["sketch"]
        text = board.text if sketch.instead else plain.placed(board.text, cell, board.turn)
        for move in sketch.moves:
            assert (move.mark, move.cell in plain.empties(text)) == (plain.turn(text), True)
            text = plain.placed(text, move.cell, move.mark)
        assert all(plain.winner(plain.placed(text, spot.cell, spot.mark)) == spot.mark for spot in sketch.targets)
        for stroke in sketch.lines:
            held = "".join(sorted(text[plain.NAMES.index(each)] for each in stroke.line))
            mark, other = stroke.mark, plain.other(stroke.mark)
            fits = {"win": held == mark * 3, "threat": held == "." + mark * 2, "open": other not in held}
            assert fits.get(stroke.role, other in held), (board.text, cell, stroke)


def test_a_forks_two_cells_and_the_line_that_decides_are_drawn():
    drawn = 0
    for board, cell, label in labelled_moves():
        sketch, (own, _, missed) = label["sketch"], label["why"].partition("Instead")
        why = missed if sketch.instead else own
        assert sketch.instead == (bool(missed) and label["outcome"] != "loss")
        lines = {"-".join(stroke.line) for stroke in sketch.lines}
        for pair in re.findall(r"ways to win, on (\w\d) and (\w\d)", why):
            assert set(pair) <= {spot.cell for spot in sketch.targets}
        # A loser's own threat comes to nothing, and is left out.
        named = re.findall(r"\w\d-\w\d-\w\d", re.sub(r"threatens to complete \S+ But", "", why))
        assert set(named) <= lines, (board.text, cell)
        drawn += bool(lines)
    assert drawn > 15_000
