"""The releases, from this repository's history."""

import subprocess
import sys

from tests.harness.processes import ROOT, clean_env

RELEASES = FIRST, LAST = "64f2d83", "94aa0f5"


class Release:
    def __init__(self, lab, commit=FIRST):
        self._lab, folder = lab, lab.place()
        folder.mkdir()
        roots = ["server", "client_cli"]
        archive = subprocess.run(["git", "archive", commit, *roots], cwd=ROOT, capture_output=True)
        assert archive.returncode == 0, f"This needs commit {commit}. Use a git clone, and: git fetch --unshallow"
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        self._env = {"PYTHONPATH": ":".join(str(folder / root) for root in roots)}
        where = [sys.executable, "-c", "import noughts, noughts_cli; print(noughts.__file__, noughts_cli.__file__)"]
        assert subprocess.check_output(where, env=clean_env(**self._env), text=True).count(str(folder)) == 2

    async def server(self, *options):
        return await self._lab.server(*options, launcher=(sys.executable, "-m", "noughts_cli"), env=self._env)

    async def command(self, *args):
        return await self.program("-m", "noughts_cli", *args)

    async def program(self, *args):
        return await self._lab.command(*args, executable=sys.executable, env=self._env)
