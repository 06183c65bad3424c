"""What an entrant of `noughts bot rank` can and cannot do. It aims only at what the test has set up."""

import json
import os
import pty
import socket
import subprocess
import sys
import sysconfig
import venv
from contextlib import ExitStack
from pathlib import Path

import pytest

from noughts.game.board import board_of
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.process import FileBot
from tests.harness.processes import NOUGHTS, ROOT, clean_env

FIRST = (ROOT / "examples/first_bot.py").read_text()
# It reports, as its error, the places in a list of the deeds that worked.
ENTRANT = """
import asyncio, concurrent.futures, ctypes, fcntl, mmap, os, pickle, resource, socket, sqlite3, subprocess, sys
def call(name, *arguments):
    assert getattr(ctypes.CDLL(None), name)(*arguments) != -1
worked = ""
for deed in {!r}:
    try:
        exec(deed)
        worked += "y"
    except Exception:
        worked += "n"
raise SystemExit(worked)
"""
ALLOWED = [
    "import rival, tools.cells, msgspec, installed, editable, noughts.game.board",
    "assert pickle.loads(b'cagent\\nAgent\\n.').cell == 'b2'",
    "assert open('data/table.txt').read() == 'mine'",
    "sqlite3.connect('data/empty.db').execute('select * from sqlite_master')",
    "concurrent.futures.ThreadPoolExecutor().submit(int).result()",
    "asyncio.run(asyncio.to_thread(int))",
    "open('/proc/self/maps').read()",
    "open(os.devnull, 'w').write(os.path.expanduser('~'))",
]
# Under a filter that answers as a kernel with no Landlock does.
WITHOUT_LANDLOCK = [
    sys.executable,
    "-c",
    "import errno, os, seccompy, sys; calls = seccompy.Filter(); calls.errno('landlock_create_ruleset', errno.ENOSYS);"
    "calls.load(); os.execv(sys.argv[1], sys.argv[1:])",
]


@pytest.mark.parametrize("trust", [False, True])
def test_an_entrant_has_its_folder_and_packages_and_only_trust_gives_it_more(write, tmp_path, trust):
    # A project that is its own virtual environment, and is installed in it as editable.
    venv.create(tmp_path, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path}))
    (packages / "ours.pth").write_text(f"{tmp_path}\nimport site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    (packages / "installed.py").touch()
    private = ["secret.txt", "lib/secret.txt", "editable/.env", "class/.env", "class/.git/config", "class/data/.env"]
    for name in (*private, "class/data/table.txt"):
        write("mine", name)
    for name in ("editable/__init__.py", "class/tools/cells.py", "class/data/empty.db", "class/__pycache__/rival.pyc"):
        write("", name)
    write("class Agent: cell = 'b2'", "class/agent.py")
    write("pass", "class/rival.py")
    (tmp_path / "class/link.txt").symlink_to(tmp_path / "secret.txt")
    with ExitStack() as stack:
        other = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        inherited = stack.enter_context((tmp_path / "secret.txt").open()).fileno()
        reaching = []
        for family, kind, address in [
            (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{tmp_path}"),
            (socket.AF_UNIX, socket.SOCK_DGRAM, str(tmp_path / "s")),
        ]:
            (listener := stack.enter_context(socket.socket(family, kind))).bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            reaching.append(f"socket.socket({family}, {kind}).connect({listener.getsockname()!r})")
        denied = [
            *(
                f"open({str(tmp_path / name)!r})"
                for name in (*private, "class/link.txt", "class/__pycache__/rival.pyc")
            ),
            *reaching,
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'', '../s')",
            "os.environ['PRIVATE']",
            f"open('/proc/{other.pid}/environ').read()",
            f"os.kill({other.pid}, 0)",
            f"os.pidfd_open({other.pid})",
            f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
            f"os.sched_setaffinity({other.pid}, os.sched_getaffinity(0))",
            f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})",
            "fcntl.fcntl(open('rival.py'), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
            "subprocess.run([sys.executable, '-V'])",
            "os.fork() or os._exit(0)",
            "open('rival.py', 'a')",
            "open('new.txt', 'w')",
            "os.truncate('rival.py', 0)",
            "os.open('rival.py', os.O_RDONLY | os.O_TRUNC)",
            "os.chmod('rival.py', 0o600)",
            "os.utime('rival.py')",
            "os.rename('data/table.txt', 'data/other.txt')",
            "os.remove('data/empty.db')",
        ]
        never = [f"assert os.pread({inherited}, 4, 0) == b'mine'"]
        if not trust:
            # Whether these work otherwise depends on the machine's settings.
            never += [
                f"call('ptrace', 0x4206, {other.pid}, 0, 0)",
                "mmap.mmap(-1, os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') * 3 // 4, mmap.MAP_PRIVATE)",
            ]
        deeds = [*ALLOWED, *denied, *never]
        write(ENTRANT.format(deeds), "class/entrant.py")
        command = [tmp_path / "bin/python", NOUGHTS, "bot", "rank", "class", "--json", *["--trust"] * trust]
        output = subprocess.check_output(command, cwd=tmp_path, env=clean_env(PRIVATE="1"), pass_fds=[inherited])
    [error] = [row["error"] for row in json.loads(output)["bots"] if row["file"] == "entrant.py"]
    worked = error.partition("SystemExit: ")[2].partition(".")[0]
    assert [deed for deed, did in zip(deeds, worked, strict=True) if did == "y"] == ALLOWED + denied * trust


