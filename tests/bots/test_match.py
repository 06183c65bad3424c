"""`noughts bot match`."""

import json
import os
import pty
import re
import subprocess

import pytest

from tests.harness.processes import NOUGHTS, ROOT

FIRST = ROOT / "examples/first_bot.py"
DICE = """
    import random
    def choose(board, mark):
        return random.choice(list({c for c, held in zip("a3 b3 c3 a2 b2 c2 a1 b1 c1".split(), board) if held == "."}))
"""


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
