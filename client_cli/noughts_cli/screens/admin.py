"""The live view of a site: its nodes, reports and public rooms, from which to close a room or block someone."""

import asyncio
from functools import partial
from typing import NamedTuple

from rich.text import Text

from noughts.protocol.admin import BLOCK_DAYS, ReportedSeat, Reports, SiteStatus
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts.protocol.replies import Rooms
from noughts_cli.client.admin import Admin, Whom, read
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present import admin as words
from noughts_cli.saved.unanswered import Unanswered
from noughts_cli.screens.app import show
from noughts_cli.screens.dialogs import Pick
from noughts_cli.screens.page import Key, OnlinePage, cut_to
from noughts_cli.screens.picture import FAINT

_REFRESH_SECONDS = 1.0
# Three headings, and the gaps between the tables.
_OTHER_ROWS = 5
_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


async def show_site(admin: Admin) -> None:
    # A wrong address or token is told on the command line.
    status, unanswered = read(await admin.query("status"), SiteStatus), Unanswered()
    try:
        await show(screen := AdminScreen(admin, status, unanswered))
    finally:
        for note in unanswered.notes:
            print(note)
    if screen.refusal:
        raise screen.refusal


class _Row(NamedTuple):
    """What is selected. It is never a position, as rows come and go."""

    room: str
    report: str | None = None


class _Suspect(NamedTuple):
    seat: int
    name: str
    id: str | None
    """The player's id, which no namesake who takes the seat has too."""
    report: str | None = None

    def __str__(self) -> str:
        return printable(f"{self.name} (seat {self.seat}{f', report {self.report}' if self.report else ''})")


