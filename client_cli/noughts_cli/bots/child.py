"""The program in which an author's file runs. It imports little, and `process` is its other end.

It writes a line of JSON when it has started, one when the file has loaded, and one for each line that it reads. That
holds a board and a mark, or a new seed, or is blank to ask whether `random` has been used. If it is terminated or
crashes, its last lines are a stack dump.
"""

import faulthandler
import inspect
import json
import os
import random
import reprlib
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any, TextIO

from noughts_cli.bots import lifetime

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Reply = dict[str, object]

_LONGEST_TEXT = 300
_DEEPEST_STACK = 50
_NO_CHOOSE = (
    'There is no function named choose. Add "def choose(board, mark):", not indented, and have it call your code and '
    'return a cell, such as "b2". board is nine of X, O and . with the top row first, and mark is "X" or "O".'
)
MAIN_GUARD = 'If the file plays a game or trains when it is run, put that part under: if __name__ == "__main__":'


class BotFile:
    def __init__(self) -> None:
        self._frame: FrameType | None = None
        self._loop: AbstractEventLoop | None = None

    def load(self, path: Path) -> Reply:
        # Never named __main__, and never the name of a module that the file might import.
        is_taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
        module = ModuleType("noughts_bot" if is_taken else path.stem)
        module.__file__, sys.modules[module.__name__] = str(path), module
        # A pickle that the file wrote under `python` looks for its classes there.
        sys.modules["__main__"] = module
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        choose = vars(module).get("choose")
        if not callable(choose):
            return {"problem": _no_choose(vars(module))}
        self._choose: Callable[[str, str], object] = choose
        self._code = getattr(inspect.unwrap(choose), "__code__", None)
        self._dice = random.getstate()
        stack = [(self._code.co_filename, self._code.co_firstlineno)] if self._code else []
        return {"problem": _fault_in_signature(choose), "stack": stack}

    def answer(self, board: str, mark: str) -> Reply:
        self._frame = None
        sys.setprofile(self._keep_frame)
        try:
            value = self._choose(board, mark)
            if inspect.isawaitable(value):
                self._loop = self._loop or _event_loop()
                value = self._loop.run_until_complete(value)
        finally:
            sys.setprofile(None)
        return {
            "text": value[:_LONGEST_TEXT] if isinstance(value, str) else None,
            "shown": reprlib.repr(value),
            "stack": [(self._frame.f_code.co_filename, self._frame.f_lineno or 0)] if self._frame else [],
        }

    def next_request(self, requests: TextIO) -> str:
        """The next line. The bot's own tasks run meanwhile, such as one that keeps a connection alive."""
        if self._loop is None:
            return requests.readline()
        return self._loop.run_until_complete(self._loop.run_in_executor(None, requests.readline))

    def use_of_random(self) -> Reply:
        """Whether `choose` has drawn on `random`, which is too slow to ask at every move."""
        return {"used_random": random.getstate() != self._dice}

    def _keep_frame(self, frame: FrameType, event: str, argument: object) -> None:
        """Keeps the frame of `choose`, which knows the line at which it returned. Profiling then stops, being slow."""
        if event == "call" and self._code in (None, frame.f_code):
            self._frame = frame
            sys.setprofile(None)


def _event_loop() -> "AbstractEventLoop":
    """The loop that the file set up as it loaded, or else a new one."""
    import asyncio

    with suppress(RuntimeError), warnings.catch_warnings(action="ignore"):
        if not (loop := asyncio.get_event_loop()).is_closed():
            return loop
    return asyncio.new_event_loop()


def _fault_in_signature(choose: Callable[..., object]) -> str | None:
    try:
        inspect.signature(choose).bind("board", "mark")
    except TypeError:
        return "choose must take two arguments: def choose(board, mark):"
    except ValueError:
        pass  # Some compiled functions do not say what they take.
    return None


def _in_either_folder(commands_folder: Path, action: Callable[..., Reply], *arguments: Any) -> Reply:
    """Runs an action in the bot's folder, or in the command's if the bot turns out to name its files from there."""
    try:
        return action(*arguments)
    except FileNotFoundError as error:
        if not isinstance(error.filename, str) or not (commands_folder / error.filename).exists():
            raise
    os.chdir(commands_folder)
    return action(*arguments)


