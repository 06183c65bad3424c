"""Asks a server for what only whoever runs it may. This is not part of the public API."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar

import msgspec

from noughts.protocol.admin import Block, Blocks, Closed, Erased, HostKey
from noughts.protocol.errors import Code, Refused
from noughts_cli.address import Address
from noughts_cli.client.socket import Frame, Socket
from noughts_cli.errors import Unreachable, for_a_command

Reply = TypeVar("Reply")

# In seconds. A change may have to go through a thousand rooms.
_QUERY_WITHIN, _CHANGE_WITHIN = 8.0, 60.0
_ERASE_PATIENCE, _BETWEEN_TRIES = 60.0, 0.5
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
    """What such a page erased is not there to be found when it is asked for again."""


def read(frame: Frame, kind: type[Reply]) -> Reply:
    try:
        return msgspec.convert(frame, kind)
    except msgspec.ValidationError:
        raise Unreachable("The server's answer makes no sense to this version of noughts.") from None


class Admin:
    """Use it with `async with`. It dials whenever it has no socket, and raises Refused or Unreachable."""

    def __init__(self, server: str | None, token: str) -> None:
        """Another machine is reached with TLS, unless `server` begins with http:// or ws://."""
        self.address, self._token = Address.read(server), token
        self._assumes_tls = not (self.address.is_local or "://" in str(server))
        if self._assumes_tls:
            self.address = Address.read(f"https://{str(server).strip()}")
        self._socket: Socket | None = None
        self._dialling = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        if self._socket:
            await self._socket.close()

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
        """A page is safe to repeat, so this outlasts a restart of the node or the store."""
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
                if self._socket is None or clock() - began > _ERASE_PATIENCE:
                    raise
                # A cursor means nothing to the Redis that has taken another's place.
                erasing.cursor = erasing.searched = 0
            await asyncio.sleep(_BETWEEN_TRIES)
        erasing.found |= {(each.kind, each.code) for each in page.found}
        erasing.searched += page.searched
        erasing.cursor, erasing.is_done = page.cursor, page.cursor == 0

    async def _change(self, doubt: str, **request: object) -> Frame:
        """Never sent twice: the second could block someone else, or be refused because the first had worked."""
        try:
            return await self._ask(request, _CHANGE_WITHIN)
        except InDoubt as error:
            raise InDoubt(f"{doubt} {for_a_command(error)}") from None
        except asyncio.CancelledError as error:
            error.add_note(doubt)
            raise

    async def _ask(self, request: Frame, within: float) -> Frame:
        """One that came too soon was not carried out, and is sent again when the server says."""
        while True:
            socket = await self._open_socket()
            try:
                async with asyncio.timeout(within):
                    return await socket.ask({**request, "admin_token": self._token})
            except (TimeoutError, Unreachable):
                socket.abort()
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
                    self._socket = await Socket.open(self.address, lambda socket, frame: None, lambda socket: None)
                except Unreachable as error:
                    hint = _NEEDS_TLS if self._assumes_tls and not self._socket else ""
                    raise Unreachable(f"{error}{hint}", in_a_command=for_a_command(error) + hint) from None
            return self._socket
