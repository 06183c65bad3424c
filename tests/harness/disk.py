"""A disk that can be slow to sync, and whose power can be cut."""

import shutil
import subprocess

from tests.harness.processes import ROOT, program


class Disk:
    """For one process that is started with `env`."""

    def __init__(self, lab, sync_ms):
        self._synced, library = lab.place() / "synced", lab.place()
        self._synced.mkdir(parents=True)
        subprocess.run([program("gcc"), "-shared", "-fPIC", "-o", library, ROOT / "tests/harness/disk.c"], check=True)
        self.env = {"LD_PRELOAD": str(library), "DISK_SYNCED": str(self._synced), "DISK_SYNC_MS": str(sync_ms)}

    def cut_power(self, daemon, folder):
        """Kills it, and leaves of each file in the folder only what was synced."""
        daemon.kill()
        for file in folder.iterdir():
            if (self._synced / file.name).exists():
                shutil.copy(self._synced / file.name, file)
            elif file.suffix != ".manifest":  # Redis syncs that one under another name.
                file.unlink()
