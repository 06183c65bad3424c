"""The browser's client, under Node's test runner and against a real server."""

import json
from pathlib import Path

import pytest

from noughts_cli.client.phases import TRANSITIONS, Event, Phase
from tests.harness.processes import node


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda file: file.name)
async def test_the_browsers_client(lab, file):
    server = await lab.server("--no-limits")
    output = await node("--test", "--test-reporter=tap", file, NOUGHTS_SOCKET=f"ws://127.0.0.1:{server.port}/ws")
    assert "\nok 2 " in output


async def test_both_clients_have_one_table_of_phases():
    script = "import('./server/noughts/web/phases.js').then((it) => console.log(JSON.stringify(it.TRANSITIONS)))"
    assert json.loads(await node("-e", script)) == {
        phase: {event: after for event, after in row.items() if event is not Event.TIMED_OUT}
        for phase, row in TRANSITIONS.items()
        if phase is not Phase.GAVE_UP
    }
