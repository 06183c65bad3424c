"""What `noughts admin` says, in its commands and in its live view. All that a server sends is made plain text."""

import json
from collections.abc import Iterable, Sequence

from msgspec import Struct, to_builtins
from rich.cells import cell_len, set_cell_size

from noughts.protocol.admin import (
    Arranged,
    Block,
    Blocks,
    Closed,
    HostKey,
    NodeStatus,
    ReportedSeat,
    Reports,
    SiteStatus,
)
from noughts.protocol.invitations import personal_link
from noughts.protocol.names import ANONYMOUS, printable
from noughts.protocol.replies import Rooms, State
from noughts_cli.address import Address
from noughts_cli.client.admin import Erasing, read
from noughts_cli.client.socket import Frame
from noughts_cli.present.output import counted

_ANY_NAME = 100
_PLACES = {"result": "a result from room", "report": "a report on room", "block": "a block from room"}


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], widest: int = _ANY_NAME) -> list[str]:
    """The headings and the rows, in columns that are no wider than `widest`."""
    table = [headings, *(["-" if cell is None else printable(str(cell)) for cell in row] for row in rows)]
    widths = [min(widest, max(map(cell_len, column))) for column in zip(*table, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in table]


def _minute(date: str) -> str:
    return f"{printable(date)[:16].replace('T', ' ')} UTC"


def totals(status: SiteStatus) -> str:
    if not status.store_up:
        return "players unknown, as the store is down"
    return f"{counted(status.players, 'player')}, {counted(status.games, 'game')} in play"


def listing(subject: str, frame: Frame) -> list[str]:
    """The rows that answer `noughts admin status`, `rooms`, `reports` or `blocks`."""
    match subject:
        case "status":
            status = read(frame, SiteStatus)
            rows = [*nodes(status.nodes), f"In all: {totals(status)}."]
            if stored := status.stored:
                rows.append(f"Stored: {counted(stored.rooms, 'room')}, {counted(stored.tournaments, 'tournament')}.")
            return rows
        case "rooms":
            return rooms(public) if (public := read(frame, Rooms).rooms) else ["No public rooms."]
        case "reports":
            return reports(reported) if (reported := read(frame, Reports).reports) else ["No reports."]
        case _:
            blocks = [(it.id, _minute(it.until), it.room, it.seat, it.name) for it in read(frame, Blocks).blocks]
            return _table(("Id", "Until", "Room", "Seat", "Name"), blocks) if blocks else ["No blocks."]


def fault(frame: Frame) -> str | None:
    """Why the site of this status is not healthy, or None if it is."""
    status = read(frame, SiteStatus)
    if not status.store_up:
        return "The site is not healthy: its store is down."
    unhealthy = ", ".join(node.name for node in status.nodes if not node.healthy)
    return f"Not every node is healthy: {unhealthy}." if unhealthy else None


def nodes(listed: Sequence[NodeStatus], title: str = "Node") -> list[str]:
    rows = [
        (it.name, "yes" if it.healthy else "NO", it.version, it.sockets, it.rooms, it.players, it.games)
        for it in listed
    ]
    return _table((title, "Healthy", "Version", "Sockets", "Rooms", "Players", "Games"), rows)


def rooms(listed: Sequence[State], title: str = "Room", widest: int = _ANY_NAME) -> list[str]:
    def row(state: State) -> tuple[str | None, ...]:
        names = {it.seat: f"{it.name}{' (bot)' * bool(it.bot)}" for it in state.players.values() if it}
        return state.room, state.status, names.get(0), names.get(1)

    return _table((title, "Status", "Seat 0", "Seat 1"), map(row, listed), widest)


def reports(listed: Sequence[ReportedSeat], title: str = "Room") -> list[str]:
    rows = ((it.room, it.seat, it.count, it.id, _minute(it.at), it.name) for it in listed)
    return _table((title, "Seat", "Count", "Id", "Last reported", "Name"), rows)


def person(name: str, seat: int, room: str) -> str:
    return printable(f"{name} (seat {seat} of room {room})")


def closed(reply: Closed) -> str:
    return printable(f"Closed {reply.kind} {reply.code}.")


def blocked(reply: Blocks, address: Address) -> str:
    [block], codes = reply.blocks, printable(", ".join(reply.closed))
    rooms = f"Closed room{'s' * (len(reply.closed) > 1)} {codes}." if codes else "They had left, so no room was closed."
    # To an admin's command, another machine's bare host:port would mean TLS.
    option = address.option if address.is_local else f" --server {address.site}"
    undo = printable(f"noughts admin unblock {block.id}{option}")
    return (
        f"Blocked {person(block.name, block.seat, block.room)} until {_minute(block.until)}. {rooms}\nTo undo: {undo}"
    )


def unblocked(block: Block) -> str:
    return f"Unblocked {person(block.name, block.seat, block.room)}."


def host_link(key: HostKey, address: Address) -> str:
    return printable(personal_link(f"{address.in_public(key.site).site}/t/{key.code}", key.key))


def links(arranged: Arranged) -> str:
    players = zip(arranged.players, "XO", strict=True)
    return "\n".join([f"Room {arranged.room}", *(printable(f"{it.name} ({mark}): {it.link}") for it, mark in players)])


def as_json(reply: Struct) -> str:
    return json.dumps(to_builtins(reply))


def erased(erasing: Erasing) -> list[str]:
    """The rows that say what an erasure changed, even one that was cut short."""
    name, rows = f'"{printable(erasing.name)}"', []
    is_in_doubt = erasing.lost_a_page and not erasing.dry_run
    if erasing.found:
        verb = "Would change" if erasing.dry_run else "Changed"
        rows.append(f'{verb} {name} to "{ANONYMOUS}" in {counted(len(erasing.found), "place")}:')
        rows += [f"  {printable(f'{_PLACES.get(kind, kind)} {code}')}" for kind, code in sorted(erasing.found)]
    elif erasing.is_done:
        where = erasing.code or "any room, tournament, report or block"
        rows.append(f"{name} is {'now ' * is_in_doubt}not in {where}.")
        rows.append("Only a whole name is found, with all its accents, hyphens and emoji.")
    if is_in_doubt:
        rows.append("An answer was lost, so it may have been changed in places that are not listed.")
    return rows