class AdminScreen(OnlinePage):
    NEEDS_BOARD = False

    def __init__(self, admin: Admin, status: SiteStatus, unanswered: Unanswered) -> None:
        super().__init__(unanswered)
        self.refusal: Refused | None = None
        """Why the view ended, if the server no longer takes the token."""
        self._admin, self._status, self._rooms = admin, status, Rooms([])
        self._reports: list[ReportedSeat] = []
        self._trouble = "Loading..."
        self._selected: _Row | None = None
        # Where the selection last was, for the arrows to go on from once it has gone.
        self._place = 0

    def on_mount(self) -> None:
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        while True:
            try:
                self._status = read(await self._admin.query("status"), SiteStatus)
                rooms = read(await self._admin.query("rooms"), Rooms)
                self._rooms, self._reports = rooms, read(await self._admin.query("reports"), Reports).reports
                self._trouble = ""
            except (Refused, Unreachable) as error:
                # To go on would use up this address's guesses.
                if isinstance(error, Refused) and error.code == Code.NOT_AN_ADMIN:
                    self.refusal = error
                    return self.app.exit()
                self._trouble = f"Out of date, and trying again. {for_a_command(error).partition('. ')[0].rstrip('.')}."
            self.redraw()
            await asyncio.sleep(_REFRESH_SECONDS)

    @property
    def _rows(self) -> list[_Row]:
        return [_Row(it.room, it.id) for it in self._reports] + [_Row(it.room) for it in self._rooms.rooms]

    def _position(self) -> int | None:
        if self._selected not in self._rows:
            return None
        self._place = self._rows.index(self._selected)
        return self._place

    def _select(self, place: int) -> None:
        if rows := self._rows:
            self._place = max(0, min(place, len(rows) - 1))
            self._selected, self._failure = rows[self._place], ""

    def _move(self, step: int) -> None:
        at = self._position()
        self._select(self._place if at is None else at + step)

    def _switch_list(self) -> None:
        at, first_room = self._position(), len(self._reports)
        self._select(first_room if at is None or at < first_room else 0)

    def _suspects(self, row: _Row) -> list[_Suspect]:
        """A report's player, or for a room everyone who is there or was reported there."""
        states = [state for state in self._rooms.rooms if _Row(state.room) == row]
        people = sorted((it.seat, it.name) for state in states for it in state.players.values() if it and not it.bot)
        seated = [_Suspect(seat, name, (self._rooms.ids or {})[row.room][seat]) for seat, name in people]
        reports = [each for each in self._reports if each.room == row.room and row.report in (None, each.id)]
        return seated + [_Suspect(each.seat, each.name, each.id, each.id) for each in reports]

    def _ask_to_close(self, row: _Row) -> None:
        async def close() -> None:
            self._notice = words.closed(await self._admin.close(row.room))

        names = [each.name for each in self._suspects(row) if each.report == row.report]
        question = f"Close room {row.room}, of {' and '.join(names) or 'nobody'}? It is deleted, with its games."
        self._confirm(printable(question), close)

    def _ask_whom_to_block(self, row: _Row) -> None:
        suspects = self._suspects(row)
        options = {str(it): partial(self._ask_to_block, row.room, it) for it in suspects}
        if len(suspects) == 1:
            self._ask_to_block(row.room, suspects[0])
        else:
            self.app.push_screen(Pick(printable(f"Block whom in room {row.room}?"), options))

    def _ask_to_block(self, room: str, suspect: _Suspect) -> None:
        who, whom = words.person(suspect.name, suspect.seat, room), Whom(suspect.seat, suspect.id)

        async def block() -> None:
            try:
                self._notice = words.blocked(await self._admin.block(room, whom), self._admin.address)
            except Refused as refusal:
                raise Refused(refusal.code, f"{who} was not blocked. {refusal.message}") from None

        which = f"From report {printable(suspect.report)}." if suspect.report else "Seated now."
        self._confirm(f"Block {who} for {BLOCK_DAYS} days, and close the room if they are in it? {which}", block)

    def keys(self) -> dict[str, Key]:
        keys = {key: Key(None, partial(self._move, step)) for key, step in _STEPS.items()}
        keys["↑↓"] = Key("select a report or a room; PgUp and PgDn go by ten", is_minor=True)
        if (row := self._selected) and self._position() is not None:
            keys["c"] = Key("close room", partial(self._ask_to_close, row))
            keys["b"] = Key("block", partial(self._ask_whom_to_block, row))
        if self._reports and self._rooms.rooms:
            keys["tab"] = Key("other list", self._switch_list)
        return {**keys, "q": Key("quit", self.app.exit)}

    def action_press(self, key: str) -> None:
        # A key that was typed ahead must not put one question over another.
        if self.is_current:
            super().action_press(key)

    def redraw(self) -> None:
        reports, rooms, at = self._reports, self._rooms.rooms, self._position()
        nodes = sorted(self._status.nodes, key=lambda node: node.healthy)
        space = self.board.scale.height - _OTHER_ROWS
        for_nodes = min(len(nodes), max(space // 3, space - len(reports) - len(rooms)))
        space -= for_nodes
        for_reports = min(len(reports), max(space // 2, space - len(rooms)))
        room_table = words.rooms(rooms, f"Rooms ({len(rooms)})", self.app.size.width // 3)
        panel = [
            *self._window(words.nodes(nodes, f"Nodes ({len(nodes)})"), for_nodes, -1),
            Text(),
            *self._window(words.reports(reports, f"Reports ({len(reports)})"), for_reports, self._place),
            Text(),
            *self._window(room_table, space - for_reports, self._place - len(reports)),
        ]
        gone = f"{printable(self._selected.room)} has left the list. " if self._selected and at is None else ""
        notice = "\n".join(filter(None, (self._trouble, self._sending or self._failure or self._notice)))
        title = f"{words.totals(self._status)} · {self._admin.address}"
        self.fill(title, panel, notice, f"{gone}↑↓ select a report or a room.", tall=True)

    def _window(self, table: list[str], height: int, place: int) -> list[Text]:
        """The headings, and as many rows as fit around `place`, if that is in this table."""
        heading, *rows = table
        top = max(0, min(place - height // 2, len(rows) - height)) if place < len(rows) else 0
        width, selected = self.app.size.width - 2, None if self._position() is None else place
        shown = enumerate(rows[top : top + height], top)
        body = [cut_to(width, row, "reverse" if at == selected else "") for at, row in shown]
        return [cut_to(width, heading, f"bold {FAINT}"), *body]
