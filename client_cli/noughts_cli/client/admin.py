"""The client for whoever runs a server. Of `Admin`, only `arrange` and `results` are public API."""

import asyncio
import math
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar

import msgspec
from msgspec.structs import replace

from noughts.protocol.admin import LONGEST_WAIT, Arranged, Block, Blocks, Closed, Erased, HostKey, MatchResult, Results
from noughts.protocol.errors import Code, Refused
from noughts_cli.address import Address
from noughts_cli.client.arguments import Clock, Position, control_of, position_of
from noughts_cli.client.dialling import dial
from noughts_cli.client.socket import Frame, Socket
from noughts_cli.errors import Unreachable, for_a_command

Reply = TypeVar("Reply")

# In seconds. A change may have to go through a thousand rooms.
_QUERY_WITHIN, _CHANGE_WITHIN = 8.0, 60.0
_PATIENCE, _BETWEEN_TRIES = 60.0, 0.5
_NEEDS_TLS = " The admin token goes to another machine only with TLS, unless you write http://HOST:PORT."


class InDoubt(Unreachable):
    """The request was sent, and nothing shows what became of it."""


class Whom(NamedTuple):
    """Whom to block: a report's player by its id, or a seated one by name. With neither, the server decides."""

    seat: int | None = None
    report: str | None = None
    name: str | None = None


@dataclass
class Erasing:
    """How far an erasure has come."""

    name: str
    code: str | None
    dry_run: bool
    found: set[tuple[str, str]] = field(default_factory=set)
    """The kind and the code of each place. A scan may come to one twice."""
    searched: int = 0
    cursor: int = 0
    is_done: bool = False
    lost_a_page: bool = False
    """Whether a page went unanswered. What it erased is not there to be found when it is asked for again."""


def read(frame: Frame, kind: type[Reply]) -> Reply:
    try:
        return msgspec.convert(frame, kind)
    except msgspec.ValidationError:
        raise Unreachable("The server's answer makes no sense to this version of noughts.") from None


