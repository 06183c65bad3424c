"""The Python client and the browser's, behind one face. Each creates a room, and is X in it."""

import asyncio
import json
from itertools import count
from pathlib import Path

from noughts_cli import Client, Refused
from tests.harness.processes import ROOT, program


class PythonClient:
    async def create(self, address, patient):
        self._client, self._changed = Client(address), asyncio.Event()
        self._client.on_change = self._changed.set
        await self._client.create(name="Ann", patient=patient)
        return self._client.ticket.room, self._client.ticket.token

    async def ask(self, requests):
        """Sends the requests all at once. Gives the message of each that fails."""

        async def failure(kind, fields):
            try:
                await getattr(self._client, kind)(*fields.values())
            except Refused as refusal:
                return refusal.message

        return list(filter(None, await asyncio.gather(*(failure(*each) for each in requests))))

    async def shows(self, version):
        await self._until(lambda: self._client.ended or self._client.state.version == version)

    async def is_offline(self):
        await self._until(lambda: not self._client.connected)

    async def close(self):
        await self._client.close()

    async def _until(self, holds):
        while not holds():
            self._changed.clear()
            await self._changed.wait()


class Browser:
    """One Node process, whose tabs have the methods of `PythonClient`."""

    async def start(self):
        pipe, script = asyncio.subprocess.PIPE, Path(__file__).with_name("tabs.js")
        self._process = await asyncio.create_subprocess_exec(program("node"), script, cwd=ROOT, stdin=pipe, stdout=pipe)
        self._ids, self._calls, self._reader = count(), {}, asyncio.create_task(self._read())
        return self

    async def stop(self):
        self._process.kill()
        await asyncio.gather(self._process.wait(), self._reader)

    def tab(self):
        browser, number = self, next(self._ids)

        class Tab:
            def __getattr__(self, method):
                return lambda *arguments: browser._call(number, method, arguments)

        return Tab()

    async def _call(self, *call):
        number = next(self._ids)
        self._calls[number] = asyncio.get_running_loop().create_future()
        self._process.stdin.write(json.dumps([number, *call]).encode() + b"\n")
        return await self._calls[number]

    async def _read(self):
        async for line in self._process.stdout:
            number, result = json.loads(line)
            if not (call := self._calls.pop(number)).done():
                call.set_result(result)