def _guarded(commands_folder: Path, action: Callable[..., Reply], *arguments: Any) -> Reply:
    try:
        return _in_either_folder(commands_folder, action, *arguments)
    except BaseException as error:
        stack = [(frame.f_code.co_filename, line or 0) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            stack.append((error.filename, error.lineno))
        said = next(line for line in traceback.format_exception_only(error) if not line.startswith(" ")).strip()
        problem = f"{said[:_LONGEST_TEXT].rstrip('.')}. {_hint_for(error, is_loading=action.__name__ == 'load')}"
        return {"problem": problem, "stack": list(dict.fromkeys(reversed(stack)))[:_DEEPEST_STACK]}


def _no_choose(defined: Mapping[str, object]) -> str:
    for name, value in defined.items():
        if name.lower() == "choose" and callable(value):
            return f"There is no function named choose, but there is {name}. Write it with no capital letter."
    return _NO_CHOOSE


def _hint_for(error: BaseException, is_loading: bool) -> str:
    match error:
        case SystemExit() | EOFError():
            rule = "A bot must not exit." if isinstance(error, SystemExit) else "A bot has no keyboard to read."
            return f"{rule} {MAIN_GUARD}" if is_loading else rule
        case ModuleNotFoundError(name=str(name)) if "." not in name:
            python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
            return (
                f"If {name}.py is yours, put it beside the bot. If it is a library, install it in the Python that "
                f"runs noughts: {python} -m pip install {name}"
            )
        case PermissionError() if "noughts_cli.bots.sandbox" in sys.modules:
            return "Without --trust, a ranked bot may only read its folder: no writing, network or other programs."
        case AttributeError() if "Can't get attribute" in str(error):
            return "A pickle needs its class: define or import it in this file, above any __main__ block."
    return ""


def _take_the_pipes() -> tuple[TextIO, TextIO]:
    """The pipes to and from the command. The bot is left an empty stdin, and a stdout that leads to stderr."""
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _hides_a_library(folder: Path) -> bool:
    """Whether a bot in the folder has a standard module's name: copy.py is not what `import copy` means."""
    with suppress(OSError):
        namesakes = (each for each in folder.glob("*.py") if each.stem in sys.stdlib_module_names)
        return any(b"def choose" in each.read_bytes() for each in namesakes)
    return False


def _seed(seed: int) -> Reply:
    import secrets

    random.seed(seed)
    # numpy seeds all its generators from this, so it need not be imported here, or even installed.
    vars(secrets)["randbits"] = random.Random(f"numpy {seed}").getrandbits
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)
    return {}


def main(file: str, seed: str, lifeline: str, sandbox: str) -> None:
    lifetime.hold_on(int(lifeline))
    requests, replies = _take_the_pipes()
    # Unlike a handler in Python, these also work while the bot is stuck in compiled code.
    faulthandler.enable(replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, replies, all_threads=False, chain=True)
    if seed:
        _seed(int(seed))
    streams: list[Any] = [sys.stdout, sys.stderr]
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    path, commands_folder = Path(file), Path.cwd()
    sys.argv = [file]
    os.chdir(path.parent)
    if sandbox:
        from noughts_cli.bots.sandbox import confine

        confine(Path(sandbox))
    else:
        sys.path.insert(len(sys.path) if _hides_a_library(path.parent) else 0, str(path.parent))

    def send(reply: Reply) -> None:
        replies.write(json.dumps(reply, ensure_ascii=False) + "\n")
        replies.flush()

    bot = BotFile()
    send({})
    send(_guarded(commands_folder, bot.load, path))
    while request := bot.next_request(requests):
        match request.split():
            case [board, mark]:
                send(_guarded(commands_folder, bot.answer, board, mark))
            case [new_seed]:
                send(_guarded(commands_folder, _seed, int(new_seed)))
            case _:
                send(bot.use_of_random())


if __name__ == "__main__":
    main(*sys.argv[1:])
