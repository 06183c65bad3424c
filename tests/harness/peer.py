"""A bare protocol client that hides nothing and retries nothing."""

import asyncio
import json
from contextlib import suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.harness.processes import PATIENCE, eventually


class Peer:
    def __init__(self, socket):
        self.socket, self.frames, self.state = socket, [], None
        self.tournament = None
        self._ids, self._has_frames = count(1000), asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, port, lang=None, **options):
        query = f"?lang={lang}" if lang else ""
        return cls(await connect(f"ws://127.0.0.1:{port}/ws{query}", proxy=None, ping_interval=None, **options))

    async def _read(self):
        with suppress(ConnectionClosed):
            async for text in self.socket:
                frame = json.loads(text)
                self.frames.append(frame)
                self.state = frame.get("state", self.state)
                self.tournament = frame.get("tournament", self.tournament)
                if frame["type"] == "entered":
                    self.entry_token, self.player = frame["token"], frame["player"]
                if frame["type"] == "joined":
                    self.room, self.token, self.mark = frame["room"], frame["token"], frame["mark"]
                self._has_frames.set()
        self._has_frames.set()

    async def _wait(self, find):
        async with asyncio.timeout(PATIENCE):
            while not (found := find()):
                assert not self._reader.done(), f"closed with {self.socket.close_code} after {self.frames[-2:]}"
                self._has_frames.clear()
                await self._has_frames.wait()
        return found

    async def frame(self, since=0, **fields):
        """The first frame with these fields."""
        return await self._wait(lambda: next((f for f in self.frames[since:] if fields.items() <= f.items()), None))

    async def until(self, test):
        await self._wait(lambda: self.state and test(self.state))
        return self.state

    async def until_tournament(self, **fields):
        await self._wait(lambda: fields.items() <= self.tournament.items())
        return self.tournament

    async def until_online(self, mark, online):
        return await self.until(lambda state: state["players"][mark]["online"] == online)

    async def ask(self, kind, **fields):
        number, since = next(self._ids), len(self.frames)
        await self.socket.send(json.dumps({"type": kind, "id": number, **fields}))
        return await self.frame(since, id=number)

    async def do(self, kind, **fields):
        reply = await self.ask(kind, **fields)
        assert reply["type"] != "error", reply
        return reply.get("state", reply)

    async def refusal(self, kind, **fields):
        reply = await self.ask(kind, **fields)
        assert reply["type"] == "error", reply
        assert reply["message"]
        return reply["code"]

    async def insist(self, kind, **fields):
        """Asks until the store is there to answer."""

        async def answered():
            reply = await self.ask(kind, **fields)
            return reply.get("code") != "unavailable" and reply

        reply = await eventually(answered)
        assert reply["type"] != "error", reply
        return reply.get("state", reply)

    async def send(self, kind, **fields):
        """Waits for no reply."""
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def raw(self, data, **options):
        since = len(self.frames)
        await self.socket.send(data, **options)
        return await self.frame(since)

    async def closed(self):
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE)
        return self.socket.close_code

    def drop(self):
        self.socket.transport.abort()


async def play(x, o, moves):
    """Plays the moves in turn from the position at hand, and waits until both have seen each."""
    for cell in moves.split():
        mover = x if x.state["turn"] == "X" else o
        state = await mover.do("move", cell=cell)
        for peer in (x, o):
            await peer.until(lambda seen, state=state: seen["version"] >= state["version"])
    return state
