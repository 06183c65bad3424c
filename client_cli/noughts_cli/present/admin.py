"""What `noughts admin` says, in its commands and in its live view. All that a server sends is made plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from noughts.protocol.admin import Block, Blocks, Closed, NodeStatus, ReportedSeat, SiteStatus
from noughts.protocol.names import ANONYMOUS, printable
from noughts.protocol.replies import State
from noughts_cli.address import Address
from noughts_cli.client.admin import Erasing

_ANY_NAME = 100
_PLACES = {"result": "a result from room", "report": "a report on room", "block": "a block from room"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], widest: int = _ANY_NAME) -> list[str]:
    """A line of headings, and then one for each row. No column is wider than `widest`."""
    lines = [headings, *(["-" if cell is None else printable(str(cell)) for cell in row] for row in rows)]
    widths = [min(widest, max(map(cell_len, column))) for column in zip(*lines, strict=True)]
    return ["  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines]


def _minute(date: str) -> str:
    return f"{printable(date)[:16].replace('T', ' ')} UTC"


def totals(status: SiteStatus) -> str:
    if not status.store_up:
        return "players unknown, as the store is down"
    return f"{counted(status.players, 'player')}, {counted(status.games, 'game')} in play"


def stored(status: SiteStatus) -> list[str]:
    it = status.stored
    return [f"Stored: {counted(it.rooms, 'room')}, {counted(it.tournaments, 'tournament')}."] if it else []


def nodes(listed: Sequence[NodeStatus], title: str = "Node") -> list[str]:
    return _table(
        (title, "Healthy", "Version", "Sockets", "Rooms", "Players", "Games"),
        (
            (it.name, "yes" if it.healthy else "NO", it.version, it.sockets, it.rooms, it.players, it.games)
            for it in listed
        ),
    )


def rooms(listed: Sequence[State], title: str = "Room", widest: int = _ANY_NAME) -> list[str]:
    def row(state: State) -> tuple[str | None, ...]:
        names = {it.seat: f"{it.name}{' (bot)' * bool(it.bot)}" for it in state.players.values() if it}
        return state.room, state.status, names.get(0), names.get(1)

    return _table((title, "Status", "Seat 0", "Seat 1"), map(row, listed), widest)


def reports(listed: Sequence[ReportedSeat], title: str = "Room") -> list[str]:
    rows = ((it.room, it.seat, it.count, it.id, _minute(it.at), it.name) for it in listed)
    return _table((title, "Seat", "Count", "Id", "Last reported", "Name"), rows)


def blocks(listed: Sequence[Block]) -> list[str]:
    rows = ((it.id, _minute(it.until), it.room, it.seat, it.name) for it in listed)
    return _table(("Id", "Until", "Room", "Seat", "Name"), rows)


def person(name: str, seat: int, room: str) -> str:
    return printable(f"{name} (seat {seat} of room {room})")


def closed(reply: Closed) -> str:
    return printable(f"Closed {reply.kind} {reply.code}.")


def blocked(reply: Blocks, address: Address) -> str:
    [block], rooms = reply.blocks, printable(", ".join(reply.closed))
    closed = (
        f"Closed room{'s' * (len(reply.closed) > 1)} {rooms}." if rooms else "They had left, so no room was closed."
    )
    # To an admin's command, another machine's bare host:port would mean TLS.
    option = address.option if address.is_local else f" --server {address.site}"
    undo = printable(f"noughts admin unblock {block.id}{option}")
    return (
        f"Blocked {person(block.name, block.seat, block.room)} until {_minute(block.until)}. {closed}\nTo undo: {undo}"
    )


def unblocked(block: Block) -> str:
    return f"Unblocked {person(block.name, block.seat, block.room)}."


def erased(erasing: Erasing) -> list[str]:
    """Also of an erasure that was cut short."""
    name, lines = f'"{printable(erasing.name)}"', []
    is_in_doubt = erasing.lost_a_page and not erasing.dry_run
    if erasing.found:
        verb = "Would change" if erasing.dry_run else "Changed"
        lines.append(f'{verb} {name} to "{ANONYMOUS}" in {counted(len(erasing.found), "place")}:')
        lines += [f"  {printable(f'{_PLACES.get(kind, kind)} {code}')}" for kind, code in sorted(erasing.found)]
    elif erasing.is_done:
        where = erasing.code or "any room, tournament, report or block"
        lines.append(f"{name} is {'now ' * is_in_doubt}not in {where}.")
        lines.append("Only a whole name is found, with all its accents, hyphens and emoji.")
    if is_in_doubt:
        lines.append("An answer was lost, so it may have been changed in places that are not listed.")
    return lines
