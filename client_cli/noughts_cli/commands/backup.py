"""`noughts backup` and `noughts restore`."""

import sys
from collections.abc import Awaitable, Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from noughts.node.settings import Settings
from noughts_cli.commands.serve import one_store, refuse_near_misses
from noughts_cli.errors import Problem

if TYPE_CHECKING:
    from noughts.node.backup import Copied, Progress
    from noughts.store.base import Store

# Where there is no terminal to redraw, progress is printed once in so many records.
_PRINT_EVERY = 25_000


def _command(function: Callable[[Path, str | None, Path | None], None]) -> click.Command:
    options = [
        click.Argument(["file"], type=Path),
        click.Option(["--redis"], metavar="URL", envvar="NOUGHTS_REDIS", help="The Redis; else NOUGHTS_REDIS."),
        click.Option(
            ["--data"], type=Path, metavar="DIR", envvar="NOUGHTS_DATA", help="The folder; else NOUGHTS_DATA."
        ),
    ]
    return click.command(params=options)(function)


@_command
def backup(file: Path, redis: str | None, data: Path | None) -> None:
    """Copy a whole site into a file, while it runs.

    With no option, it is the site in your data folder, as for `noughts serve`.
    """
    from noughts.node.backup import back_up
    from noughts.protocol.names import printable

    copied, source = _copy(back_up, file.expanduser(), redis, data)
    click.echo(f"Backed up {_counts(copied)} from {source} to {copied.path}.")
    if lost := copied.unreadable:
        codes = printable(", ".join(lost))
        raise Problem(f"Could not read {len(lost):,} that the store has damaged, and left them out: {codes}")


@_command
def restore(file: Path, redis: str | None, data: Path | None) -> None:
    """Put a backup into an empty store that no server is using.

    With no option, it is your data folder, as for `noughts serve`.
    """
    from noughts.node.backup import restore

    copied, target = _copy(restore, file.expanduser(), redis, data)
    click.echo(f"Restored {_counts(copied)} to {target}.")
    if copied.expired:
        click.echo(f"Left out {copied.expired:,} that had expired since the backup.")
    taken = f"{datetime.fromtimestamp(copied.date / 1000).astimezone():%Y-%m-%d %H:%M %Z}"
    click.echo(f"The backup is from {taken}. Any name erased since then is back: erase it again.")


def _counts(copied: "Copied") -> str:
    kinds = {"room": "room", "tournament": "tournament", "other": "other record"}
    each = [f"{copied.counts[kind]} {noun}{'s' * (copied.counts[kind] != 1)}" for kind, noun in kinds.items()]
    return "{}, {} and {}".format(*each)


def _copy(
    work: "Callable[[Store, Path, Progress], Awaitable[Copied]]", file: Path, redis: str | None, data: Path | None
) -> "tuple[Copied, str]":
    """Runs a backup or a restore. Gives what was copied, and the store's name."""
    import asyncio
    import signal

    from noughts.node import backup
    from noughts.node.app import CannotStart, cannot_use, open_store
    from noughts.store.base import StoreDown, connect_patiently

    refuse_near_misses()
    redis, data = one_store(redis, data)
    # Neither keeps the only copy, so any Redis will do.
    settings = Settings(redis=redis, data=data, allow_data_loss=True)

    async def run(progress: "Progress") -> "tuple[Copied, str]":
        store, name, _ = open_store(settings, asyncio.create_task, for_a_backup=work is backup.back_up)
        try:
            await connect_patiently(lambda: store.connect(lambda code, stored: None), lambda fault: None)
            return await work(store, file, progress), name
        except StoreDown as fault:
            raise cannot_use(name, "Check --data or --redis, and run this again.", fault) from None
        finally:
            await store.close()

    # So that an unfinished file is cleared away.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        return asyncio.run(run(_progress("" if work is backup.back_up else f" of {backup.verify(file):,}")))
    except (CannotStart, backup.CannotCopy) as error:
        raise Problem(str(error)) from None
    except OSError as error:
        raise Problem(f"Cannot use {file}: {error.strerror}.") from None
    finally:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", nl=False, err=True)


def _progress(of_all: str) -> "Progress":
    shown = 0

    def show(count: int) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            click.echo(f"\r{count:,}{of_all} records", nl=False, err=True)
        elif count >= shown + _PRINT_EVERY:
            shown = count
            click.echo(f"{count:,}{of_all} records", err=True)

    return show
