"""Whatever an author's file does, they get a move or a message with their own line."""

import asyncio
import fcntl
import os
import subprocess
import sys

import pytest

from noughts.game.board import CELLS, board_of
from noughts.game.notation import Unreadable
from noughts_cli.bots.faults import Fault, read_move
from noughts_cli.bots.process import FileBot

BOARD = board_of("X........", "X")
DEF = "def choose(board, mark):\n"
GUARD = 'if __name__ == "__main__":'


async def fault_of(file, **options):
    with pytest.raises(Fault) as fault:
        async with FileBot(file, **options) as bot:
            await bot.choose(BOARD)
    assert "child.py" not in str(fault.value)
    return str(fault.value)


@pytest.mark.parametrize(
    ("source", "start", "advice"),
    [
        ("x = 1\ndef choose(board, mark)\n", ", line 2: SyntaxError: expected ':'", ""),
        ("x = 1\nimport nothing_of_the_kind\n", ", line 2: ModuleNotFoundError", f"{sys.executable} -m pip install"),
        ("import sys\nsys.exit()\n", ", line 2: SystemExit", GUARD),
        ("while True:\n    input()\n", ", line 2: EOFError", GUARD),
        ("def chose(board, mark): ...\n", ": There is no function named choose", 'return a cell, such as "b2"'),
        ("x = 1\ndef choose(board): ...\n", ", line 2: choose must take two arguments", ""),
        ("async def choose(board): ...\n", ", line 1: choose must take two arguments", ""),
    ],
)
async def test_a_file_that_cannot_be_loaded(write, source, start, advice):
    fault = await fault_of(file := write(source))
    assert (fault.startswith(file + start), advice in fault) == (True, True), fault


async def test_a_file_that_is_not_there(tmp_path):
    for file in (tmp_path / "nope.py", "x" * 999):
        assert (await fault_of(str(file))).startswith("There is no file")
    assert (await fault_of(str(tmp_path))).startswith(f"{tmp_path} is a folder.")


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("x = 1\nreturn 1 / 0", 3, "ZeroDivisionError"),
        ("import random\nreturn random.choice([])", 3, "IndexError"),
        ("return choose(board, mark)", 2, "RecursionError"),
        ("raise ValueError('\\ud800' * 99999)", 2, "ValueError"),
        ("import sys\nsys.exit(0)", 3, "must not exit"),
        ("return input()", 2, "no keyboard"),
        ("import os\nos._exit(3)", 1, "ended with status 3"),
        (
            "import ctypes, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nctypes.string_at(0)",
            4,
            "crashed",
        ),
        ("if mark == 'O':\n    return 4\nreturn 'b2'", 3, 'board[i] is the cell "a3 b3'),
        ("return '4'", 2, "names, not numbers"),
        ("return (8, 1)", 2, "returned (8, 1). It must always return the name of a cell"),
        ("return '2b'", 2, "the letter comes first"),
        ("x = 1\nreturn 'a3'", 3, "taken by X"),
        ("x = 1\nreturn None", 3, "returned None"),
        ("x = 1\ny = 2", 1, "Did it print its move"),
    ],
)
async def test_a_fault_names_the_line_and_the_position(write, body, line, words):
    source = DEF + "".join(f"    {each}\n" for each in body.split("\n"))
    heading, quoted, call, *picture = (await fault_of(file := write(source))).split("\n")
    assert heading.startswith(f"{file}, line {line}: ")
    assert words in heading
    assert quoted.strip() == source.split("\n")[line - 1].strip()
    assert (call, picture[0]) == ('The call was choose("X........", "O"):', "3  X . .")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (DEF + "    x = 1\n    while True: pass", "line 3: choose gave no answer in 0.5 s"),
        (DEF + "    x = 1\n    sum(range(10**15))", "line 3: choose gave no answer"),
        (
            DEF + "    import signal\n    signal.signal(15, signal.SIG_IGN)\n    while True: pass",
            "line 1: choose gave no",
        ),
        (
            "x = 1\nwhile True: pass",
            "line 2: The file did not load in 1.5 s. If it only needs longer, raise --time-limit. If the file plays",
        ),
    ],
)
async def test_a_bot_that_never_returns_is_told_where_it_was(write, source, words):
    assert words in await fault_of(write(source, "Zoë/bot.py"), time_limit=0.5)


@pytest.mark.parametrize("confined", [False, True])
@pytest.mark.parametrize("setup", ["loop = asyncio.get_event_loop()", "asyncio.run(asyncio.sleep(0))"])
async def test_an_async_bot_has_one_event_loop_and_is_told_its_line(write, setup, confined):
    source = f"""
        import asyncio
        {setup}
        async def choose(board, mark):
            assert globals().setdefault("loop", asyncio.get_running_loop()) is asyncio.get_running_loop()
            await asyncio.to_thread(int)
            return {{"X........": "b2", ".X.......": 4}}[board]
    """
    async with FileBot(write(source), confined=confined) as bot:
        for board, words in ((".X.......", "line 6: choose returned 4"), ("..X......", "line 6: KeyError")):
            with pytest.raises(Fault, match=words):
                await bot.choose(board_of(board, "X"))
            assert await bot.choose(BOARD) == "b2"