class Admin:
    """An admin's client, for `async with`. It dials whenever it has no socket, and raises Refused or Unreachable."""

    def __init__(self, server: str | None, token: str) -> None:
        # Another machine is reached with TLS, unless `server` begins with http:// or ws://.
        self.address, self._token = Address.read(server), token
        self._assumes_tls = not (self.address.is_local or "://" in str(server))
        if self._assumes_tls:
            self.address = Address.read(f"https://{str(server).strip()}")
        self._socket: Socket | None = None
        self._dialling = asyncio.Lock()
        self._readers: list[Admin] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        for each in (self, *self._readers):
            if each._socket:
                await each._socket.aclose()

    async def arrange(
        self,
        players: Sequence[str | Mapping[str, str]],
        *,
        reference: str | None = None,
        clock: Clock | None = None,
        start: Position | None = None,
        sharp: bool = False,
    ) -> Arranged:
        """Seats two people, of whom the first is X. Each is a name, or a dict with a `name` and your own `id`.

        The same `reference` gives the same room and links again, so such a call is repeated if the connection breaks.
        """
        if isinstance(players, str):
            raise Refused(Code.BAD_REQUEST, 'Give a list of two players, as in ["Ann", "Bo"].')
        invited = [dict(each) if isinstance(each, Mapping) else {"name": each} for each in players]
        terms = {"clock": control_of(clock), "start": position_of(start), "sharp": sharp}
        request = {"type": "admin_arrange", "players": invited, "reference": reference, **terms}
        doubt = "The match may or may not be arranged. With a reference, it is safe to ask again."
        frame = await (self._insist(request, _PATIENCE) if reference else self._change(doubt, **request))
        arranged = read(frame, Arranged)
        # A server with no public URL cannot know whether a proxy has TLS.
        plain = self.address.site.replace("https://", "http://", 1)
        with_tls = [replace(it, link=it.link.replace(plain, self.address.site, 1)) for it in arranged.players]
        return replace(arranged, players=with_tls)

    async def results(self, after: int | None = None, follow: bool = False) -> AsyncIterator[MatchResult]:
        """Each finished game of an arranged match, oldest first. `after` is the `cursor` of the last that you have.

        With `follow` it never ends: it waits for more, and outlasts any restart of the server.
        """
        # Waiting holds up a socket's other requests, so this has one of its own.
        self._readers.append(reader := Admin(self.address.site, self._token))
        reader._assumes_tls = self._assumes_tls
        while True:
            request = {"type": "admin_results", "after": after, "wait": LONGEST_WAIT if follow else 0}
            page = read(await reader._insist(request, math.inf if follow else _PATIENCE), Results)
            for result in page.results:
                yield result
            if not (page.results or follow):
                self._readers.remove(reader)
                await reader.__aexit__()
                return
            after = page.cursor

    async def _insist(self, request: Frame, patience: float) -> Frame:
        """Repeats a request that is safe to repeat, unless the server was never reached: its address may be wrong."""
        give_up_at = asyncio.get_running_loop().time() + patience
        while True:
            try:
                return await self._ask(request, _QUERY_WITHIN + (LONGEST_WAIT if request.get("wait") else 0))
            except Unreachable:
                if self._socket is None or asyncio.get_running_loop().time() > give_up_at:
                    raise
            await asyncio.sleep(_BETWEEN_TRIES)

    async def query(self, subject: str) -> Frame:
        """The status, rooms, reports or blocks."""
        return await self._ask({"type": f"admin_{subject}"}, _QUERY_WITHIN)

    async def close(self, code: str) -> Closed:
        doubt = f"{code} may or may not be closed: it is safe to close it again."
        return read(await self._change(doubt, type="admin_close", code=code), Closed)

    async def block(self, code: str, whom: Whom, days: float | None = None) -> Blocks:
        doubt = f"The player in {code} may or may not be blocked: see `noughts admin blocks`."
        reply = await self._change(doubt, type="admin_block", code=code, days=days, **whom._asdict())
        return read(reply, Blocks)

    async def unblock(self, block_id: str) -> Block:
        doubt = "The block may or may not be lifted: see `noughts admin blocks`."
        return read(await self._change(doubt, type="admin_unblock", block=block_id), Blocks).blocks[0]

    async def new_host_key(self, code: str) -> HostKey:
        doubt = "The host's old link may have stopped working: run this again for a new one."
        return read(await self._change(doubt, type="admin_host", code=code), HostKey)

    async def erase_page(self, erasing: Erasing) -> None:
        """Erases the next page. That is safe to repeat, so this outlasts a restart of the node or the store."""
        request = {"type": "admin_erase", "name": erasing.name, "code": erasing.code, "dry_run": erasing.dry_run}
        clock = asyncio.get_running_loop().time
        began = clock()
        while True:
            try:
                page = read(await self._ask({**request, "cursor": erasing.cursor}, _CHANGE_WITHIN), Erased)
                break
            except asyncio.CancelledError:
                erasing.lost_a_page = True
                raise
            except Unreachable as error:
                erasing.lost_a_page |= isinstance(error, InDoubt)
                # A server that has never been reached is more likely a wrong address.
                if self._socket is None or clock() - began > _PATIENCE:
                    raise
                # A cursor means nothing to the Redis that has taken another's place.
                erasing.cursor = erasing.searched = 0
            await asyncio.sleep(_BETWEEN_TRIES)
        erasing.found |= {(each.kind, each.code) for each in page.found}
        erasing.searched += page.searched
        erasing.cursor, erasing.is_done = page.cursor, page.cursor == 0

    async def _change(self, doubt: str, **request: object) -> Frame:
        """Sends a change only once. A second could block someone else, or be refused because the first had worked."""
        try:
            return await self._ask(request, _CHANGE_WITHIN)
        except InDoubt as error:
            raise InDoubt(f"{doubt} {for_a_command(error)}") from None
        except asyncio.CancelledError as error:
            error.add_note(doubt)
            raise

    async def _ask(self, request: Frame, within: float) -> Frame:
        """The reply. A request that came too soon was not carried out, and is sent again when the server says."""
        while True:
            socket = await self._open_socket()
            try:
                return await socket.ask({**request, "admin_token": self._token}, within)
            except Unreachable:
                raise InDoubt(f"No answer came from {self.address}.") from None
            except Refused as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    raise InDoubt("The server cannot reach its store just now.") from None
                if refusal.retry_after is None:
                    raise
                await asyncio.sleep(refusal.retry_after / 1000)

    async def _open_socket(self) -> Socket:
        async with self._dialling:
            if not (self._socket and self._socket.is_open):
                try:
                    self._socket = Socket(await dial(self.address))
                except Unreachable as error:
                    hint = _NEEDS_TLS if self._assumes_tls and not self._socket else ""
                    raise Unreachable(f"{error}{hint}", in_a_command=for_a_command(error) + hint) from None
            return self._socket
