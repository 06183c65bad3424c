"""An author's file as a bot. It runs in a process of its own, so nothing that it does can hold up this one.

Whatever goes wrong is raised as a `Fault`. A process that has died or hung is replaced at the next move.
"""

import asyncio
import os
import re
import signal
import subprocess
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from random import Random
from time import monotonic
from typing import Literal, Protocol, Self

import msgspec

from noughts.game.board import Board, Cell
from noughts.game.notation import Unreadable
from noughts.protocol.names import printable
from noughts_cli.bots import LOADING_FACTOR, TIME_LIMIT, lifetime
from noughts_cli.bots.child import MAIN_GUARD
from noughts_cli.bots.faults import Fault, Stack, read_dump, read_move, source_line
from noughts_cli.bots.progress import note
from noughts_cli.errors import Problem

_CHILD = Path(__file__).with_name("child.py")
# For Python itself to start, and for a process that is ending to do so. Neither is the author's time.
_START_WITHIN, _END_WITHIN = 60.0, 2.0
_ANSWERS_KEPT, _LONGEST_DUMP = 1000, 2**14
_LATE_TO_ANSWER = "choose gave no answer in {:g} s. If it only needs longer, raise --time-limit."
_LATE_TO_LOAD = "The file did not load in {:g} s. If it only needs longer, raise --time-limit. " + MAIN_GUARD

# How much of a bot's printing is shown: the first lines of all, the first of each move, or none.
Shows = Literal["start", "each move", "nothing"]
_MOST_LINES = 10
_LONGEST_LINE = 1000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SECONDS_OF_REPLAY = 2.0
_WHY_NOT = (
    "--seed reaches the functions of random and numpy.random, but not the time, SystemRandom, "
    "a seed() or a Random() of the bot's own, or another library's chance."
)


class _Reply(msgspec.Struct):
    problem: str | None = None
    text: str | None = None
    """What `choose` returned, if that was a string."""
    shown: str = ""
    stack: Stack = ()
    used_random: bool = False


class Bot(Protocol):
    async def choose(self, board: Board) -> Cell:
        """A legal move, or else it raises Fault. One call at a time."""


@dataclass
class FileBot:
    """A bot in a file. `async with` loads the file at once, and otherwise the first move does."""

    file: str
    time_limit: float = TIME_LIMIT
    seed: int | None = None
    shows: Shows = "start"
    confined: bool = False

    def __post_init__(self) -> None:
        self._first_answers: list[tuple[Board, Cell]] = []
        self._printing = _Printing(self.file)
        self._process: Process | None = None
        self._following: asyncio.Task[None] | None = None
        self._definition: Stack = ()
        self._starts = count()

    async def __aenter__(self) -> Self:
        await self.load()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def choose(self, board: Board) -> Cell:
        try:
            await self._send(_call(board))
            return await self._move(board)
        finally:
            if self.shows == "each move":
                # What it printed came before its answer, but by another pipe.
                await asyncio.sleep(0)
                self._printing.sum_up()

    async def choose_each(self, boards: Sequence[Board], on_answer: Callable[[Board], None]) -> list[Cell]:
        """A move for each board, all asked at once: on a busy machine, waking a process takes longer than a move."""
        await self._send("".join(map(_call, boards)))
        cells = []
        try:
            for board in boards:
                cells.append(await self._move(board))
                on_answer(board)
        except Fault:
            # Its other answers would be taken for later positions'.
            await self.aclose()
            raise
        return cells

    async def _move(self, board: Board) -> Cell:
        reply = await self._reply(self.time_limit, _LATE_TO_ANSWER, board)
        try:
            cell = read_move(reply.text, reply.shown, board)
        except Unreadable as error:
            # A function that runs off its end has no line to blame.
            has_returned = any("return" in source_line(self.file, *each) for each in reply.stack)
            raise self._fault(str(error), reply.stack if has_returned or reply.shown != "None" else (), board) from None
        if self.seed is not None and len(self._first_answers) < _ANSWERS_KEPT:
            self._first_answers.append((board, cell))
        return cell

    async def has_used_random(self) -> bool:
        """Whether `choose` has drawn on the `random` module."""
        await self._send("\n")
        return (await self._reply(self.time_limit, _LATE_TO_ANSWER)).used_random

    async def reseed(self, seed: int) -> None:
        await self._send(f"{seed}\n")
        await self._reply(self.time_limit, _LATE_TO_ANSWER)

    async def warn_unless_it_repeats(self) -> None:
        """Replays the first calls in a second process with the same seed, as chance has too many sources to list."""
        if not self._first_answers:
            return
        # The run itself went well, and its result stands.
        with suppress(Fault):
            async with replace(self, shows="nothing") as twin:
                until = monotonic() + _SECONDS_OF_REPLAY
                for board, cell in self._first_answers:
                    if await twin.choose(board) != cell:
                        note(f"{self.file} does not repeat. {_WHY_NOT}")
                        return
                    if monotonic() > until:
                        return

    async def aclose(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        lifetime.end(process)
        await _remaining_output(process)
        if self._following:
            with suppress(TimeoutError):
                async with asyncio.timeout(_END_WITHIN):
                    await self._following
        self._printing.sum_up()

    async def load(self) -> None:
        path = Path(self.file)
        if absence := why_missing(self.file):
            raise Fault(absence)
        # With the same dice, a process that replaces a crashed one would crash in the same way.
        seed = "" if self.seed is None else str((self.seed + next(self._starts)) % 2**32)
        # The file's folder, and not that of a file to which it links.
        sandbox, environment = (path.parent.resolve(), {}) if self.confined else ("", dict(os.environ))
        self._definition = ()
        lifeline, options = lifetime.prepare()
        try:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-u", _CHILD, path.resolve(), seed, str(lifeline), sandbox),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL if self.shows == "nothing" else PIPE,
                # The order of a set of cells is chance too.
                env={**environment, "PYTHONHASHSEED": seed} if seed else environment,
                **options,
            )
        except OSError as error:
            raise Problem(f"This machine could not start a process for {self.file}: {error.strerror}.") from None
        if self._process.stderr:
            self._following = asyncio.create_task(self._printing.follow(self._process.stderr))
        try:
            await self._reply(_START_WITHIN, "Python did not start in {:g} s.")
            self._definition = (await self._reply(LOADING_FACTOR * self.time_limit, _LATE_TO_LOAD)).stack
        except Fault:
            await self.aclose()
            raise

    async def _send(self, lines: str) -> None:
        if self._process is None:
            await self.load()
        assert self._process
        assert self._process.stdin
        # A process that has died since its last move is reported by `_reply`.
        if not self._process.stdin.is_closing():
            self._process.stdin.write(lines.encode())

    async def _reply(self, within: float, if_late: str, board: Board | None = None) -> _Reply:
        process = self._process
        assert process
        assert process.stdout
        try:
            async with asyncio.timeout(within):
                reply = msgspec.json.decode(await process.stdout.readline(), type=_Reply)
        except TimeoutError:
            with suppress(ProcessLookupError):
                process.terminate()
            raise self._fault(if_late.format(within), await self._post_mortem(process), board) from None
        except asyncio.CancelledError:
            # Its answer would be taken for the next position's.
            await self.aclose()
            raise
        except (ValueError, RecursionError):
            stack = await self._post_mortem(process)
            status = process.returncode or 0
            ending = f"crashed ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"
            raise self._fault(f"The bot's process {ending}.", stack, board) from None
        if reply.problem:
            raise self._fault(reply.problem, reply.stack, board)
        return reply

    async def _post_mortem(self, process: Process) -> Stack:
        try:
            return read_dump(await _remaining_output(process))
        finally:
            await self.aclose()

    def _fault(self, problem: str, stack: Stack, board: Board | None) -> Fault:
        return Fault.at(self.file, (*stack, *self._definition), problem, board)


