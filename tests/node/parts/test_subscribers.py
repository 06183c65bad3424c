import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import msgspec
from msgspec.structs import replace

from noughts.node.core.subscribers import Subscription
from noughts.node.live.room_subscribers import RoomSubscribers
from noughts.rooms.room import Room, Seat
from tests.harness.processes import eventually


def versions(peer):
    return tuple(msgspec.json.decode(call.args[0])["state"]["version"] for call in peer.send.call_args_list)


async def test_many_spectators_are_sent_a_frame_a_few_at_a_time_and_all_end_on_the_latest_state():
    clock, spectators = SimpleNamespace(now=int), [Mock() for _ in range(200)]
    subscribers = RoomSubscribers("222222", Mock(), asyncio.get_running_loop().call_later, clock, "", {})
    subscribers.publish(room := Room("222222", (Seat("Ann", "a"), Seat("Bo", "b")), 0))
    for each in spectators:
        subscribers.add(Subscription(each))
    subscribers.publish(replace(room, version=1))
    assert 0 < sum(len(versions(each)) for each in spectators) <= 20
    subscribers.publish(replace(room, version=2))
    subscribers.remove(gone := spectators.pop())
    await eventually(lambda: all(versions(each)[-1:] == (2,) for each in spectators))
    assert ({versions(each) for each in spectators}, versions(gone)) == ({(1, 2), (2,)}, ())
