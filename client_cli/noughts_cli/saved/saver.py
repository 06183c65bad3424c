"""Keeps one terminal's files up to date. From before a token is first sent, some file always leads to its seat."""

import os
import sys
from contextlib import suppress

from msgspec.structs import replace

from noughts.protocol.errors import Code, Refused
from noughts_cli.address import Address
from noughts_cli.client import Client, Ticket
from noughts_cli.client.place import new_token
from noughts_cli.saved import files, records
from noughts_cli.saved.entries import Entry
from noughts_cli.saved.records import FORMAT, Saved, SavedPlace, SavedRequest, SavedSeat

# These say nothing of whether this try, or an earlier one, has taken the seat.
_INCONCLUSIVE = (Code.UNAVAILABLE, Code.RATE_LIMITED)


class Saver:
    def __init__(self, address: Address, other_token: str | None = None) -> None:
        self._server, self._other_token = str(address), other_token
        self._held: dict[Saved, files.HeldFile | None] = {}
        self._has_warned = False

    async def enter(self, client: Client, entry: Entry, token: str | None = None) -> None:
        """Takes a seat with a token that is on disk first: that of the same request, if one was left unanswered."""
        left_behind = None if token else self._take_over(entry)
        token = token or left_behind
        try:
            await self._send(client, entry, token or new_token())
        except Refused as refusal:
            if not (left_behind and refusal.code == Code.BAD_TOKEN):
                raise
            await self._send(client, entry, new_token())

    def keep(self, ticket: Ticket | None, seek: Entry | None) -> None:
        """No ticket means that the seat is gone for good. A `seek` may yet take the token to another room."""
        wanted: list[Saved] = []
        if ticket and seek:
            wanted.append(SavedRequest(FORMAT, self._server, seek, ticket.token))
        if ticket:
            wanted.append(SavedSeat(FORMAT, self._server, ticket.room, ticket.seat, ticket.token, self._other_token))
        is_new = any(each not in self._held for each in wanted)
        self._keep_only(wanted)
        if ticket and is_new and not seek:
            # Left by a terminal that was killed between saving this seat and forgetting its request.
            records.forget_request(ticket.token)

    def keep_place(self, place: SavedPlace | None) -> None:
        """None means that the place in the tournament is gone for good."""
        self._keep_only([place] if place else [])

    async def _send(self, client: Client, entry: Entry, token: str) -> None:
        self._keep_only([SavedRequest(FORMAT, self._server, entry, token)])
        try:
            await entry.send(client, token)
        except Refused as refusal:
            if refusal.code not in _INCONCLUSIVE:
                self._keep_only([])
            raise

    def _take_over(self, entry: Entry) -> str | None:
        for saved in records.everything():
            if isinstance(saved, SavedRequest) and saved.server == self._server:
                is_same = replace(saved.entry, name=entry.name) == entry
                if is_same and (held := files.hold(saved.path)):
                    self._held[saved] = held
                    return saved.token
        return None

    def _keep_only(self, wanted: list[Saved]) -> None:
        """The new are written before the old are forgotten."""
        for saved in wanted:
            if saved in self._held:
                with suppress(OSError):
                    os.utime(saved.path)
            else:
                self._held[saved] = self._write(saved)
        for saved in [each for each in self._held if each not in wanted]:
            if all(saved.path != each.path or saved.token != each.token for each in wanted):
                records.forget(saved)
            if held := self._held.pop(saved):
                held.release()

    def _write(self, saved: Saved) -> files.HeldFile | None:
        try:
            return records.write(saved)
        except OSError as error:
            if not self._has_warned:
                print(f"Your seat could not be saved, so `noughts resume` will not find it: {error}", file=sys.stderr)
            self._has_warned = True
            return None