async def test_an_async_bots_tasks_run_between_its_moves(write, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    source = """
        import asyncio
        async def choose(board, mark):
            asyncio.get_running_loop().call_later(0.01, lambda: open("pipe", "w").write("alive"))
            return "b2"
    """
    async with FileBot(write(source)) as bot:
        await bot.choose(BOARD)
        assert await asyncio.to_thread((tmp_path / "pipe").read_text) == "alive"


async def test_a_bot_that_hung_plays_again(write):
    async with FileBot(write(DEF + "    while mark == 'O': pass\n    return 'b2'"), time_limit=0.5) as bot:
        with pytest.raises(Fault):
            await bot.choose(BOARD)
        assert await bot.choose(board_of("." * 9, "X")) == "b2"


async def test_the_answer_to_a_cancelled_call_is_not_taken_for_the_next(write):
    async with FileBot(write(DEF + "    return {'O': 'c1', 'X': 'b2'}[mark]")) as bot:
        asking = asyncio.create_task(bot.choose(BOARD))
        asyncio.get_running_loop().call_soon(asking.cancel)
        await asyncio.wait([asking])
        assert await bot.choose(board_of("." * 9, "X")) == "b2"


async def test_the_bots_folder_is_importable_and_its_lines_are_the_authors(write):
    helper = write("def pick():\n    return {}['b2']", "mine/helper.py")
    fault = await fault_of(write("import helper\n" + DEF + "    return helper.pick()", "mine/bot.py"))
    assert fault.startswith(f"{helper}, line 2: KeyError")


@pytest.mark.parametrize("name", ["bot.py", "random.py", "__main__.py", "my bot.txt"])
async def test_an_ordinary_script_is_a_bot_whatever_its_name(write, name):
    source = """
        from __future__ import annotations
        import dataclasses, functools, random

        @dataclasses.dataclass
        class Plan:
            cell: str

        @functools.cache
        def choose(board, mark, depth=3):
            return Plan(random.choice([" B2\\n"])).cell

        if __name__ == "__main__":
            raise SystemExit
    """
    async with FileBot(write(source, name)) as bot:
        assert [await bot.choose(BOARD) for _ in range(2)] == ["b2", "b2"]


@pytest.mark.parametrize("shown", ["(0, 2)", "[0, 2]", "'0,2'", "(np.int64(0), np.int64(2))", "Move(row=0, col=2)"])
def test_a_row_and_a_column_get_a_conversion_that_is_right(shown):
    with pytest.raises(Unreadable, match="a row and a column") as error:
        read_move(None, shown, BOARD)
    code = str(error.value).partition(" return ")[2].partition(". ")[0]
    assert [eval(code, {"row": row, "col": col}) for row in range(3) for col in range(3)] == list(CELLS)


@pytest.mark.parametrize("path", ["agent.pickle", "mine/agent.pickle"])
async def test_a_bot_loads_the_pickle_that_it_wrote_under_python(write, tmp_path, monkeypatch, path):
    source = f"""
        import pickle
        class Agent:
            cell = "b2"
        if __name__ == "__main__":
            with open("agent.pickle", "wb") as file:
                pickle.dump(Agent(), file)
        else:
            agent = pickle.load(open("{path}", "rb"))
        def choose(board, mark):
            return agent.cell
    """
    subprocess.run([sys.executable, write(source, "mine/bot.py")], cwd=tmp_path / "mine", check=True)
    monkeypatch.chdir(tmp_path)
    async with FileBot("mine/bot.py") as bot:
        assert await bot.choose(BOARD) == "b2"


async def test_only_the_start_of_what_a_bot_prints_is_shown_and_as_text(write, capsys):
    thinking = r"print('\x1b[31mX  é\x1b[0m\x07\r\n' * 15_000, end='')"
    async with FileBot(file := write(f"{DEF}    {thinking}\n    return 'b2'")) as bot:
        assert [await bot.choose(BOARD) for _ in range(2)] == ["b2", "b2"]
    assert capsys.readouterr().err == "X  é\n" * 10 + f"{file} printed 29,990 more lines, which are left out.\n"


async def test_a_bot_that_plays_people_may_print_again_at_each_move(write, capsys):
    async with FileBot(write(DEF + "    print('hm', end='')\n    return 'b2'"), shows="each move") as bot:
        for _ in range(12):
            await bot.choose(BOARD)
    assert capsys.readouterr().err == "hm\n" * 12


@pytest.mark.parametrize("how", ["terminate", "kill"])
async def test_neither_a_stuck_bot_nor_what_it_started_outlives_its_command(lab, write, how):
    source = """
        import fcntl, subprocess
        fcntl.flock(held := open("lock", "w"), fcntl.LOCK_EX)
        subprocess.Popen(["sleep", "200"], pass_fds=[held.fileno()])
        def choose(board, mark):
            print("thinking")
            sum(range(10**11))
    """
    command = await lab.command("bot", "check", write(source), "--time-limit", 999)
    assert await command.process.stderr.readline() == b"thinking\n"
    getattr(command.process, how)()
    await command.finish()
    with (lab.folder / "lock").open() as lock:
        await asyncio.to_thread(fcntl.flock, lock, fcntl.LOCK_EX)


@pytest.mark.parametrize("fault", ["return 4", "1 / 0", "import os; os._exit(1)"])
async def test_a_message_starts_on_a_line_of_its_own_and_comes_at_once(write, run, fault):
    write(DEF + f"    print('thinking', end='')\n    {fault}")
    assert (await run("check", "bot.py", "--time-limit", 999, status=1)).errors.startswith("thinking\nbot.py, line ")


async def test_a_name_that_is_no_file_gets_the_likely_ones(write, run):
    write(DEF + "    return 'b2'", "taken.py")
    assert "Did you mean taken.py?" in (await run("check", "taken", status=1)).errors
    assert "perfect, easy and random" in (await run("match", "taken.py", "hard", status=1)).errors


async def test_a_capital_and_a_folder_are_each_named(write, tmp_path):
    assert "there is Choose. Write it with no capital" in await fault_of(write("def Choose(board, mark): pass"))
    assert "noughts bot rank" in await fault_of(str(tmp_path))
