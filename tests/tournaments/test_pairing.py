from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from noughts.tournaments.matching import enlarge
from noughts.tournaments.pairing import pair


def most_pairs(vertices, allowed):
    """By trying everything."""

    @cache
    def best(free):
        if not free:
            return 0
        first, *rest = free
        return max(
            [best(tuple(rest)), *(1 + best(tuple(v for v in rest if v != w)) for w in rest if allowed(first, w))]
        )

    return best(tuple(vertices))


@settings(max_examples=400)
@given(st.integers(0, 12), st.floats(0.1, 0.6), st.randoms(use_true_random=False))
def test_the_matching_is_as_large_as_any(size, density, rng):
    edges = {edge for edge in combinations(range(size), 2) if rng.random() < density}
    neighbours = [[w for w in range(size) if (min(v, w), max(v, w)) in edges] for v in range(size)]
    enlarge(neighbours, mates := [None] * size)
    assert all(mate is None or (mates[mate] == v and mate in neighbours[v]) for v, mate in enumerate(mates))
    assert (size - mates.count(None)) // 2 == most_pairs(range(size), lambda v, w: w in neighbours[v])


@settings(max_examples=150)
@given(st.integers(1, 11), st.integers(0, 10**6))
def test_over_twenty_rounds_everyone_plays_once_with_no_repeat_that_could_be_avoided(size, seed):
    rng, earlier = Random(seed), []
    for _ in range(20):
        players = rng.sample(range(1, size + 1), rng.choice([size, size, rng.randint(1, size)]))
        pairs, met = pair(players, earlier), Counter(map(frozenset, earlier))
        assert Counter(each for both in pairs for each in both) == Counter([*players, *[None] * (len(players) % 2)])
        fewest = min(met[frozenset((each, None))] for each in players)

        def is_fresh(one, other, met=met, fewest=fewest):
            return met[frozenset((one, other))] == (fewest if other is None else 0)

        assert all(is_fresh(one, other) for one, other in pairs if other is None)
        assert sum(is_fresh(*both) for both in pairs) == most_pairs([*players, *[None] * (len(players) % 2)], is_fresh)
        earlier += pairs


def test_neighbours_in_the_standings_meet_and_the_last_meets_the_bot():
    assert pair([5, 3, 1, 2, 4], []) == [(5, 3), (1, 2), (4, None)]
    assert pair([5, 3, 1, 2, 4], [(3, 5), (4, None)]) == [(5, 1), (3, 4), (2, None)]


def test_the_largest_tournament_never_repeats_a_pairing():
    earlier = []
    for _ in range(20):
        earlier += pair(range(1, 200), earlier)
    assert len(set(map(frozenset, earlier))) == len(earlier) == 2000


@pytest.mark.parametrize("size", range(2, 9))
def test_up_to_eight_players_can_play_a_whole_round_robin_whatever_the_results(size):
    for seed in range(25):
        rng, earlier = Random(seed), []
        for _ in range(size - 1 + size % 2):
            earlier += pair(rng.sample(range(1, size + 1), size), earlier)
        assert len(set(map(frozenset, earlier))) == len(earlier)
