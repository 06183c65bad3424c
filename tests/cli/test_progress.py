"""Progress in practice, and its file."""

from random import Random

import pytest

from noughts_cli.present.coach.practice import NO_MISTAKES, PracticePresenter
from noughts_cli.saved.progress import ProgressFile

# O must block on a1.
BLUNDER = "O.X.X...."


def practice(folder, topic=None):
    return PracticePresenter(ProgressFile(folder), Random(0), topic)


def test_practice_goes_on_from_where_it_was_and_counts_only_first_answers(tmp_path):
    practice(tmp_path, "win-first").answer("a3")
    practice(tmp_path).answer("c1")
    assert practice(tmp_path).task.id == "win-first:O"
    assert "Win before you block: 0 of 1" in practice(tmp_path).tally()


def test_a_mistake_comes_back_until_it_is_right_at_the_first_try_but_never_twice_running(tmp_path):
    ProgressFile(tmp_path).note_mistakes("game", [BLUNDER])
    first = practice(tmp_path, "mixed")
    assert first.task.id == f"mistake:{BLUNDER}"
    assert [first.answer(cell).correct for cell in ("b3", "a1")] == [False, True]
    assert first.task.id.startswith("mixed:")
    assert practice(tmp_path, "mistakes").answer("a1").correct
    ProgressFile(tmp_path).note_mistakes("game", [BLUNDER])
    assert practice(tmp_path, "mistakes").notice == NO_MISTAKES


def test_two_terminals_lose_nothing_of_each_others(tmp_path):
    practising = practice(tmp_path)
    ProgressFile(tmp_path).note_mistakes("game", [BLUNDER])
    practising.answer("a1 b1 c1")
    assert practice(tmp_path).tally()[1:] == ["The eight lines: 1 of 1", "Mistakes to redo: 1"]


@pytest.mark.parametrize("data", [b"", b"\xff{", b"[]", b'{"format": 2}', b'{"format": 1, "tally": 3}'])
def test_a_damaged_or_newer_file_is_left_as_it_is_until_it_is_cleared(tmp_path, data):
    (file := tmp_path / "progress.json").write_bytes(data)
    practising = practice(tmp_path)
    practising.answer("a1 b1 c1")
    assert (file.read_bytes(), practising.tally()[1]) == (data, "The eight lines: 1 of 1")
    assert "--reset" in practising.progress.trouble
    practising.progress.clear()
    assert practice(tmp_path).progress.trouble is None


def test_progress_that_cannot_be_written_is_kept_in_memory(tmp_path):
    (tmp_path / "file").touch()
    practising = practice(tmp_path / "file/noughts")
    practising.answer("a1 b1 c1")
    assert practising.tally()[1] == "The eight lines: 1 of 1"
    assert "cannot be saved" in practising.progress.trouble


def test_a_saved_task_or_mistake_that_means_nothing_is_passed_over(tmp_path):
    (tmp_path / "progress.json").write_text('{"format": 1, "task": "juggling:3", "mistakes": ["XXXXXXXXX", "?"]}')
    practising = practice(tmp_path)
    assert (practising.task.id, practising.mistakes()) == ("lines:", [])


@pytest.mark.parametrize("mistakes", [[], [BLUNDER]])
def test_turning_to_ones_mistakes_keeps_the_place(tmp_path, mistakes):
    ProgressFile(tmp_path).note_mistakes("game", mistakes)
    practice(tmp_path, "mistakes")
    assert practice(tmp_path).task.id == "lines:"
    practice(tmp_path, "win-first").answer("a3")
    practice(tmp_path).go_to("mistakes")
    detour = practice(tmp_path, "mistakes")
    detour.answer("a1" if mistakes else "abc"[(at := detour.task.board.index(".")) % 3] + "321"[at // 3])
    back = practice(tmp_path)
    assert (back.task.id, back.answer("c1").correct) == ("win-first:X", True)
    assert "Win before you block: 0 of 1" in back.tally()
    practice(tmp_path, "mistakes").go_to("hold")
    assert practice(tmp_path).task.id.startswith("hold:")
