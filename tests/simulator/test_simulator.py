"""A fixed set of seeds passes, a seed replays exactly, and no guard can be taken out unnoticed."""

import os
import subprocess
import sys
from collections import Counter
from itertools import chain

import pytest

from tests.harness.processes import ROOT
from tests.simulator import faults
from tests.simulator.guards import GUARDS, without
from tests.simulator.run import run

# Few seeds need these guards, so one that does is tried first. When a change moves it, the search finds another.
TRY_FIRST = {"rewrite-in-doubt": 321, "fence-the-lapsed": 741}


def test_a_fixed_set_of_seeds_meets_every_fault_and_finds_nothing():
    outcomes = [run(seed) for seed in range(100)]
    assert {outcome.seed: outcome.found for outcome in outcomes if outcome.found} == {}
    tally = sum((outcome.tally for outcome in outcomes), Counter())
    assert set(tally) >= {*faults.OF_A_NODE, *faults.OF_THE_STORE, *faults.OF_REPLICATION, "acknowledged moves"}


def test_a_seed_replays_exactly_in_another_process():
    script = "from tests.simulator.run import run; print(*(run(seed).digest for seed in (5, 4, 3)))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment, text=True).split()
    assert there[::-1] == [run(seed).digest for seed in (3, 4, 5)]
    assert len(set(there)) == 3


@pytest.mark.parametrize("guard", GUARDS)
def test_a_fault_is_found_without_each_guard(guard):
    with without(guard):
        seed = next((seed for seed in chain([TRY_FIRST.get(guard, 0)], range(5000)) if run(seed).found), None)
    assert seed is not None
    assert not run(seed).found


def test_a_failover_without_replicas_loses_moves():
    found = (run(seed, may_fail_over=True).found for seed in range(90, 2000))
    assert any("an acknowledged move was lost" in each for each in found)
