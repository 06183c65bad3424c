"""An author's file as a bot. It runs in a process of its own, so nothing that it does can hold up this one.

Whatever goes wrong is raised as a `Fault`. A process that has died or hung is replaced at the next move.
"""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from noughts.game.board import Board, Cell
from noughts_cli.bots.answers import NotAMove, read_move
from noughts_cli.bots.faults import Fault, Stack, read_dump, source_line
from noughts_cli.bots.limits import LOADING_FACTOR, TIME_LIMIT

_CHILD = Path(__file__).with_name("child.py")
# For Python itself to start, and for a process that is ending to do so. Neither is the author's time.
_START_WITHIN, _END_WITHIN = 60.0, 2.0


class _Reply(msgspec.Struct):
    problem: str | None = None
    text: str | None = None
    """What `choose` returned, if that was a string."""
    shown: str = ""
    stack: Stack = ()
    used_random: bool = False
    is_mid_line: bool | None = None


class FileBot:
    """`async with` loads the file at once. Otherwise the first move does."""

    def __init__(self, file: str, time_limit: float = TIME_LIMIT, seed: int | None = None) -> None:
        self._file, self._time_limit, self._seed = file, time_limit, seed
        self._process: Process | None = None
        self._definition: Stack = ()
        self._is_mid_line = False

    async def __aenter__(self) -> Self:
        await self._load()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def choose(self, board: Board) -> Cell:
        reply = await self._ask(f"{board.text} {board.turn}", board)
        try:
            return read_move(reply.text, reply.shown, board)
        except NotAMove as error:
            # A function that runs off its end has no line to blame.
            ran_off = reply.shown == "None" and not any("return" in source_line(*each) for each in reply.stack)
            raise self._fault(str(error), () if ran_off else reply.stack, board) from None

    async def has_used_random(self) -> bool:
        """Whether `choose` has drawn on the `random` module."""
        return (await self._ask("")).used_random

    async def aclose(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        await _last_words(process)
        self._end_the_line()

    async def _load(self) -> None:
        path = Path(self._file)
        if absence := why_missing(self._file):
            raise Fault(absence)
        seed = "" if self._seed is None else str(self._seed)
        self._definition = ()
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", _CHILD, path.resolve(), seed),
            stdin=PIPE,
            stdout=PIPE,
            # The order of a set of cells is chance too.
            env={**os.environ, "PYTHONHASHSEED": seed} if seed else None,
            # Ctrl+C is for the command. This also lets `aclose` end whatever the bot has started.
            start_new_session=True,
        )
        try:
            await self._reply(_START_WITHIN, "Python did not start")
            self._definition = (await self._reply(LOADING_FACTOR * self._time_limit, "The file did not load")).stack
        except Fault:
            await self.aclose()
            raise

    async def _ask(self, line: str, board: Board | None = None) -> _Reply:
        if self._process is None:
            await self._load()
        assert self._process
        assert self._process.stdin
        # A process that has died since its last move is reported by `_reply`.
        if not self._process.stdin.is_closing():
            self._process.stdin.write(f"{line}\n".encode())
        return await self._reply(self._time_limit, "choose gave no answer", board)

    async def _reply(self, within: float, if_late: str, board: Board | None = None) -> _Reply:
        process = self._process
        assert process
        assert process.stdout
        try:
            async with asyncio.timeout(within):
                line = await process.stdout.readline()
        except TimeoutError:
            with suppress(ProcessLookupError):
                process.terminate()
            problem = f"{if_late} in {within:g} s. If it only needs longer, raise --time-limit."
            raise self._fault(problem, await self._post_mortem(process), board) from None
        except asyncio.CancelledError:
            # Its answer would be taken for the next position's.
            await self.aclose()
            raise
        try:
            reply = msgspec.json.decode(line, type=_Reply)
        except msgspec.DecodeError:
            stack = await self._post_mortem(process)
            raise self._fault(f"The bot's process {_ending(process)}.", stack, board) from None
        if reply.is_mid_line is not None:
            self._is_mid_line = reply.is_mid_line
        if reply.problem:
            raise self._fault(reply.problem, reply.stack, board)
        return reply

    async def _post_mortem(self, process: Process) -> Stack:
        # It can no longer say where its printing stopped.
        self._is_mid_line = True
        try:
            return read_dump(await _last_words(process))
        finally:
            await self.aclose()

    def _fault(self, problem: str, stack: Stack, board: Board | None) -> Fault:
        self._end_the_line()
        return Fault.at(self._file, (*stack, *self._definition), problem, board)

    def _end_the_line(self) -> None:
        if self._is_mid_line:
            self._is_mid_line = False
            print(file=sys.stderr, flush=True)


def why_missing(file: str) -> str | None:
    # Path.is_file raises for a name that is too long.
    exists = os.path.isfile
    if exists(file):
        return None
    if exists(f"{file}.py"):
        return f"There is no file {file}. Did you mean {file}.py?"
    return f"There is no file {file}. A bot is a Python file that defines choose(board, mark)."


async def _last_words(process: Process) -> bytes:
    with suppress(TimeoutError):
        async with asyncio.timeout(_END_WITHIN):
            return (await process.communicate())[0]
    return b""


def _ending(process: Process) -> str:
    status = process.returncode or 0
    return f"crashed ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"
