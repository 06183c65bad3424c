import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import msgspec
from msgspec.structs import replace

from noughts.node.live.audience import Entry
from noughts.node.live.room_audience import RoomAudience
from noughts.rooms.room import Room, Seat
from tests.harness.processes import eventually


def versions(peer):
    return tuple(msgspec.json.decode(call.args[0])["state"]["version"] for call in peer.send.call_args_list)


async def test_a_crowd_is_told_a_few_at_a_time_and_all_end_on_the_latest_state():
    services, crowd = SimpleNamespace(clock=SimpleNamespace(now=int)), [Mock() for _ in range(200)]
    audience = RoomAudience(Mock(), services, asyncio.get_running_loop().call_later)
    audience.tell(room := Room("222222", (Seat("Ann", "a"), Seat("Bo", "b")), 0))
    for each in crowd:
        audience.add(Entry(each))
    audience.tell(replace(room, version=1))
    assert 0 < sum(len(versions(each)) for each in crowd) <= 20
    audience.tell(replace(room, version=2))
    audience.remove(gone := crowd.pop())
    await eventually(lambda: all(versions(each)[-1:] == (2,) for each in crowd))
    assert ({versions(each) for each in crowd}, versions(gone)) == ({(1, 2), (2,)}, ())
