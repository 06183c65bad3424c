"""Asks every Sentinel, or every server of a cluster, again and again, where the master is.

An old master can go on taking writes, and never say so.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection, Mapping
from math import inf
from typing import NamedTuple

from redis.asyncio.connection import Connection
from redis.crc import key_slot
from redis.exceptions import AuthenticationError, NoPermissionError, ResponseError

from noughts.batcher import Spawn
from noughts.store.base import StoreDown, StoreMisconfigured, StoreSlow
from noughts.store.redis_address import Endpoint, RedisAddress
from noughts.store.redis_faults import FAULTS, MOVING

_ASK_EVERY = 0.25
_ANSWER_WITHIN = 3.0
# A server that has not answered for this long no longer has a say.
_OPINION_LASTS = 10.0
# An answer took `_ANSWER_WITHIN` at most, so one that is no older than this was asked for long after a replica went.
_CONFIRMS_FOR = 1.0
# `redis-cli --cluster fix` can turn a move around, and for an instant no server is importing. This outlasts that.
_MOVE_LINGERS = 1.0

HASH_TAG = "{site}"
SLOT = key_slot(HASH_TAG.encode())

# id ip:port@bus[,hostname[,…]] flags master ping pong epoch link slots…
_LINE = re.compile(r"^(\w+) (\S*):(\d+)@\d+,?([^,\s]*)\S* (\S+) \S+ \d+ \d+ (\d+) \S+(.*)", re.MULTILINE)
_RANGE = re.compile(r" (\d+)(?:-(\d+))?")
_REFUSED = (
    "Sentinel refused the login. Add sentinel_password=… to the URL, with sentinel_username=… for an ACL user, "
    "who needs +sentinel|master +sentinel|get-master-addr-by-name"
)


class Master(NamedTuple):
    endpoint: Endpoint
    id: str = ""
    """The id by which a cluster knows the server."""


class Opinion(NamedTuple):
    epoch: int
    """A number that rises with each change of master. A server that has missed the latest has a lower one."""
    master: Master | None
    """The master, or None if the server knows of none, as when the one it was importing from has been deposed."""
    members: Mapping[Endpoint, str] = {}
    """A cluster's servers, with their ids."""
    own_id: str = ""
    is_importing: bool = False
    """This server is taking over the site's keys, so the master may lack some."""
    is_doubtful: bool = False
    """Whether the server takes the master for dead, or is replacing it."""
    voters: Collection[Endpoint] = ()
    """The servers of a cluster that vote on a failover."""


async def ask_sentinel(service: str, connection: Connection) -> Opinion:
    """What one Sentinel says of the master."""
    # Only the second question names the new master from the moment of its promotion.
    questions = [("SENTINEL", each, service) for each in ("MASTER", "GET-MASTER-ADDR-BY-NAME")]
    try:
        await connection.send_packed_command(connection.pack_commands(questions), check_health=False)
        facts, master = await connection.read_response(), await connection.read_response()
    except (AuthenticationError, NoPermissionError):
        raise StoreMisconfigured(_REFUSED) from None
    if not master:
        raise ResponseError("Sentinel knows no master of that name")
    epoch, flags = (facts[facts.index(name) + 1] for name in (b"config-epoch", b"flags"))
    is_doubtful = b"_down" in flags or b"failover" in flags
    return Opinion(int(epoch), Master((master[0].decode(), int(master[1]))), is_doubtful=is_doubtful)


async def ask_cluster(connection: Connection) -> Opinion:
    """What one server of a cluster says of the slot that holds all of a site's keys."""
    await connection.send_command("CLUSTER", "NODES", check_health=False)
    return read_nodes((await connection.read_response()).decode(), connection.host)


def read_nodes(text: str, asked_host: str) -> Opinion:
    members, own_id, master, master_epoch = {}, "", None, -1
    voters, is_doubtful = [], False
    for node_id, ip, port, hostname, flags, epoch, slots in _LINE.findall(text):
        if "noaddr" in flags or "handshake" in flags:
            continue
        # A server that has met no other does not know its own address.
        endpoint = hostname or ip or asked_host, int(port)
        members[endpoint] = node_id
        if "myself" in flags:
            own_id = node_id
        if _RANGE.search(slots):
            voters.append(endpoint)
        if any(int(first) <= SLOT <= int(last or first) for first, last in _RANGE.findall(slots)):
            master, master_epoch = Master(endpoint, node_id), int(epoch)
            is_doubtful = "fail" in flags.replace("nofailover", "")
    return Opinion(master_epoch, master, members, own_id, f"[{SLOT}-<-" in text, is_doubtful, voters)


