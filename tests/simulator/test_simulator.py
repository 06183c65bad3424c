"""A fixed set of seeds passes, a seed replays exactly, and no guard can be taken out unnoticed."""

import os
import subprocess
import sys
from collections import Counter
from itertools import chain

import pytest

from tests.harness.processes import ROOT
from tests.simulator import faults
from tests.simulator.guards import GUARDS, OF_TOURNAMENTS, without
from tests.simulator.run import TOURNAMENT_EVERY, run

# Few seeds need these guards, so one that does is tried first. When a change moves it, the search finds another.
TRY_FIRST = {"rewrite-in-doubt": 321, "fence-the-lapsed": 741, "number-the-rounds": 275}
TOURNAMENTS = range(TOURNAMENT_EVERY - 1, 5000, TOURNAMENT_EVERY)


def test_a_fixed_set_of_seeds_meets_every_fault_and_finds_nothing():
    outcomes = [run(seed) for seed in range(100)]
    assert {outcome.seed: outcome.found for outcome in outcomes if outcome.found} == {}
    tally = sum((outcome.tally for outcome in outcomes), Counter())
    assert set(tally) >= {*faults.OF_A_NODE, *faults.OF_THE_STORE, *faults.OF_REPLICATION, "acknowledged moves"}
    assert set(tally) >= {"tournaments", "rounds ended early", "players gone in mid-round"}


@pytest.mark.parametrize("seed", [11, 19], ids=["two nodes", "three nodes"])
def test_a_tournament_loses_nothing_when_a_node_dies_at_any_one_write(seed):
    writes = run(seed, kill_at_write=0).tally["writes"]
    outcomes = {write: run(seed, kill_at_write=write) for write in range(1, writes + 1)}
    assert {write: outcome.found for write, outcome in outcomes.items() if outcome.found} == {}
    assert (writes > 20, {outcome.tally["node kills"] for outcome in outcomes.values()}) == (True, {1})


def test_a_seed_replays_exactly_in_another_process():
    script = "from tests.simulator.run import run; print(*(run(seed).digest for seed in (5, 4, 3)))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment, text=True).split()
    assert there[::-1] == [run(seed).digest for seed in (3, 4, 5)]
    assert len(set(there)) == 3


@pytest.mark.parametrize("guard", [name for name in GUARDS if name not in OF_TOURNAMENTS])
def test_a_fault_is_found_without_each_guard(guard):
    with without(guard):
        seed = next((seed for seed in chain([TRY_FIRST.get(guard, 0)], range(5000)) if run(seed).found), None)
    assert seed is not None
    assert not run(seed).found


@pytest.mark.parametrize("guard", OF_TOURNAMENTS)
def test_each_fault_of_a_tournament_is_found_when_it_is_planted(guard):
    _, fault = OF_TOURNAMENTS[guard]
    with without(guard):
        seed = next((seed for seed in chain([TRY_FIRST.get(guard, 3)], TOURNAMENTS) if fault in run(seed).found), None)
    assert seed is not None
    assert not run(seed).found


def test_a_failover_without_replicas_loses_moves():
    found = (run(seed, may_fail_over=True).found for seed in range(90, 2000))
    assert any("an acknowledged move was lost" in each for each in found)
