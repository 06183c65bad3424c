"""In a small field, a careless round can make repeats unavoidable later. This picks one that does not."""

from collections.abc import Iterator
from functools import cache

Round = frozenset[tuple[int, int]]

# With more players there are too many ways to pair them, and the rounds run out long before the opponents do.
LARGEST_FIELD = 8


def with_most_rounds_after(size: int, unmet: Round, usual: Round) -> Round:
    """The round after which the most can follow with no repeat: `usual` if it is one, or else the nearest in rank.

    Players are places from 0 to `size`, and each pair has its lower place first.
    """
    rounds = [each for each in _rounds(tuple(range(size))) if each <= unmet]

    @cache
    def can_play(number: int, left: Round) -> bool:
        if number == 0:
            return True
        if any(sum(place in pair for pair in left) < number for place in range(size)):
            return False
        return any(can_play(number - 1, left - each) for each in rounds if each <= left)

    candidates = sorted(rounds, key=lambda each: (each != usual, sum(high - low for low, high in each)))
    found = (each for number in range(size - 2, 0, -1) for each in candidates if can_play(number, unmet - each))
    return next(found, usual)


def _rounds(places: tuple[int, ...]) -> Iterator[Round]:
    if not places:
        yield frozenset()
    for other in places[1:]:
        for rest in _rounds(tuple(each for each in places[1:] if each != other)):
            yield rest | {(places[0], other)}
