"""When the terminal's bell rings."""

import pytest

from noughts_cli.present.room.updates import LONG_WAIT, Bell
from tests.harness.simulation import Simulation


@pytest.mark.parametrize(
    ("options", "me", "wait", "rings"),
    [
        ({}, "O", LONG_WAIT, True),
        ({}, "O", LONG_WAIT - 1, False),
        ({}, "X", LONG_WAIT, False),
        ({}, None, LONG_WAIT, False),
        ({"bot": "easy"}, "X", LONG_WAIT, False),
    ],
)
def test_only_a_friends_move_after_a_long_wait_rings(options, me, wait, rings):
    room = Simulation(**options)
    bell, before = Bell(iter([0, wait, wait]).__next__), room.state
    assert not bell.rings(before, before, me)
    room.play("b2")
    assert bell.rings(before, room.state, me) == rings
