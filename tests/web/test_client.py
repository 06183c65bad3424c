"""The browser's client, under Node's test runner and against a real server."""

import json
import re
from pathlib import Path

import pytest

from noughts_cli.client.phases import TRANSITIONS, Event, Phase
from tests.harness.processes import node

# Hundreds of cases in one test would outlast its time limit on a busy machine, so they are split by first letter.
PARTS = [("tabs", "."), *(("lost-frames", letters) for letters in ("[a-l]", "[m-p]", "[q-z]"))]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "start"), PARTS)
async def test_the_browsers_client(lab, name, start):
    server, file = await lab.server("--no-limits"), Path(__file__).with_name(f"{name}.test.js")
    options = ("--test", "--test-reporter=tap", f"--test-name-pattern=^{start}")
    output = await node(*options, file, NOUGHTS_SOCKET=f"ws://127.0.0.1:{server.port}/ws")
    assert re.search(r"^# pass [1-9]", output, re.MULTILINE)


async def test_both_clients_have_one_table_of_phases():
    script = "import('./server/noughts/web/net/phases.js').then((it) => console.log(JSON.stringify(it.TRANSITIONS)))"
    assert json.loads(await node("-e", script)) == {
        phase: {event: after for event, after in row.items() if event is not Event.TIMED_OUT}
        for phase, row in TRANSITIONS.items()
        if phase is not Phase.GAVE_UP
    }
