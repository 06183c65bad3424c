"""`noughts serve` as a fork of a process that has imported it, as the imports are most of a start.

It is still a process of its own, with its own sockets, files and signals. A server with a launcher or an environment
of its own is started afresh, and so is every `Command`.
"""

import multiprocessing
import os
import sys

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "noughts_cli.main", "noughts.node.process", "noughts.store.redis"])


def _run(command, output, env):
    from noughts_cli.main import main

    with output.open("a") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(env)
    sys.argv, sys.__stdin__ = command, sys.stdin
    main()


class Fork:
    """As much of `subprocess.Popen` as a `Daemon` needs."""

    def __init__(self, command, output, env):
        process = _FORKS.Process(target=_run, args=(command, output, env), daemon=True)
        process.start()
        self.pid, self.kill, self.terminate, self.wait = process.pid, process.kill, process.terminate, process.join
        self.poll = lambda: process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)
