"""The lifetime of a bot's process: it, and whatever it starts, ends with the command, however that ends.

`child` imports this too, so it needs only a little of the standard library.
"""

import os
import signal
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asyncio.subprocess import Process

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes
    from subprocess import CREATE_NEW_PROCESS_GROUP

    _EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000

    class _BasicLimits(ctypes.Structure):
        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
        )

    class _ExtendedLimits(ctypes.Structure):
        _fields_ = (("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))

    @cache
    def _enter_a_job() -> None:
        """Enters a job that descendants inherit. Its one handle closes when this process ends, which kills them.

        If Windows refuses, the bot still runs.
        """
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE))
        kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, wintypes.HANDLE(kernel.GetCurrentProcess()))

    def prepare() -> tuple[int, dict[str, Any]]:
        _enter_a_job()
        # A new group does not get Ctrl+C.
        return 0, {"creationflags": CREATE_NEW_PROCESS_GROUP}

    def hold_on(lifeline: int) -> None:
        _enter_a_job()

    def end(process: "Process") -> None:
        with suppress(ProcessLookupError, PermissionError):
            process.kill()

else:

    @cache
    def prepare() -> tuple[int, dict[str, Any]]:
        """The argument for `hold_on`, and the options with which the command starts a bot's process."""
        # The other end is never written, and closes when the command ends.
        lifeline, _ = os.pipe()
        # A new session does not get Ctrl+C, and can be killed as a whole.
        return lifeline, {"pass_fds": [lifeline], "start_new_session": True}

    def hold_on(lifeline: int) -> None:
        """Forks a watcher that kills the bot when the command ends. A bot in compiled code would block a thread."""
        above_all = max(map(int, os.listdir("/dev/fd"))) + 1  # noqa: PTH208
        if os.fork() == 0:
            try:
                # Any copy of a pipe that it kept would hide the bot's death from the command.
                os.dup2(lifeline, 0)
                os.closerange(1, above_all)
                os.read(0, 1)
            finally:
                os.killpg(0, signal.SIGKILL)
        # uvloop also passes on whatever the command itself inherited.
        os.closerange(3, above_all)

    def end(process: "Process") -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
