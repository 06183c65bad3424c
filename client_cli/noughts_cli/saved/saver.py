"""The upkeep of one terminal's files. From before a token is first sent, some file always leads to its seat."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import BinaryIO, TypeVar

from msgspec.structs import replace

from noughts.game.notation import Unreadable
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import ANONYMOUS
from noughts.protocol.replies import HeldPlace, HeldSeat
from noughts_cli.address import Address
from noughts_cli.client import Client, Ticket
from noughts_cli.client.connection import TEMPORARY, new_token
from noughts_cli.client.socket import list_held
from noughts_cli.errors import Unreachable
from noughts_cli.saved import files, records
from noughts_cli.saved.files import FORMAT
from noughts_cli.saved.records import Join, Saved, SavedPlace, SavedRequest, SavedSeat, SeatRequest

T = TypeVar("T")

# More would not fit in one request.
_MOST_ASKED = 30
# The seconds for which the menu waits for a server.
_BRIEFLY = 1.5


class Saver:
    def __init__(self, address: Address, other_token: str | None = None) -> None:
        self._server, self._other_token = str(address), other_token
        self._held: dict[Saved, BinaryIO | None] = {}
        self._has_warned = False

    async def enter(self, client: Client, request: SeatRequest, token: str | None = None) -> None:
        """Takes a seat with a token that is on disk first: that of the same request, if one was left unanswered."""
        left_behind = None if token else self._take_over(request)
        try:
            await self._send(client, request, token or left_behind)
        except Refused as refusal:
            if not (left_behind and refusal.code == Code.BAD_TOKEN):
                raise
            await self._send(client, request, None)

    def keep(self, ticket: Ticket, seek: SeatRequest | None) -> None:
        """Saves a seat, and any `seek` that may yet take its token to another room."""
        wanted: list[Saved] = [SavedRequest(FORMAT, self._server, seek, ticket.token)] if seek else []
        wanted.append(SavedSeat(FORMAT, self._server, ticket.room, ticket.seat, ticket.token, self._other_token))
        is_new = any(each not in self._held for each in wanted)
        self.keep_only(*wanted)
        if is_new and not seek:
            # Left by a terminal that was killed between saving this seat and forgetting its request.
            records.forget_request(ticket.token)

    def let_go(self, for_good: bool) -> None:
        """Hides what the server no longer knows. It goes `for_good` if the person gave it up, or never had it."""
        for saved in self._held:
            if for_good:
                records.forget(saved)
            else:
                records.set_hidden(saved, True)
        self.close()

    def close(self) -> None:
        """Unlocks the files, which stay for the next game or terminal."""
        self._release(list(self._held))

    async def _send(self, client: Client, request: SeatRequest, sent_before: str | None) -> None:
        token = sent_before or new_token()
        self.keep_only(SavedRequest(FORMAT, self._server, request, token))
        try:
            await request.send(client, token)
        except Refused as refusal:
            if refusal.code not in TEMPORARY:
                self.let_go(for_good=not (sent_before and refusal.code == Code.UNKNOWN_ROOM))
            raise

    def _take_over(self, request: SeatRequest) -> str | None:
        for saved in records.everything():
            if isinstance(saved, SavedRequest) and saved.server == self._server:
                # A repeat gets the name that was first sent. Only a join must, as it may have taken the last seat.
                has_its_name = (saved.request.name or ANONYMOUS) == (request.name or ANONYMOUS)
                may_repeat = has_its_name or isinstance(request, Join)
                is_same = may_repeat and replace(saved.request, name=request.name) == request
                if is_same and (held := files.hold(saved.path)):
                    self._held[saved] = held
                    return saved.token
        return None

    def keep_only(self, *wanted: Saved) -> None:
        """Holds these records and no others. New ones are written before old ones are forgotten."""
        for saved in wanted:
            if saved in self._held:
                with suppress(OSError):
                    os.utime(saved.path)
            else:
                self._held[saved] = self._write(saved)
        superseded = [each for each in self._held if each not in wanted]
        for saved in superseded:
            if all(saved.path != each.path or saved.token != each.token for each in wanted):
                records.forget(saved)
        self._release(superseded)

    def _release(self, unwanted: list[Saved]) -> None:
        for saved in unwanted:
            if held := self._held.pop(saved):
                held.close()

    def _write(self, saved: Saved) -> BinaryIO | None:
        try:
            return records.write(saved)
        except OSError as error:
            if not self._has_warned:
                print(f"Your seat could not be saved, so `noughts resume` will not find it: {error}", file=sys.stderr)
            self._has_warned = True
            return None


async def look_up(
    saved: Sequence[Saved], server: str | None = None, within: float = _BRIEFLY
) -> dict[str, HeldSeat | HeldPlace]:
    """The seat or place of each token whose server answers in time. It hides unknown records, and shows known ones."""
    found: dict[str, HeldSeat | HeldPlace] = {}
    # A request may not have arrived, and a link's key may have been spent by this very terminal.
    settled = [it for it in saved if isinstance(it, SavedSeat) or (isinstance(it, SavedPlace) and not it.nonce)]
    settled.sort(key=lambda each: each.is_hidden)

    async def ask(where: str) -> None:
        there = [each for each in settled if (server or each.server) == where][:_MOST_ASKED]
        answers = await list_held(Address.read(where), [(each.room, each.token) for each in there])
        for record, held in zip(there, answers, strict=False):
            records.set_hidden(record, held is None)
            if held:
                found[record.token] = held

    await asyncio.gather(*(briefly(ask(where), within) for where in {server or each.server for each in settled}))
    return found


async def briefly(asking: Awaitable[T], within: float = _BRIEFLY) -> T | None:
    """The answer, or None if the server does not give one in time."""
    with suppress(Refused, Unreachable, Unreadable, TimeoutError):
        async with asyncio.timeout(within):
            return await asking
    return None