class MasterWatch:
    def __init__(
        self,
        address: RedisAddress,
        ask: Callable[[Connection], Awaitable[Opinion]],
        spawn: Spawn,
        on_change: Callable[[StoreSlow], None],
    ) -> None:
        """`on_change` is called when the master must no longer be used."""
        self._address, self._ask, self._spawn, self._on_change = address, ask, spawn, on_change
        self._opinions: dict[Endpoint, tuple[float, Opinion]] = {}
        self._faults: dict[Endpoint, Exception] = {}
        self._watched: set[Endpoint] = set()
        self._master: Master | None = None
        self._members: Mapping[Endpoint, str] = {}
        self._voters: Collection[Endpoint] = address.seeds
        self._answered = asyncio.Event()
        self._is_moving = self._closed = False
        self._importing_at = -inf
        self._watch_all()

    async def master(self) -> Master:
        """The master last named. If no server has ever answered, raises the fault of the last that was asked."""
        await self._answered.wait()
        if self._is_moving:
            raise StoreSlow(MOVING)
        if self._master is None:
            if self._opinions:
                raise StoreSlow("no master of the cluster serves this site's slot")
            raise list(self._faults.values())[-1]
        return self._master

    def is_confirmed(self) -> bool:
        """Whether at least half of the voters have just named the master, so that the rest cannot have replaced it."""
        lately = asyncio.get_running_loop().time() - _CONFIRMS_FOR
        # A seed may be a voter under another name.
        ids = {self._members.get(each, each) for each in self._voters}
        recent = {it.own_id or endpoint: it for endpoint, (at, it) in self._opinions.items() if at > lately}
        if any(it.is_doubtful for it in recent.values()):
            return False
        return 2 * sum(each in recent and recent[each].master == self._master for each in ids) >= len(ids)

    def close(self) -> None:
        self._closed = True

    def _wanted(self) -> set[Endpoint]:
        return set() if self._closed else {*self._address.seeds, *self._members}

    def _watch_all(self) -> None:
        for endpoint in self._wanted() - self._watched:
            self._watched.add(endpoint)
            self._spawn(self._watch(endpoint))

    async def _watch(self, endpoint: Endpoint) -> None:
        connection = self._address.watch_connection(endpoint)
        try:
            while endpoint in self._wanted():
                try:
                    async with asyncio.timeout(_ANSWER_WITHIN):
                        self._note(endpoint, await self._ask(connection))
                except (*FAULTS, StoreDown) as fault:
                    await connection.disconnect(nowait=True)
                    self._faults[endpoint] = fault
                # One Sentinel's word is enough. A cluster's servers are all asked, as any of them may be importing.
                awaited = self._members if self._opinions else self._address.seeds
                if all(each in self._opinions or each in self._faults for each in awaited):
                    self._answered.set()
                await asyncio.sleep(_ASK_EVERY)
        finally:
            self._watched.remove(endpoint)
            await connection.disconnect(nowait=True)

    def _note(self, endpoint: Endpoint, opinion: Opinion) -> None:
        if endpoint not in self._address.seeds and opinion.own_id != self._members.get(endpoint):
            raise StoreDown("a member's address has passed to another server")
        now = asyncio.get_running_loop().time()
        self._opinions[endpoint] = now, opinion
        recent = [each for given_at, each in self._opinions.values() if given_at > now - _OPINION_LASTS]
        # Among equals the present master stays, so that servers which disagree cannot make the node flap.
        best = max(recent, key=lambda each: (each.epoch, each.master == self._master, len(each.members)))
        before, self._master, self._members = self._master, best.master or self._master, best.members
        self._voters = best.voters or self._voters
        if any(each.is_importing for each in recent):
            self._importing_at = now
        self._is_moving = now - self._importing_at < _MOVE_LINGERS
        self._watch_all()
        if not self._answered.is_set():
            return
        if self._is_moving:
            self._on_change(StoreSlow(MOVING))
        elif best.master and before not in (None, best.master):
            host, port = best.master.endpoint
            source = "the cluster" if self._address.is_cluster else "Sentinel"
            self._on_change(StoreSlow(f"{source} has named a new master, {host}:{port}"))
