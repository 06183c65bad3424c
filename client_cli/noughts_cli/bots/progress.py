"""Progress and the time left, on standard error: bars on a terminal, and otherwise a line now and then."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from noughts.protocol.names import printable

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

# A function to call when a step is done, with the step's stage.
Advance = Callable[[int], None]

_BETWEEN_LINES, _BETWEEN_REDRAWS = 5.0, 0.1


class Pace:
    """The speed of work in stages, whose steps differ greatly: a search is slow only while the board is empty."""

    def __init__(self, steps: Sequence[int]) -> None:
        self._steps, self._done, self._spent = steps, [0] * len(steps), [0.0] * len(steps)

    def add(self, stage: int, seconds: float) -> None:
        self._done[stage] += 1
        self._spent[stage] += seconds

    def seconds_left(self) -> float | None:
        """The time left, or None until two stages have begun. Later ones are taken to speed up as those did."""
        costs = [spent / done for spent, done in zip(self._spent, self._done, strict=True) if done]
        if len(costs) < min(2, len(self._steps)):
            return None
        while len(costs) < len(self._steps):
            costs.append(costs[-1] * (costs[-1] / costs[-2] if costs[-1] < costs[-2] else 1))
        return sum(cost * (steps - done) for cost, steps, done in zip(costs, self._steps, self._done, strict=True))


class Meter:
    def __init__(self, bars: "Bars | None") -> None:
        self._bars = bars

    @contextmanager
    def task(self, label: str, steps: Sequence[int]) -> Iterator[Advance]:
        """A task's bar or lines. `steps` has the number of steps in each stage."""
        label, pace, bars = printable(label), Pace(steps), self._bars
        bar = bars.add_task(label, total=1, left="") if bars else None
        began = stepped = shown = monotonic()

        def advance(stage: int) -> None:
            nonlocal stepped, shown
            now = monotonic()
            pace.add(stage, now - stepped)
            stepped = now
            if now - shown < (_BETWEEN_REDRAWS if bars else _BETWEEN_LINES) or (left := pace.seconds_left()) is None:
                return
            shown, fraction = now, (now - began) / (now - began + left)
            if bars and bar is not None:
                bars.update(bar, completed=fraction, left=_in_words(left))
            else:
                note(f"{label}: {fraction:.0%}, {_in_words(left)}")

        try:
            yield advance
        finally:
            if bars and bar is not None:
                bars.remove_task(bar)


@contextmanager
def showing_progress() -> Iterator[Meter]:
    """A display of progress. Meanwhile, lines that are printed on standard error go above the bars."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield Meter(None)
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=console.Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    ) as bars:
        yield Meter(bars)


def note(line: str) -> None:
    """Prints a line of plain text on standard error."""
    print(printable(line), file=sys.stderr, flush=True)


def _in_words(seconds: float) -> str:
    return f"about {math.ceil(seconds)} s left" if seconds < 100 else f"about {round(seconds / 60):,} min left"
