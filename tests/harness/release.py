"""The releases, from this repository's history."""

import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness.processes import ROOT, clean_env

RELEASES = FIRST, LAST = "64f2d83", "94aa0f5"


@cache
def _unpacked(commit):
    """The environment in which Python finds a release. Its files, and their bytecode, are kept from run to run."""
    folder, roots = ROOT / ".pytest_cache/releases" / commit, ["server", "client_cli"]
    folder.parent.mkdir(parents=True, exist_ok=True)
    if not folder.exists():
        archive = subprocess.run(["git", "archive", commit, *roots], cwd=ROOT, capture_output=True)
        assert archive.returncode == 0, f"This needs commit {commit}. Use a git clone, and: git fetch --unshallow"
        with TemporaryDirectory(dir=folder.parent) as draft:
            subprocess.run(["tar", "-x"], input=archive.stdout, cwd=draft, check=True)
            with suppress(OSError):  # Another worker was quicker.
                Path(draft).rename(folder)
    env = {"PYTHONPATH": ":".join(str(folder / root) for root in roots)}
    where = [sys.executable, "-c", "import noughts, noughts_cli; print(noughts.__file__, noughts_cli.__file__)"]
    assert subprocess.check_output(where, env=clean_env(**env), text=True).count(str(folder)) == 2
    return env


class Release:
    def __init__(self, lab, commit=FIRST):
        self._lab, self._env = lab, _unpacked(commit)

    async def server(self, *options):
        return await self._lab.server(*options, launcher=(sys.executable, "-m", "noughts_cli"), env=self._env)

    async def command(self, *args):
        return await self.program("-m", "noughts_cli", *args)

    async def program(self, *args):
        return await self._lab.command(*args, executable=sys.executable, env=self._env)
