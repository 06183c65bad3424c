"""`noughts bot check`."""

import json
import math
import re

import pytest

from noughts.game.board import OTHER, replay
from noughts.game.mistakes import KINDS
from noughts_cli.bots import progress
from noughts_cli.bots.check import steps
from tests.harness.processes import ROOT

FIRST = ROOT / "examples/first_bot.py"
PERFECT = """
    import random
    from noughts.game.board import board_of
    from noughts.game.solver import best_cells
    def choose(board, mark):
        best = best_cells(board_of(board, "X"))
        return {}
"""


async def test_a_check_counts_and_explains_and_what_the_bot_prints_does_not_spoil_it(run, write):
    noisy = f"import os\nprint('hello')\nos.system('echo there')\n{FIRST.read_text()}"
    command = await run("check", write(noisy), "--json")
    found = json.loads(command.output)
    assert command.errors == "hello\nthere\n"
    assert (found["positions"], found["mistakes"], found["random"]) == (4520, sum(found["kinds"].values()), False)
    assert [each["kind"] for each in found["examples"]] == list(KINDS)
    simplest = found["examples"][-1]
    assert (simplest["board"], simplest["cell"], simplest["better"]) == ("X........", "b3", ["b2"])
    # No game is lost in fewer moves than these.
    for mark, length in (("X", 6), ("O", 5)):
        game = found["loses"][mark]
        assert (len(game), replay(game)[-1].winner) == (length, OTHER[mark])


@pytest.mark.parametrize("pick", ["random.choice(best[:1])", "random.SystemRandom().choice(best)"])
async def test_a_bot_that_uses_chance_is_not_called_unbeatable(run, write, pick):
    output = (await run("check", write(PERFECT.format(pick)))).output
    assert "no mistakes in 4,520 positions" in output
    assert ("only a sample" in output, "cannot be beaten" in output) == (True, False)


async def test_a_sample_asks_so_many_positions_once_each_and_a_seed_repeats_it(run, write, tmp_path):
    write(PERFECT.format("print(board, file=open('asked', 'a')) or best[0]"))
    samples = []
    for size, seed in ((40, 1), (40, 1), (40, 2), (9999, 1)):
        output = (await run("check", "bot.py", "--sample", size, "--seed", seed)).output
        samples.append(asked := (tmp_path / "asked").read_text().split())
        (tmp_path / "asked").unlink()
        assert len(asked) == len(set(asked)) == min(size, 4520)
        assert f"no mistakes in {len(asked):,} positions" in output
        assert ("only a sample" in output, "cannot be beaten" in output) == (True, False)
    assert samples[0] == samples[1] != samples[2]


async def test_a_slow_bots_author_is_told_once_how_many_calls_are_coming(run, write):
    source = f"""{FIRST.read_text()}
import time
first, pauses = choose, [0, 0, 0.6]
def choose(board, mark):
    time.sleep(pauses.pop())
    return first(board, mark)
"""
    said, fault, *_ = (await run("check", write(source), status=1)).errors.splitlines()
    assert ("makes 9,040 calls" in said, "--sample" in said, "IndexError" in fault) == (True, True, True)


async def test_a_bot_can_make_mistakes_and_be_unbeatable(run, write):
    pick = "'b2' if board == 'X.O......' else best[0]"
    output = (await run("check", write(PERFECT.format(pick)))).output
    assert ("1 mistake in" in output, output.count("cannot be beaten"), "only pass up wins" in output) == (
        True,
        2,
        True,
    )


def test_a_log_is_told_the_time_left_though_a_search_is_slow_only_at_first(monkeypatch, capsys):
    now = 0.0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    with progress.Meter(None).task("Checking", steps()) as advance:
        for stage, count in enumerate(steps()):
            for _ in range(count):
                now += 9 / math.perm(9, stage)
                advance(stage)
    share, left = re.match(r"Checking: (\d+)%, about (\d+) s left\n", capsys.readouterr().err).groups()
    assert (int(share), int(left)) == (pytest.approx(100 * 23 / now, abs=10), pytest.approx(now - 23, rel=0.25))
