"""The Python client says when it is a program."""

import asyncio
import json
from unittest.mock import patch

from websockets.asyncio.client import ClientConnection

from noughts_cli import Client
from tests.harness.bad_network import on_virtual_time


def test_a_program_says_so_each_time_that_it_asks_for_a_seat():
    sent, send = [], ClientConnection.send

    async def noted(connection, text):
        if "token" in (frame := json.loads(text)) and frame["type"] != "resume":
            sent.append((frame["type"], frame.get("program")))
        await send(connection, text)

    async def play(scene):
        await scene.cy.join((await scene.bo.create(program=True)).room, program=True)
        await scene.bo.leave()
        await scene.bo.create()
        await scene.ann.quick_match(program=True)
        # Her seek is given up elsewhere while she is offline, so she has to ask again.
        scene.link.go_down()
        async with Client() as tab:
            await tab.resume(scene.ann.ticket.room, scene.ann.ticket.token)
            await tab.leave()
        scene.link.is_down = False
        await asyncio.sleep(5)

    with patch.object(ClientConnection, "send", noted):
        on_virtual_time(play)
    assert sent == [("create", True), ("join", True), ("create", None), ("quick_match", True), ("quick_match", True)]
