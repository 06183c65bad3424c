"""`noughts bot rank`."""

import csv
import json
from pathlib import Path

import pytest

from noughts_cli.bots import rank
from noughts_cli.bots.folder import likely_helpers
from noughts_cli.bots.progress import Meter
from noughts_cli.bots.rank import Row
from tests.harness.processes import ROOT

FIRST, CAREFUL = ((ROOT / f"examples/{name}_bot.py").read_text() for name in ("first", "careful"))
# The same games as FIRST against itself, and one more mistake in a position that they never reach.
WORSE = FIRST.replace("    return", "    return 'c1' if board == 'XX.OO....' else")
# It lasts through its check, and through one pairing.
QUITS_LATE = f"""{FIRST}
import itertools, os
first, calls = choose, itertools.count()
def choose(board, mark):
    if next(calls) == 2 * 4520 + 8:
        os._exit(3)
    return first(board, mark)
"""


async def test_a_teachers_folder_is_ranked_whatever_is_in_it(run, write, tmp_path):
    files = {
        "Zoë M.py": "\ufeff" + FIRST.replace("\n", "\r\n"),
        "=1+1;@x.py": "from copy import deepcopy\nfrom tools import CELLS\n" + FIRST.partition("\n")[2],
        "tools.py": FIRST.partition("\n")[0],
        "copy.py": WORSE,
        "notes\x1b[2J.py": "print('no bot')",
        "._Zoë M.py": "\0\5\26\7",
        "__pycache__/tools.py": "",
    }
    (tmp_path / "Year 9").mkdir()
    for name, source in files.items():
        write(source, f"Year 9/{name}")
    command = await run("rank", "Year 9", "--json", "--csv", "out.csv")
    *working, broken = json.loads(command.output)["bots"]
    assert working == [
        {"file": file, "rank": place, "points": 2, "mistakes": mistakes, "error": None, "won": 2, "drawn": 0, "lost": 2}
        for file, place, mistakes in [("=1+1;@x.py", 1, 1869), ("Zoë M.py", 1, 1869), ("copy.py", 3, 1870)]
    ]
    assert (broken["file"], broken["rank"], "no function named choose" in broken["error"]) == (
        "notes\x1b[2J.py",
        None,
        True,
    )
    assert ("5 of 5: " in command.errors, "\x1b" in command.errors, "\r" in command.errors) == (True, False, False)
    assert list(csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines()))[:3] == [
        ["\ufefffile", "rank", "points", "mistakes", "error", "won", "drawn", "lost"],
        ["'=1+1;'@x.py", "1", "2", "1869", "", "2", "0", "2"],
        ["Zoë M.py", "1", "2", "1869", "", "2", "0", "2"],
    ]


async def test_a_bot_that_exits_in_mid_tournament_changes_nobodys_points(run, write):
    for name, source in {"a": FIRST, "b": CAREFUL, "c": QUITS_LATE}.items():
        write(source, f"class/{name}.py")
    command = await run("rank", "class")
    assert "c.py works" in command.errors
    table, error = command.output.split("\n\n")
    assert [line.split() for line in table.split("\n")[1:]] == [
        ["1", "2", "2", "0", "0", "215", "b.py"],
        ["2", "0", "0", "0", "2", "1,869", "a.py"],
        [*"------", "c.py"],
    ]
    assert "ended with status 3" in error


async def test_bots_that_play_alike_score_alike_and_what_is_passed_over_is_named(run, write):
    chancy = "import random\n" + FIRST.replace(
        'board.index(".")', 'random.choice([i for i in range(9) if board[i] == "."])'
    )
    for name in ("a.py", "b.py", "c.py", "z.py", "amy.py.txt", "sam/bot.py"):
        write(FIRST, f"class/{name}")
    write(chancy, "class/m.py")
    command = await run("rank", "class", "--json", "--seed", "1")
    copies = [row for row in json.loads(command.output)["bots"] if row["file"] != "m.py"]
    assert len({(row["rank"], row["points"]) for row in copies}) == 1
    assert ": amy.py.txt, sam/bot.py\n" in command.errors


async def test_a_bot_that_is_slow_at_every_move_does_not_hold_up_the_class(write, monkeypatch):
    monkeypatch.setattr(rank, "CHECKING_FACTOR", 0.0001)
    file = write("import threading\ndef choose(board, mark):\n    threading.Event().wait()")
    error = f"{file}: Its check did not end in 0.1 s. If it only needs longer, raise --time-limit."
    assert await rank.rank([Path(file)], 1000, None, True, Meter(None)) == [Row("bot.py", None, 0, None, error)]


@pytest.mark.parametrize(
    ("importer", "name", "source", "is_helper"),
    [
        ("def f():\n    import os, tools as t", "tools", "", True),
        ("from tools import x\ndef choose(board, mark)", "tools", "", True),
        ("import importlib\nimportlib.import_module('my tools')", "my tools", "", True),
        ("import tools", "tools", "def choose(board, mark)", False),
        ("'''\nimport tools\n'''", "tools", "import tools", False),
        ("import random", "random", "", False),
    ],
)
def test_a_helper_is_imported_by_another_and_has_no_choose(write, importer, name, source, is_helper):
    files = [Path(write(importer)), Path(write(source, f"{name}.py"))]
    assert likely_helpers(files) == ({files[1]} if is_helper else set())


async def test_what_is_no_folder_of_bots_or_no_place_for_the_csv_is_refused_at_once(lab, write, tmp_path):
    write(FIRST)
    (tmp_path / "empty").mkdir()
    for args, words in [
        (["empty"], "no .py file in empty"),
        (["bot.py"], "is a file"),
        (["nope"], "No such file"),
        ([".", "--csv", "nope/out.csv"], "cannot be written"),
    ]:
        assert words in (await lab.failure("bot", "rank", *args))[1]
