"""Who meets whom in a round."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from noughts.tournaments.matching import Mates, enlarge

# None is the bot.
Pair = tuple[int, int | None]
Round = frozenset[tuple[int, int]]

# In a small field, a careless round can make repeats unavoidable later. In one larger than this there are too many
# rounds to look through, and the rounds run out long before the opponents do.
LARGEST_FIELD = 8


def pair(players: Sequence[int], earlier: Iterable[Pair]) -> list[Pair]:
    """Pairs players, given best first, with those nearest to them, and with as few repeats as can be.

    An odd player out meets the bot, and is one of those who have met it least.
    """
    met = Counter(frozenset(each) for each in earlier)
    field: list[int | None] = [*players, None] if len(players) % 2 else [*players]
    places, mates = range(len(field)), list[int | None]([None] * len(field))
    fewest = min((met[frozenset((each, None))] for each in players), default=0)

    def repeats(one: int, other: int) -> int:
        both = frozenset((field[one], field[other]))
        return met[both] - (fewest if None in both else 0)

    if len(players) % 2:
        _match(mates, places[-1], next(each for each in places[-2::-1] if not repeats(each, places[-1])))
    for one in places:
        if mates[one] is None:
            free = (other for other in places[one + 1 :] if mates[other] is None and not repeats(one, other))
            _match(mates, one, next(free, None))
    # Going down the list can strand two who have met. Others then change partners to part them.
    if None in mates:
        nearest = [sorted(places, key=lambda other: abs(other - one))[1:] for one in places]
        enlarge([[other for other in nearest[one] if not repeats(one, other)] for one in places], mates)
    for one in places:
        if mates[one] is None:
            stranded = [other for other in places[one + 1 :] if mates[other] is None]
            _match(mates, one, min(stranded, key=lambda other: repeats(one, other)))
    pairs = frozenset((one, mate) for one, mate in enumerate(mates) if mate is not None and one < mate)
    if len(field) <= LARGEST_FIELD:
        unmet = frozenset(both for both in combinations(places, 2) if not repeats(*both))
        pairs = _with_most_rounds_after(len(field), unmet, pairs)
    return [(players[one], field[mate]) for one, mate in sorted(pairs)]


def _with_most_rounds_after(size: int, unmet: Round, usual: Round) -> Round:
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


def _match(mates: Mates, one: int, other: int | None) -> None:
    if other is not None:
        mates[one], mates[other] = other, one
