"""The sandbox of a ranking's entrant, on Linux. Landlock limits what it opens, and seccomp what else it can do.

Both list what is allowed, so whatever a later kernel adds is denied. Run as a script, it fails where they do not work.
"""

import errno
import os
import pkgutil
import resource
import socket
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import suppress
from fcntl import F_DUPFD, F_GETFD, F_GETFL, F_GETLK, F_SETFD, F_SETFL, F_SETLK
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from termios import FIONBIO

import seccompy
from landlockpy import AccessFS, AccessNet, Ruleset, fs_for_abi
from seccompy import Action, CmpOp

# Linux 6.2 has this version of Landlock, the first to stop truncation. Using no later one makes all kernels alike.
_LANDLOCK_ABI = 3
_F_DUPFD_CLOEXEC, _CLONE_THREAD, _MADV_HWPOISON = 1030, 0x10000, 100
_SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime /usr/share/zoneinfo
    /dev/urandom /proc/cpuinfo /proc/meminfo /proc/self/maps /sys/devices/system/cpu
"""
_SYSTEM_CALLS = """
    open openat close dup dup2 dup3 pipe pipe2 read readv pread64 write writev lseek sendto recvfrom getsockname
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir
    brk mmap mremap munmap mprotect mbind membarrier futex rseq set_robust_list sched_yield sched_getaffinity
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit getrandom
    getpid getppid gettid getuid geteuid getgid getegid getcpu uname sysinfo exit exit_group
"""
_PACKAGES = {"site-packages", "dist-packages"}


def confine(folder: Path) -> None:
    """Confines this process for good. Call it before any thread starts."""
    calls = _system_calls()
    # One entrant must not use up the memory or the threads that the others need.
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for kind, whole in (resource.RLIMIT_DATA, memory), (resource.RLIMIT_NPROC, 2**15), (resource.RLIMIT_CORE, 0):
        half = min(each for each in (whole, *resource.getrlimit(kind)) if each != resource.RLIM_INFINITY) // 2
        resource.setrlimit(kind, (half, half))
    # scikit-learn reads this. A rule for a file in /proc lasts only while the kernel keeps that file.
    os.open("/proc/self/maps", os.O_PATH)
    with Ruleset(handled_fs=fs_for_abi(_LANDLOCK_ABI), handled_net=AccessNet.NONE, best_effort=False) as files:
        files.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        for path, access in (*_python(), *_visible_files(folder)):
            with suppress(FileNotFoundError, PermissionError):
                files.allow_path(path, access if path.is_dir() else AccessFS.READ_FILE)
        files.restrict()
    calls.load()
    # Libraries ask for these, and otherwise look in /etc/passwd.
    os.environ.update(HOME=str(folder), USER="bot")
    sys.meta_path.append(_FolderFinder(folder))


def _python() -> Iterator[tuple[Path, AccessFS]]:
    """Python's own files, its installed packages, and what the system needs to run them."""
    whole = [*map(Path, _SYSTEM_FILES.split()), Path(sys.base_prefix, "lib"), Path(sysconfig.get_path("stdlib"))]
    whole += [each for each in map(Path, sys.path) if each.name in _PACKAGES]
    yield from ((each, AccessFS.READ_FILE | AccessFS.READ_DIR) for each in whole)
    # An editable install puts a project's folder on the path, and only its modules count as installed.
    for project in map(Path, sys.path):
        if not any(map(project.is_relative_to, whole)):
            yield project, AccessFS.READ_DIR
            for _, name, is_package in pkgutil.iter_modules([str(project)]):
                yield from _visible_files(project / name) if is_package else [(project / f"{name}.py", AccessFS.NONE)]


def _visible_files(folder: Path) -> Iterator[tuple[Path, AccessFS]]:
    """A folder without its hidden files, its links, and its bytecode, which could stand in for a rival's source."""
    yield folder, AccessFS.READ_DIR
    with suppress(OSError):
        for each in os.scandir(folder):
            if not (each.name.startswith(".") or each.name == "__pycache__" or each.is_symlink()):
                yield from _visible_files(Path(each)) if each.is_dir() else [(Path(each), AccessFS.READ_FILE)]


def _system_calls() -> seccompy.Filter:
    if not seccompy.supported():
        raise OSError("This system has no seccomp.")
    calls = seccompy.Filter(Action.ERRNO | errno.EPERM)
    for name in _SYSTEM_CALLS.split():
        # ARM lacks the oldest ones.
        with suppress(ValueError):
            calls.allow(name)
    # Threads, but no processes. A filter cannot read the flags of clone3, and this error makes libc use clone.
    calls.allow("clone", args=[(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    calls.errno("clone3", errno.ENOSYS)
    for name in ("kill", "tkill", "tgkill"):
        calls.allow(name, args={0: os.getpid()})
    for name in ("prlimit64", "sched_setaffinity"):
        calls.allow(name, args={0: 0})
    # Not those that signal another process, or take a lease that blocks its reading.
    for command in (F_DUPFD, _F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK):
        calls.allow("fcntl", args={1: command})
    calls.allow("madvise", args=[(2, CmpOp.LT, _MADV_HWPOISON)])
    # asyncio wakes itself through a pair of streams. Unlike datagrams, they can reach only each other.
    calls.allow("socketpair", args={0: socket.AF_UNIX, 1: socket.SOCK_STREAM | socket.SOCK_CLOEXEC})
    calls.allow("ioctl", args={1: FIONBIO})
    calls.errno("ioctl", errno.ENOTTY)
    return calls


class _FolderFinder:
    """An importer of the folder's modules, for the folder's own code and pickles.

    On `sys.path`, a file named msvcrt.py would run inside every rival whose libraries look for that module.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        callers = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
        caller = next(each for each in callers if "importlib" not in each.f_globals.get("__name__", "").split("."))
        file = Path(caller.f_globals.get("__file__", ""))
        is_own = file.is_relative_to(self._folder) and _PACKAGES.isdisjoint(file.parts)
        may_import = path is None and (is_own or caller.f_code.co_name == "find_class")
        return PathFinder.find_spec(name, [str(self._folder)]) if may_import else None


if __name__ == "__main__":
    confine(Path(__file__).parent)
