import re
from random import Random

import pytest

from noughts.game.analysis import Result
from noughts.game.review import review
from tests.harness import plain_game as plain


def test_the_worked_game():
    game = review(["c3", "a3", "b2", "b3", "a1"])
    assert (game.result.winner, game.first_mistake, game.decisive) == ("X", 2, 4)
    outcomes = [f"{step.before}>{step.after}" for step in game.moves]
    assert outcomes == ["draw>draw", "draw>loss", "win>draw", "draw>loss", "win>win"]
    assert game.moves[1].verdict == "The first mistake: now X can win for sure. Better: b2."
    assert game.moves[3].why == "This move leaves a1-b2-c3 open, so X wins on a1."


def test_only_a_faultless_draw_is_praised():
    assert "Well played" in review(["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"]).summary
    assert "Well played" not in review(["c3", "a3", "b2", "a1", "a2", "c2", "b1", "b3", "c1"]).summary


def test_in_random_games_the_decisive_move_is_the_one_after_which_the_game_stayed_lost():
    rng = Random(1)
    for _ in range(500):
        moves = []
        while cells := plain.legal(plain.after(moves)):
            moves.append(rng.choice(cells))
        game, winner = review(moves), plain.winner(plain.after(moves))
        assert (game.decisive is None) == (winner is None)
        assert all(re.search(r"\w\d-\w\d-\w\d|win, on \w\d and \w\d", step.why) for step in game.moves if step.mistake)
        if winner:
            step, *rest = game.moves[game.decisive - 1 :]
            assert (step.mark, step.mistake) == (plain.other(winner), True)
            assert all(each.before == each.after == ("win" if each.mark == winner else "loss") for each in rest)


@pytest.mark.parametrize(
    ("moves", "kind"),
    [
        ("a1 a2 b1 b2 c2", "missed_win"),
        ("a1 a2 b1 b2 a3", "missed_win"),
        ("c3 a3 b2 b3", "missed_block"),
        ("c3 a3 b2", "missed_fork"),
        ("c3 a3", "allowed_fork"),
        ("c3 b2", None),
    ],
)
def test_each_mistake_has_the_first_kind_that_fits(moves, kind):
    assert review(moves.split()).moves[-1].kind == kind


def test_a_review_opens_on_the_decisive_move_or_the_first_mistake_or_the_end():
    games = ("c3 a3 b2 b3 a1", "c3 a3 b2 a1 a2 c2 b1 b3 c1", "b2 a1 c1 a3 a2 c2 b1 b3 c3")
    assert [review(game.split()).opens_at for game in games] == [4, 2, 9]


def test_given_moves_are_not_graded_and_a_lost_start_has_no_decisive_move():
    game = review(["c3", "a3", "c1", "c2", "a1", "b2", "b1"], given=2)
    assert (game.decisive, game.first_mistake, [step.kind for step in game.moves]) == (None, None, [None] * 7)
    assert "X could win for sure from the start" in game.summary


@pytest.mark.parametrize(
    ("moves", "ending", "decisive", "summary"),
    [
        (
            "c3 a3 c1",
            Result("X", "resignation"),
            2,
            "O resigned, so X won. The game had one mistake. O lost by playing a3",
        ),
        ("c3 b2", Result("O", "timeout"), None, "X ran out of time, so O won. Neither side could win for sure"),
        ("c3 a3", Result("O", "abandoned"), None, "X left the game, so O won. X could have won for sure"),
        ("c3 a3", Result(None, "agreement"), None, "The players agreed to a draw. X could have won for sure"),
        ("", Result("O", "resignation"), None, "X resigned, so O won. No moves were played."),
    ],
)
def test_a_game_that_stopped_early_says_how_and_what_decided_it(moves, ending, decisive, summary):
    game = review(moves.split(), ending=ending)
    assert (game.result, game.decisive, game.summary[: len(summary)]) == (ending, decisive, summary)
