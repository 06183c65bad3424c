"""`noughts bot check` and `noughts bot match`."""

import json
import math
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest

from noughts.game.board import OTHER, replay
from noughts.game.mistakes import KINDS
from noughts_cli.bots import progress
from noughts_cli.bots.check import steps
from tests.harness.processes import NOUGHTS, ROOT

FIRST = ROOT / "examples/first_bot.py"
PAGE = (ROOT / "docs/bots.md").read_text()
DICE = """
    import random
    def choose(board, mark):
        return random.choice(list({c for c, held in zip("a3 b3 c3 a2 b2 c2 a1 b1 c1".split(), board) if held == "."}))
"""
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


@pytest.mark.parametrize("args", [("check", "bot.py", "--json"), ("match", "easy", "bot.py", "--json")])
async def test_a_fault_ends_the_command_with_its_message_in_json_too(run, write, args):
    write("def choose(board, mark):\n    return 4")
    command = await run(*args, status=1)
    assert command.errors.startswith("bot.py, line 2: choose returned 4.")
    assert json.loads(command.output) == {"error": command.errors.rstrip("\n")}


@pytest.mark.parametrize("option", [("--games", "0"), ("--time-limit", "0"), ("--time-limit", "nan")])
async def test_a_senseless_option_is_refused(lab, option):
    assert (await lab.failure("bot", "match", "easy", "easy", *option))[0] == 2


async def test_perfect_beats_random_as_often_as_it_should(run):
    score = json.loads((await run("match", "perfect", "random", "--games", 2000, "--seed", 1, "--json")).output)
    assert (score["wins"], score["losses"]) == (pytest.approx(1745, abs=50), 0)
    assert (score["wins"] + score["draws"], sum(score["mistakes"]["A"].values())) == (2000, 0)
    assert sum(score["mistakes"]["B"].values()) == score["wins"]


@pytest.mark.parametrize("fault", ["return 4", "import os; os._exit(1)"])
async def test_a_bot_that_fails_forfeits_that_game_and_every_game_is_listed(run, write, fault):
    write(FIRST.read_text().replace("    return", f"    if board == 'XOX......': {fault}\n    return"))
    command = await run("match", "bot.py", FIRST, "--games", 4, "--forfeit", "--json")
    score = json.loads(command.output)
    assert (score["wins"], score["losses"], score["forfeits"]) == (2, 2, {"A": 2, "B": 0})
    assert score["played"] == 2 * [
        {"X": "A", "moves": ["a3", "b3", "c3", "a2", "b2", "c2", "a1"], "winner": "X"},
        {"X": "B", "moves": ["a3", "b3", "c3"], "winner": "X"},
    ]
    assert command.errors.count("bot.py, line") == 1


async def test_a_seeded_bot_that_crashed_gets_new_dice(run, write):
    write(
        DICE.replace(
            "return", "if board == '.' * 9 and random.random() < 0.5: __import__('os')._exit(1)\n        return"
        )
    )
    output = (await run("match", "bot.py", "random", "--games", 16, "--forfeit", "--seed", 1)).output
    assert 0 < int(re.search(r"Forfeited +(\d+) +0\n", output)[1]) < 8


async def test_a_seed_repeats_a_match_with_the_bots_own_dice(run, write):
    file = write(DICE)
    first, again, other = [(await run("match", file, "easy", "--seed", seed)).output for seed in (0, 0, 1)]
    assert first == again != other


async def test_a_seed_reaches_numpy_and_names_a_bot_that_it_cannot_reach(run, write):
    # This is where numpy's generators get their seeds.
    write(
        DICE.replace("import random", "import random, secrets; random = random.Random(secrets.randbits(128))"), "a.py"
    )
    write(DICE.replace("import random", "import random; random = random.SystemRandom()"), "b.py")
    [said] = (await run("match", "a.py", "b.py", "--seed", 1)).errors.splitlines()
    assert said.startswith("b.py does not repeat. --seed reaches")


def test_a_log_is_told_the_time_left_though_a_search_is_slow_only_at_first(monkeypatch, capsys):
    now = 0.0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    with progress.Progress(None).task("Checking", steps()) as advance:
        for stage, count in enumerate(steps()):
            for _ in range(count):
                now += 9 / math.perm(9, stage)
                advance(stage)
    share, left = re.match(r"Checking: (\d+)%, about (\d+) s left\n", capsys.readouterr().err).groups()
    assert (int(share), int(left)) == (pytest.approx(100 * 23 / now, abs=10), pytest.approx(now - 23, rel=0.25))


async def test_marks_alternate_and_one_file_on_both_sides_shares_nothing(run, write):
    source = f"""{FIRST.read_text()}
first_cell, marks = choose, []
def choose(board, mark):
    if board.count(".") >= 8:
        marks.append(mark)
        print("".join(marks))
    return first_cell(board, mark)
"""
    command = await run("match", write(source), "bot.py", "--games", 3, "--json")
    assert command.errors.split() == ["X", "O", "OX", "XO", "XOX", "OXO"]
    assert [json.loads(command.output)[key] for key in ("wins", "draws", "losses")] == [2, 0, 1]


def test_a_terminal_gets_a_progress_bar_beside_the_json():
    ours, theirs = pty.openpty()
    command = [NOUGHTS, "bot", "match", "easy", "easy", "--games", "5", "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, check=True).stdout
    assert (json.loads(output)["games"], b"Playing" in os.read(ours, 4096)) == (5, True)
    os.close(ours)
    os.close(theirs)


def test_the_commands_cost_the_other_commands_no_imports():
    script = "import sys, noughts_cli.main; print(*sorted(name for name in sys.modules if '_cli.bots.' in name))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert loaded == []


@pytest.mark.parametrize("name", ["first_bot.py", "careful_bot.py", "unbeatable_bot.py"])
def test_the_guide_has_each_bot(name):
    assert (ROOT / "examples" / name).read_text() in PAGE


@pytest.mark.parametrize(
    "session", re.findall(r"^\$ noughts (bot (?:check|match) .*?)\n```", PAGE, re.M | re.S), ids=len
)
def test_the_guide_shows_real_output(session):
    command, _, shown = session.partition("\n")
    output = subprocess.check_output([NOUGHTS, *shlex.split(command)], text=True, cwd=ROOT)
    assert re.fullmatch(".*".join(map(re.escape, shown.split("[...]"))), output.rstrip("\n"), re.S), output
