from collections import Counter
from itertools import product

import pytest

from noughts.game.board import EMPTY, Impossible, board_of, replay
from tests.harness import plain_game as plain


def test_just_the_reachable_boards_are_accepted_whoever_starts():
    swap = str.maketrans("XO", "OX")
    for first in "XO":
        accepted, reasons = set(), Counter()
        for text in map("".join, product("XO.", repeat=9)):
            try:
                board_of(text, first)
                accepted.add(text if first == "X" else text.translate(swap))
            except Impossible as error:
                reasons[str(error).partition(":")[0]] += 1
        assert accepted == set(plain.reachable())
        assert (len(accepted), reasons.total(), len(reasons)) == (5478, 14_205, 3)


def test_the_whole_tree_has_the_known_size():
    level, sequences, results = Counter([board_of(EMPTY, "X")]), [], Counter()
    for _ in range(9):
        before, level = level, Counter()
        for board, ways in before.items():
            for cell in board.legal_moves():
                level[board.play(cell)] += ways
        sequences.append(level.total())
        for board, ways in level.items():
            results[board.winner] += ways * (board.turn is None)
    assert sequences == [9, 72, 504, 3024, 15_120, 54_720, 148_176, 200_448, 127_872]
    assert results == {"X": 131_184, "O": 77_904, None: 46_080}


def test_a_line_made_by_the_ninth_mark_is_a_win():
    end = replay(["a3", "b3", "a2", "c3", "c2", "b2", "b1", "c1", "a1"])[-1]
    assert (end.winner, end.lines) == ("X", (("a1", "a2", "a3"),))


@pytest.mark.parametrize(
    ("text", "reason"),
    [("XX.......", "X has 2 and O has 0"), ("XXXOOO...", "Both sides have a line"), ("XXXOO..O.", "Play went on")],
)
def test_an_impossible_board_says_why(text, reason):
    with pytest.raises(Impossible, match=reason):
        board_of(text, "X")


@pytest.mark.parametrize(
    ("moves", "reason"),
    [("b2 a1 b2", r"Move 3 \(b2\).*already holds X"), ("a1 a2 b1 b2 c1 c2", r"Move 6 \(c2\).*over")],
)
def test_an_impossible_move_is_named(moves, reason):
    with pytest.raises(Impossible, match=reason):
        replay(moves.split())
