"""How this node is, for a ping, and how every node is, for an admin. They are asked, so nothing is stored for it."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Sized
from contextlib import suppress
from importlib.metadata import version

import msgspec

from noughts.batcher import Spawn
from noughts.node.backup import kind_of
from noughts.node.core.heartbeat import Heartbeat, first_name
from noughts.node.core.peer import Peer
from noughts.node.live.rooms import Rooms
from noughts.protocol.admin import NodeStatus, SiteStatus, StoredCounts
from noughts.protocol.replies import Pong
from noughts.protocol.requests import Ping
from noughts.store.base import Store, StoreDown, pages

_ANSWER_WITHIN, _COUNT_WITHIN = 1.0, 3.0
_PAGE, _FEW, _STANDS_FOR = 250, 2000, 10


class _Message(msgspec.Struct):
    question: str
    answer: NodeStatus | None = None


class Status:
    def __init__(
        self,
        rooms: Rooms,
        tournaments: Sized,
        store: Store,
        heartbeat: Heartbeat,
        sockets: Callable[[], int],
        is_ready: Callable[[], bool],
        spawn: Spawn,
    ) -> None:
        self._rooms, self._tournaments, self._sockets, self._is_ready = rooms, tournaments, sockets, is_ready
        self._store, self._heartbeat, self._clock, self._spawn = store, heartbeat, rooms.clock, spawn
        self._answers: dict[str, asyncio.Queue[NodeStatus]] = {}
        self._version, self._loop = version("noughts"), asyncio.get_running_loop()
        self._stored: StoredCounts | None = None
        self._count_again_at, self._counted = 0.0, asyncio.Event()
        store.on_broadcast = self._receive

    def pong(self, peer: Peer, request: Ping) -> None:
        peer.reply(Pong(self._heartbeat.healthy))

    async def of_site(self) -> SiteStatus:
        nodes: dict[str, NodeStatus] = {}
        store_up = False
        with suppress(StoreDown):
            await self._clock.await_beat()
            for name in self._clock.living:
                nodes[first_name(name)] = NodeStatus(first_name(name), healthy=name in self._clock.working)
            nodes |= {each.name: each for each in await self._ask()}
            store_up = True
            await self._count_if_due()
        nodes[first_name(self._clock.node)] = self._of_this_node()
        listed = sorted(nodes.values(), key=lambda each: each.name)
        players, games = sum(each.players or 0 for each in listed), sum(each.games or 0 for each in listed)
        return SiteStatus(listed, players, games, store_up, self._stored if store_up else None)

    async def _count_if_due(self) -> None:
        if self._loop.time() >= self._count_again_at:
            self._count_again_at, self._counted = math.inf, asyncio.Event()
            self._spawn(self._count())
        with suppress(TimeoutError):
            async with asyncio.timeout(_COUNT_WITHIN):
                await self._counted.wait()

    async def _count(self) -> None:
        """Counting reads every record, so a slow count stands for longer, and a live view costs little."""
        started, kinds = self._loop.time(), Counter[str]()
        try:
            with suppress(StoreDown):
                async for page in pages(self._store, _PAGE):
                    kinds.update(kind_of(code, stored.data) for code, stored in page.items())
                self._stored = StoredCounts(kinds["room"], kinds["tournament"])
        finally:
            seconds = self._loop.time() - started
            self._count_again_at = started + (seconds * _STANDS_FOR if kinds.total() > _FEW else 0)
            self._counted.set()

    async def _ask(self) -> list[NodeStatus]:
        question, answers = next(self._rooms.stamps), []
        queue = self._answers[question] = asyncio.Queue()
        try:
            listening = await self._store.broadcast(msgspec.json.encode(_Message(question)))
            with suppress(TimeoutError):
                async with asyncio.timeout(_ANSWER_WITHIN):
                    for _ in range(listening):
                        answers.append(await queue.get())
        finally:
            del self._answers[question]
        return answers

    def _receive(self, data: bytes) -> None:
        # Anyone can publish on a channel.
        with suppress(msgspec.DecodeError, UnicodeError):
            message = msgspec.json.decode(data, type=_Message)
            if message.answer is None:
                self._spawn(self._answer(message.question))
            elif message.question in self._answers:
                self._answers[message.question].put_nowait(message.answer)

    async def _answer(self, question: str) -> None:
        with suppress(StoreDown):
            await self._store.broadcast(msgspec.json.encode(_Message(question, self._of_this_node())))

    def _of_this_node(self) -> NodeStatus:
        node, rooms = self._clock.node, [live.copy.value for live in self._rooms]
        return NodeStatus(
            first_name(node),
            self._version,
            self._sockets(),
            len(rooms),
            self._is_ready(),
            players=sum(len(live.subscribers.players) for live in self._rooms),
            games=sum(room.status == "playing" and room.nodes[:1] == (node,) for room in rooms if room),
            tournaments=len(self._tournaments),
        )
