"""Many lines logged at once read as if each had been logged by itself."""

import json
import sys

import pytest

from noughts.node.telemetry import logs

EVENTS = [{"event": "move", "room": "ABCDEF", "version": 3}, {"event": "leave", "room": "A\nB", "winner": None}]


def written(capsys):
    logs.flush()
    return capsys.readouterr().err.splitlines()


def timeless(line):
    fields = json.loads(line)
    assert fields.pop("time").endswith("Z")
    return fields


async def test_json_lines_are_the_same_either_way(capsys):
    log = logs.open_log()
    for each in EVENTS:
        log.info(**each)
    one_by_one = written(capsys)
    logs.info_each(log, EVENTS)
    assert list(map(timeless, written(capsys))) == list(map(timeless, one_by_one))
    assert len(one_by_one) == 2


async def test_a_terminal_gets_readable_lines(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    logs.info_each(logs.open_log(), EVENTS[:1])
    [line] = written(capsys)
    assert ("ABCDEF" in line, "{" in line) == (True, False)


@pytest.mark.parametrize(("quiet", "events"), [(True, EVENTS), (False, [])])
async def test_a_quiet_log_or_no_event_writes_nothing(capsys, quiet, events):
    logs.info_each(logs.open_log(quiet=quiet), events)
    assert written(capsys) == []
