"""Asks every node on the store how it is. Nothing is stored for this, so it costs nothing until an admin asks."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

import msgspec

from noughts.node.live.heartbeat import first_name
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.protocol.admin import NodeStatus, SiteStatus
from noughts.store.base import StoreDown

_ANSWER_WITHIN = 1.0


class _Message(msgspec.Struct):
    question: str
    answer: NodeStatus | None = None


class Status:
    def __init__(
        self,
        rooms: Registry[LiveRoom],
        tournaments: Callable[[], int],
        sockets: Callable[[], int],
        is_ready: Callable[[], bool],
    ) -> None:
        self._rooms, self._tournaments, self._sockets, self._is_ready = rooms, tournaments, sockets, is_ready
        self._services, self._store, self._clock = rooms.services, rooms.services.store, rooms.services.clock
        self._answers: dict[str, asyncio.Queue[NodeStatus]] = {}
        self._version = version("noughts")
        self._store.on_broadcast = self._hear

    async def of_site(self) -> SiteStatus:
        nodes: dict[str, NodeStatus] = {}
        store_up = False
        with suppress(StoreDown):
            await self._clock.refresh()
            for name in self._clock.living:
                nodes[first_name(name)] = NodeStatus(first_name(name), healthy=name in self._clock.working)
            nodes |= {each.name: each for each in await self._ask()}
            store_up = True
        nodes[first_name(self._clock.node)] = self._of_this_node()
        listed = sorted(nodes.values(), key=lambda each: each.name)
        players, games = sum(each.players or 0 for each in listed), sum(each.games or 0 for each in listed)
        return SiteStatus(listed, players, games, store_up)

    async def _ask(self) -> list[NodeStatus]:
        question, answers = next(self._services.stamps), []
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

    def _hear(self, data: bytes) -> None:
        # Anyone can publish on a channel.
        with suppress(msgspec.DecodeError, UnicodeError):
            message = msgspec.json.decode(data, type=_Message)
            if message.answer is None:
                self._services.spawn(self._answer(message.question))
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
            players=sum(len(live.audience.players) for live in self._rooms),
            games=sum(room.status == "playing" and room.nodes[:1] == (node,) for room in rooms if room),
            tournaments=self._tournaments(),
        )
