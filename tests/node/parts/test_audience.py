from random import Random
from types import SimpleNamespace

import msgspec
from msgspec.structs import replace

from noughts.node.live.audience import RoomAudience
from noughts.node.live.clock import ServiceClock
from noughts.rooms.room import Room, Seat
from tests.harness.processes import eventually


class Watcher(SimpleNamespace):
    __hash__, __eq__ = object.__hash__, object.__eq__

    def send(self, body):
        self.versions.append(msgspec.json.decode(body)["state"]["version"])


async def test_a_crowd_is_told_a_few_at_a_time_and_all_end_on_the_latest_state():
    audience, crowd = RoomAudience(ServiceClock(0, Random(0)), bool), [Watcher(versions=[]) for _ in range(200)]
    for each in crowd:
        audience.add(each, "")
    room = Room("222222", (Seat("Ann", "a"), Seat("Bo", "b")), 0, version=1)
    audience.tell(room)
    assert 0 < sum(len(each.versions) for each in crowd) <= 20
    audience.tell(replace(room, version=2))
    audience.remove(gone := crowd.pop())
    await eventually(lambda: all(each.versions[-1:] == [2] for each in crowd))
    assert ({tuple(each.versions) for each in crowd}, gone.versions) == ({(1, 2), (2,)}, [])
