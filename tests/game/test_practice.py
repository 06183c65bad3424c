import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from noughts.game.board import LINES, Impossible, board_of
from noughts.game.notation import Unreadable
from noughts.game.practice import TOPICS, begin, check, resume
from noughts.game.puzzles import THEMES, positions, theme_of
from noughts.game.sketches import Sketch
from noughts.game.solver import best_cells
from tests.harness import plain_game as plain


def test_the_four_exercises_lead_to_the_puzzles():
    rng = Random(0)
    task = begin("lines", rng)
    lines = [(" ".join(reversed(line)), True) for line in LINES]
    drills = [("c2", False), ("c1", True), ("none", False), ("c2", True), ("c2", False), ("c1", True)]
    drills += [("b2", False), ("none", True), ("C2", True), ("b1", False), ("c2", True)]
    for answer, right in [lines[0], (lines[0][0], False), ("a1 b2 c1", False), *lines[1:], *drills]:
        verdict = check(task.id, answer, rng)
        assert verdict.correct is right, (task, answer)
        task = verdict.task
    while task.id.startswith("hold"):
        verdict = check(task.id, best_cells(board_of(task.board, "X"))[0], rng)
        task = verdict.task
    assert verdict.correct
    assert "Well played" in verdict.review.summary
    assert task.title.startswith("Puzzle")


def test_losing_to_perfect_gives_the_review_and_another_try():
    rng = Random(0)
    verdict = check("hold:a1,a2,b1", "c3", rng)
    assert (verdict.correct, verdict.review.decisive, verdict.task.id[:5]) == (False, 2, "hold:")


@pytest.mark.parametrize("theme", THEMES)
def test_a_puzzle_has_right_and_wrong_answers_and_explains_the_wrong_ones(theme):
    rng = Random(2)
    right_value = {"win": ("win", 1), "fork": ("win", 2)}.get(theme, ("draw", None))
    for _ in range(20):
        task = begin(theme, rng)
        verdicts = {cell: check(task.id, cell, rng) for cell in plain.legal(task.board)}
        assert {verdict.correct for verdict in verdicts.values()} == {True, False}
        for cell, verdict in verdicts.items():
            assert verdict.correct == (plain.value(task.board, cell) == right_value)
            if not verdict.correct:
                assert verdict.task == task
                assert re.search(r"\d-|ways to win, on", verdict.explanation.why)


def puzzles(theme):
    return [board for marks in range(1, 7) for board in positions(marks) if theme_of(board) == theme]


@pytest.mark.parametrize("theme", THEMES)
def test_a_wrong_answer_is_told_what_is_wrong_with_no_other_cell_named(theme):
    for board in puzzles(theme):
        for cell in set(board.legal_moves()) - set(best_cells(board)):
            verdict = check(f"{theme}:{board.text}", cell, Random(0))
            assert (re.findall("[abc][123]", verdict.message), verdict.sketch) == ([cell], Sketch())


def test_two_threats_that_ignore_a_block_are_told_that_the_block_comes_first():
    assert re.search("two threats, but .* Block first", check("fork:.OO.X.X..", "a2", Random(0)).message)


def test_every_right_answer_to_stop_a_fork_speaks_of_the_fork():
    answers = [(board, cell) for board in puzzles("stop-fork") for cell in best_cells(board)]
    assert len(answers) > 400
    verdicts = [check(f"stop-fork:{board.text}", cell, Random(0)) for board, cell in answers]
    assert all("fork" in verdict.message and "fork" in verdict.ideas[0].text for verdict in verdicts)


def test_no_puzzle_comes_twice_running():
    rng = Random(0)
    task = begin("opening", rng)
    for _ in range(60):
        before, task = task, check(task.id, best_cells(board_of(task.board, "X"))[0], rng).task
        assert task.board != before.board


@pytest.mark.parametrize("topic", TOPICS)
def test_a_task_can_be_had_again_from_its_id(topic):
    task = begin(topic, Random(1))
    assert resume(task.id) == task


def test_a_mistake_comes_back_as_a_puzzle_that_any_sound_move_solves():
    task = resume("mistake:O.X......")
    verdicts = {cell: check(task.id, cell, Random(0)).correct for cell in plain.legal(task.board)}
    assert verdicts == {cell: plain.value(task.board, cell)[0] == "win" for cell in verdicts}
    assert (task.theme, "wins for sure" in task.prompt) == ("mistake", True)


@given(
    st.sampled_from([*TOPICS, "mistake", "x"]),
    st.text("XO.abc123,-move", max_size=12),
    st.text("abc123 no", max_size=9),
)
def test_any_task_and_answer_is_judged_or_refused(topic, progress, answer):
    with suppress(Unreadable, Impossible):
        assert check(f"{topic}:{progress}", answer, Random(0)).message
