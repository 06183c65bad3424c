"""How long `noughts bot rank` takes for a class of twenty, of the kinds that pupils write."""

import os
import subprocess
import tempfile
from pathlib import Path
from time import monotonic

from tests.harness.processes import NOUGHTS, ROOT

TRIES = 3
FIRST, CAREFUL, CACHED = ((ROOT / f"examples/{name}_bot.py").read_text() for name in ("first", "careful", "unbeatable"))
RANDOM = "import random\n" + FIRST.replace(
    'board.index(".")', 'random.choice([i for i in range(9) if board[i] == "."])'
)
UNCACHED = CACHED.replace("@cache\n", "")
CLASSES = {
    "no search without a cache": [FIRST] * 3 + [RANDOM] * 5 + [CAREFUL] * 7 + [CACHED] * 4,
    "two searches without a cache": [FIRST] * 3 + [RANDOM] * 5 + [CAREFUL] * 7 + [CACHED] * 2 + [UNCACHED] * 2,
}


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def time_to_rank(sources: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        # The twentieth, which the searches import.
        Path(folder, "careful_bot.py").write_text(CAREFUL)
        for number, source in enumerate(sources):
            Path(folder, f"pupil_{number}.py").write_text(source)
        started, used = monotonic(), cpu_seconds()
        done = subprocess.run([NOUGHTS, "bot", "rank", folder], capture_output=True, text=True, check=True)
        assert done.stderr.count(" works.") == len(sources) + 1, done.stdout
        return f"{monotonic() - started:.1f} s ({cpu_seconds() - used:.1f} s of CPU)"


for name, sources in CLASSES.items():
    print(f"{name}:", *(time_to_rank(sources) for _ in range(TRIES)), flush=True)