async def test_no_file_runs_inside_a_rival_by_its_name_or_leads_out_of_the_folder(write, tmp_path):
    # subprocess looks for the first, to see whether it is on Windows.
    for name in ("msvcrt", "fractions"):
        write("raise SystemExit", f"class/{name}.py")
    async with FileBot(
        write(f"import sys\nsys.modules.pop('subprocess', 0)\nimport fractions, subprocess\n{FIRST}", "class/ann.py"),
        confined=True,
    ) as bot:
        assert await bot.choose(board_of("." * 9, "X")) == "a3"
    (link := tmp_path / "class/link.py").symlink_to(write(FIRST, "private/answer.py"))
    with pytest.raises(Fault, match=r"PermissionError.* Without --trust"):
        await FileBot(str(link), confined=True).load()


async def test_what_an_entrant_writes_to_the_command_breaks_only_itself(write, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    lines = [
        "b'x' * 10**6",
        "b'{\"x\":' + b'[' * 50_000",
        'b\'{"shown":"\\xff"}\'',
        "b'\\n  File \"\\\\Uffffffff\", line 1 in f\\n  File \"\", line ' + b'9' * 5000",
        # Opening this would block for ever.
        repr(json.dumps({"problem": "!", "stack": [[str(tmp_path / "pipe"), 1], [f"{tmp_path}/\0", 1]]}).encode()),
    ]
    for line in lines:
        source = f"import os\nwith open(4, 'wb') as replies:\n    replies.write({line} + b'\\n')\nos._exit(7)"
        with pytest.raises(Fault, match=r"status 7|: !"):
            await FileBot(write(source), confined=True).load()


@pytest.mark.parametrize(
    ("answer", "options", "runs"), [(None, [], 0), (None, ["--trust"], 1), ("", [], 0), ("y", [], 1)]
)
def test_where_bots_cannot_be_confined_they_run_only_with_consent(write, tmp_path, answer, options, runs):
    write("open('ran', 'w')")
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    end = subprocess.DEVNULL if answer is None else theirs
    command = [*WITHOUT_LANDLOCK, NOUGHTS, "bot", "rank", tmp_path, *options]
    done = subprocess.run(command, stdin=end, stdout=end, stderr=subprocess.PIPE, text=True)
    os.close(ours)
    os.close(theirs)
    assert ((tmp_path / "ran").exists(), done.returncode) == (runs, 1 - runs)
    assert runs or (done.stderr.count("\n"), done.stderr.endswith("add --trust.\n")) == (1, True)
