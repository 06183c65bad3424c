"""A fixed set of seeds passes, a seed replays exactly, and no guard can be taken out unnoticed."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from noughts.protocol.parsing import REQUESTS
from tests.chaos.disorder import GRANTED
from tests.harness.processes import ROOT
from tests.simulator import faults
from tests.simulator.guards import GUARDS, without
from tests.simulator.run import run, seeds_of

# Few seeds need these guards, so one that does is tried first. When a change moves it, the search finds another.
TRY_FIRST = {
    "collect-only-from-a-round": 197,
    "confirm-the-master": 126,
    "excuse": 148,
    "keep-a-room-that-is-there": 183,
    "remember-the-replicas": 126,
    "rewrite-in-doubt": 212,
    "updates-wait-for-the-commit": 3600,
}


def tally_of_faultless(seeds):
    outcomes = [run(seed) for seed in seeds]
    assert {outcome.seed: outcome.found for outcome in outcomes if outcome.found} == {}
    return sum((outcome.tally for outcome in outcomes), Counter())


@pytest.mark.slow
def test_a_fixed_set_of_seeds_meets_every_fault_and_finds_nothing():
    tally = tally_of_faultless(seeds_of("rooms", 140) + seeds_of("tournament", 100))
    assert set(tally) >= {*faults.OF_A_NODE, *faults.OF_THE_STORE, *faults.OF_REPLICATION, "acknowledged moves"}
    assert set(tally) >= {"tournaments", "rounds ended early", "players gone in mid-round"}


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_disorderly_users_get_every_request_through_and_find_nothing():
    # A new request type changes what every seed does, so this goes on until it has met each.
    missing = {"stores gone back", "hang-ups in mid-request", *(GRANTED + kind for kind in REQUESTS)}
    for tried, seed in enumerate(seeds_of("disorder"), 1):
        missing -= set(tally_of_faultless([seed]))
        if tried >= 70 and not missing:
            break
    assert not missing


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("name", GUARDS)
def test_a_fault_is_found_without_each_guard(name):
    guard = GUARDS[name]
    seeds = [TRY_FIRST[name]] if name in TRY_FIRST else []
    with without(name):
        seed = next((each for each in seeds + seeds_of(guard.play) if guard.is_missed_in(run(each).found)), None)
    assert seed is not None
    assert not run(seed).found
