"""`noughts bot join` with a tournament's code."""

import asyncio
import os
import pty

import pytest

from tests.harness.processes import NOUGHTS, ROOT, clean_env
from tests.harness.tournaments import gather, points, sit


async def entered(lab, server, host, file):
    bot = await lab.command("bot", "join", file, f"{server.site}/t/{host.tournament['code']}")
    await bot.expect("You are in as")
    return bot


async def test_bots_play_every_round_as_programs_and_a_fault_costs_only_its_game(lab, server, write):
    host = await lab.peer(server, "create_tournament")
    good = await entered(lab, server, host, ROOT / "examples/unbeatable_bot.py")
    bad = await entered(lab, server, host, write("def choose(board, mark):\n    import os; os._exit(1)"))
    for number in (1, 2):
        await host.do("start_round", round=number)
        await host.until_tournament(round=number, status="between")
    await host.do("finish_tournament")
    assert (await good.finish(), await bad.finish()) == (0, 1)
    assert points(host.tournament) == {"unbeatable_bot": 4, "bot": 0}
    assert [each["program"] for each in host.tournament["players"]] == [True, True]
    assert good.output.count("bot (X, program) resigned") == 2
    assert "You finished 1st of 2, with 4 points." in good.output
    assert "failed in 4 of its games" in bad.errors


async def test_a_bot_that_is_stopped_leaves_and_one_that_is_removed_says_so(lab, server):
    host = await lab.peer(server, "create_tournament")
    stopped, removed = [await entered(lab, server, host, ROOT / "examples/first_bot.py") for _ in range(2)]
    stopped.process.terminate()
    await stopped.finish()
    assert (await host.do("remove_player", player=2))["tournament"]["players"] == []
    assert (await removed.finish(), "the host removed you" in removed.errors) == (1, True)


async def test_a_bot_whose_terminal_is_closed_leaves(lab, server):
    host = await lab.peer(server, "create_tournament")
    ours, theirs = pty.openpty()
    command = NOUGHTS, "bot", "join", ROOT / "examples/first_bot.py", f"{server.site}/t/{host.tournament['code']}"
    # Without nohup's setting, which a test run may have inherited.
    bot = await asyncio.create_subprocess_exec(
        *("env", "--default-signal=HUP", "setsid", "--ctty", *command),
        **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
        env=clean_env(),
    )
    os.close(theirs)
    await asyncio.to_thread(os.read, ours, 1)
    os.close(ours)
    assert await bot.wait() == 130
    assert (await host.do("finish_tournament"))["tournament"]["players"] == []


@pytest.mark.parametrize(("how", "fields"), [("end_round", {"round": 1}), ("remove_player", {"player": 1})])
async def test_each_game_gets_its_line_when_the_host_cuts_the_first_short(lab, server, how, fields):
    host, [idle] = await gather(lab, [server], ["Idle"])
    bot = await entered(lab, server, host, ROOT / "examples/first_bot.py")
    await host.do("start_round", round=1)
    await sit(idle, 1)
    await idle.until(lambda state: all(each["online"] for each in state["players"].values()))
    marks = "XO" if idle.mark == "X" else "OX"
    await host.do(how, **fields)
    name = "Idle" if how == "end_round" else "Player 1"
    for game, mark in enumerate(marks, 1):
        line = await bot.expect(f", game {game}, against {name} ({mark}): ")
        assert (
            "Draw: the host ended the round." if how == "end_round" else f"{name} ({mark}) was away for too long"
        ) in line
