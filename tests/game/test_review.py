import re
from random import Random

from noughts.game.review import review
from tests.harness import plain_game as plain


def test_the_worked_game():
    game = review(["c3", "a3", "b2", "b3", "a1"])
    assert (game.result.winner, game.first_mistake, game.decisive) == ("X", 2, 4)
    outcomes = [f"{step.before}>{step.after}" for step in game.moves]
    assert outcomes == ["draw>draw", "draw>loss", "win>draw", "draw>loss", "win>win"]
    assert game.moves[1].verdict == "The first mistake: it allowed a forced win. Better: b2."
    assert game.moves[3].why == "Leaves a1-b2-c3 open, so X wins on a1."


def test_only_a_faultless_draw_is_praised():
    assert "faultless" in review(["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"]).summary
    assert "faultless" not in review(["c3", "a3", "b2", "a1", "a2", "c2", "b1", "b3", "c1"]).summary


def test_in_random_games_the_decisive_move_is_the_one_after_which_the_game_stayed_lost():
    rng = Random(1)
    for _ in range(500):
        moves = []
        while cells := plain.legal(plain.after(moves)):
            moves.append(rng.choice(cells))
        game, winner = review(moves), plain.winner(plain.after(moves))
        assert (game.decisive is None) == (winner is None)
        assert all(re.search(r"\w\d-\w\d-\w\d|both \w\d and \w\d", step.why) for step in game.moves if step.mistake)
        if winner:
            step, *rest = game.moves[game.decisive - 1 :]
            assert (step.mark, step.mistake) == (plain.other(winner), True)
            assert all(each.before == each.after == ("win" if each.mark == winner else "loss") for each in rest)