def seeds_from(seed: int | None) -> Iterator[int | None]:
    """A seed for each bot, so that two copies of a file do not roll the same dice."""
    rng = Random(seed)
    while True:
        yield None if seed is None else rng.getrandbits(32)


def can_confine() -> bool:
    """Whether the sandbox works on this machine, which only a trial can tell."""
    trial = sys.executable, "-P", _CHILD.with_name("sandbox.py")
    return sys.platform == "linux" and subprocess.run(trial, env={}, capture_output=True).returncode == 0


def _call(board: Board) -> str:
    return f"{board.text} {board.turn}\n"


def why_missing(file: str) -> str | None:
    # Path.is_file raises for a name that is too long.
    exists, is_folder = os.path.isfile, os.path.isdir
    if exists(file):
        return None
    if is_folder(file) and not exists(f"{file}.py"):
        return f"{file} is a folder. Name one bot's file, or compare all that are in it: noughts bot rank {file}"
    if exists(f"{file}.py"):
        return f"There is no file {file}. Did you mean {file}.py?"
    return f"There is no file {file}. A bot is a Python file that defines choose(board, mark)."


async def _remaining_output(process: Process) -> bytes:
    assert process.stdin
    assert process.stdout
    process.stdin.close()
    output = b""
    with suppress(TimeoutError):
        async with asyncio.timeout(_END_WITHIN):
            # A process that the bot forked may hold the pipe open.
            while more := await process.stdout.read(2**16):
                output = (output + more)[:_LONGEST_DUMP]
            await process.wait()
    return output


class _Printing:
    """A bot's printed output. Its start is passed on as whole lines of plain text, and the rest is counted."""

    def __init__(self, file: str) -> None:
        self._file, self._lines, self._unfinished = file, 0, b""

    async def follow(self, stream: asyncio.StreamReader) -> None:
        while chunk := await stream.read(2**16):
            *lines, unfinished = (self._unfinished + chunk).split(b"\n")
            self._unfinished = unfinished[: _LONGEST_LINE + 1]
            self._show(lines)

    def sum_up(self) -> None:
        """Says how much was left out, and starts the count again."""
        if self._unfinished:
            self._show([self._unfinished])
        if (more := self._lines - _MOST_LINES) > 0:
            lines = "1 more line, which is" if more == 1 else f"{more:,} more lines, which are"
            note(f"{self._file} printed {lines} left out.")
        self._lines, self._unfinished = 0, b""

    def _show(self, lines: list[bytes]) -> None:
        for line in lines[: max(0, _MOST_LINES - self._lines)]:
            text = _COLOUR.sub("", line[:_LONGEST_LINE].decode(errors="replace")).expandtabs()
            # Spaces are kept as they are, since bots draw boards with them.
            plain = " ".join(map(printable, text.split(" ")))
            print(plain + "..." * (len(line) > _LONGEST_LINE), file=sys.stderr, flush=True)
        self._lines += len(lines)
