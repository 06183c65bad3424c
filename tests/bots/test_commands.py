"""What all the `noughts bot` commands have in common, and their guide."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from tests.harness.processes import NOUGHTS, ROOT

PAGE = (ROOT / "docs/bots.md").read_text()


@pytest.mark.parametrize("args", [("check", "bot.py", "--json"), ("match", "easy", "bot.py", "--json")])
async def test_a_fault_ends_the_command_with_its_message_in_json_too(run, write, args):
    write("def choose(board, mark):\n    return 4")
    command = await run(*args, status=1)
    assert command.errors.startswith("bot.py, line 2: choose returned 4.")
    assert json.loads(command.output) == {"error": command.errors.rstrip("\n")}


@pytest.mark.parametrize("option", [("--games", "0"), ("--time-limit", "0"), ("--time-limit", "nan")])
async def test_a_senseless_option_is_refused(lab, option):
    assert (await lab.failure("bot", "match", "easy", "easy", *option))[0] == 2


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
