"""A real server as a later version might be: its states hold values that no client knows yet."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


def _reworded(text):
    frame = json.loads(text)
    for state in [frame["state"]] if "state" in frame else frame.get("rooms", []):
        state["deadlines"].append({"mark": "X", "kind": "tea_time", "at": 0})
        for player in filter(None, state["players"].values()):
            player["bot"] = player["bot"] and "grandmaster"
        if state["status"] == "waiting":
            state["status"] = "adjourned"
        if state["result"]:
            state["result"]["reason"] = "decree"
    return json.dumps(frame)


@asynccontextmanager
async def later_server(server):
    """Gives its address."""

    async def pump(source, sink, change):
        with suppress(ConnectionClosed):
            async for text in source:
                await sink.send(change(text))
        await sink.close()

    async def relay(near):
        async with connect(f"ws://{server.address}/ws", proxy=None) as far:
            await asyncio.gather(pump(near, far, str), pump(far, near, _reworded))

    async with serve(relay, "127.0.0.1", 0) as listening:
        yield f"127.0.0.1:{listening.sockets[0].getsockname()[1]}"
