"""What the `noughts admin` commands do."""

import asyncio
import json
import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec import to_builtins
from rich.console import Console

from noughts.protocol.admin import Blocks, Reports, SiteStatus
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import personal_link
from noughts.protocol.names import printable
from noughts.protocol.replies import Rooms
from noughts_cli.address import Address, invitation_in, usual_server
from noughts_cli.client.admin import Admin, Erasing, Whom, read
from noughts_cli.client.socket import Frame
from noughts_cli.errors import INTERRUPTED, Problem, Unreachable, for_a_command
from noughts_cli.present import admin as words


def admin_of(server: str | None) -> Admin:
    # This names NOUGHTS_SERVER, if that is what cannot be read.
    Address.chosen(server)
    token = os.environ.get("NOUGHTS_ADMIN_TOKEN", "").strip()
    if not token:
        raise Problem("NOUGHTS_ADMIN_TOKEN is not set. Export it, with the server's --admin-token as its value.")
    return Admin(server or usual_server(), token)


def _run(server: str | None, work: Callable[[Admin], Awaitable[str | None]]) -> None:
    """Prints what the work gives."""

    async def run() -> None:
        async with admin_of(server) as admin:
            try:
                if text := await work(admin):
                    print(text)
            except asyncio.CancelledError as error:
                raise Problem(" ".join(["Stopped.", *getattr(error, "__notes__", [])]), INTERRUPTED) from None

    asyncio.run(run())


def _code_in(text: str) -> str:
    """A link's own server is passed over: whoever sent the link must not choose where the token goes."""
    return invitation_in(text).code


def watch(server: str | None) -> None:
    from noughts_cli.screens.admin import show

    _run(server, show)


def _in_lines(subject: str, frame: Frame) -> list[str]:
    match subject:
        case "status":
            status = read(frame, SiteStatus)
            return [*words.nodes(status.nodes), f"In all: {words.totals(status)}.", *words.stored(status)]
        case "rooms":
            return words.rooms(rooms) if (rooms := read(frame, Rooms).rooms) else ["No public rooms."]
        case "reports":
            return words.reports(reports) if (reports := read(frame, Reports).reports) else ["No reports."]
        case _:
            return words.blocks(blocks) if (blocks := read(frame, Blocks).blocks) else ["No blocks."]


def query(subject: str, server: str | None, as_json: bool) -> None:
    async def work(admin: Admin) -> str:
        frame = await admin.query(subject)
        if as_json:
            return json.dumps({key: value for key, value in frame.items() if key not in ("type", "id")})
        return "\n".join(_in_lines(subject, frame))

    _run(server, work)


def close(room: str, server: str | None) -> None:
    async def work(admin: Admin) -> str:
        return words.closed(await admin.close(_code_in(room)))

    _run(server, work)


def block(
    room: str, seat: int | None, report: str | None, name: str | None, days: float | None, server: str | None
) -> None:
    if report and name:
        raise Problem("Give --report or --name, not both.")

    async def work(admin: Admin) -> str:
        return words.blocked(
            await admin.block(_code_in(room), Whom(seat, report and report.strip().lower(), name), days), admin.address
        )

    _run(server, work)


def unblock(block_id: str, server: str | None) -> None:
    async def work(admin: Admin) -> str:
        return words.unblocked(await admin.unblock(block_id))

    _run(server, work)


def host(room: str, server: str | None) -> None:
    async def work(admin: Admin) -> str:
        key = await admin.new_host_key(_code_in(room))
        return printable(personal_link(f"{admin.address.in_public(key.site).site}/t/{key.code}", key.key))

    _run(server, work)


def arrange(players: list[dict[str, str]], terms: dict[str, Any], as_json: bool, server: str | None) -> None:
    async def work(admin: Admin) -> str:
        arranged = await admin.arrange(players, **terms)
        links = (printable(f"{each.name}: {each.link}") for each in arranged.players)
        return json.dumps(to_builtins(arranged)) if as_json else "\n".join([f"Room {arranged.room}", *links])

    _run(server, work)


def results(after: int | None, follow: bool, server: str | None) -> None:
    async def work(admin: Admin) -> None:
        async for result in admin.results(after, follow):
            print(json.dumps(to_builtins(result)), flush=follow)

    _run(server, work)


def erase(name: str, room: str | None, dry_run: bool, server: str | None) -> None:
    async def work(admin: Admin) -> None:
        erasing = Erasing(name, None if room is None else _code_in(room), dry_run)
        try:
            # Off a terminal, this draws nothing.
            with Console(stderr=True, quiet=not sys.stderr.isatty()).status("Searching...", spinner="line") as progress:
                while not erasing.is_done:
                    await admin.erase_page(erasing)
                    progress.update(f"Records searched: {erasing.searched:,}. Found in: {len(erasing.found):,}.")
        except (Refused, Unreachable) as error:
            if erasing.cursor or erasing.lost_a_page:
                raise Problem(f"The search did not finish: run it again. {for_a_command(error)}") from None
            raise
        finally:
            for line in words.erased(erasing):
                print(line)

    _run(server, work)
