"""The seeds that hold a tournament. Its rounds go on for as long as the faults do, and must then end by themselves."""

import asyncio

from noughts.rooms import record
from noughts_cli import Client, Tournament
from tests.chaos import ledger
from tests.chaos.tournaments import Cup

_MOST_ROUNDS = 4
# A pairing in which nobody moves takes two graces and the pause between its games, and a round may be yet to start.
_END_WITHIN = 90


def is_tournament(stored):
    return record.header_of(stored.data).kind == "tournament"


async def hold(stage):
    cup = Cup(Tournament, Client, stage.rng, stage.tally, think=0.2, absent=0.15, note=stage.note)
    holding = asyncio.create_task(
        cup.hold(stage.rng.randint(2, 5), lambda played: played < _MOST_ROUNDS and (played < 2 or not stage.is_calm))
    )
    await stage.suffer()
    await asyncio.wait([holding], timeout=_END_WITHIN)
    if holding.done():
        holding.result()
    else:
        stage.found["a round never ended"] += 1
    stage.found.update(set(ledger.faults(cup.ledger)))
    matches = [room.match for room in _stored_rooms(stage)]
    if len(set(matches)) < len(matches):
        stage.found["a room was made twice"] += 1


def _stored_rooms(stage):
    records = stage.cluster.master.data.records.values()
    return [record.decode(stored.data) for stored, _ in records if stored and not is_tournament(stored)]
