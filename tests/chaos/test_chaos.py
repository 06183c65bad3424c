import pytest
from msgspec.structs import replace

from tests.chaos.history import History, faults
from tests.chaos.run import run
from tests.harness.simulation import Simulation


@pytest.mark.slow
async def test_a_short_run_finds_no_fault(lab):
    tally, found = await run(
        lab, games=200, kills=4, failovers=2, clients=40, tournaments=2, mobs=2, rollbacks=3, seed=1
    )
    assert not found
    assert (tally["disorderly requests"] > 100, tally["Redis rollbacks"]) == (True, 3)
    assert (tally["tournaments"] >= 2, tally["results"] > 0) == (True, True)
    assert (tally["games"] >= 200, tally["node kills"], tally["Redis kills"]) == (True, 3, 1)
    assert (tally["planned failovers"], tally["unplanned failovers"]) == (1, 1)


async def test_telling_before_storing_is_caught(lab):
    _, found = await run(lab, games=200, kills=1, clients=30, seed=1, plant=True, stuck_after=6)
    assert {"one version named two states", "a move that was seen was lost", "a version went down"} & set(found)


def honest_history():
    room, states = Simulation(), []
    for cell in ("a1", "a2", "b1", "b2", "c1"):
        room.play(cell)
        states.append(room.state)
    return History([states, list(states)], [(1, 0, "a1")], [room.state] * 3)


@pytest.mark.parametrize(
    ("fault", "plant"),
    [
        ("a version went down", lambda h: h.seen[0].reverse()),
        ("one version named two states", lambda h: h.seen[0].append(replace(h.final[0], draw_offer="X"))),
        ("a move that was seen was lost", lambda h: h.seen[0].append(replace(h.seen[0][0], version=99))),
        ("a game had two results", lambda h: h.seen[0].append(replace(h.final[0], version=99, result=None))),
        ("a game was illegal", lambda h: h.seen[0].insert(0, replace(h.seen[0][0], version=0, moves=("a1", "a1")))),
        ("a result was not counted exactly once", lambda h: h.seen[0].append(replace(h.final[0], version=99, draws=1))),
        ("an acknowledged move was lost", lambda h: h.acknowledged.append((1, 1, "c3"))),
        ("the clients ended on different states", lambda h: h.final.insert(0, h.seen[0][0])),
    ],
)
def test_the_checker_sees_each_kind_of_fault(fault, plant):
    history = honest_history()
    assert list(faults(history)) == []
    plant(history)
    assert fault in faults(history)
