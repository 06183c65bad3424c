"""Who meets whom in a round."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from noughts.tournaments import lookahead
from noughts.tournaments.matching import Mates, enlarge

# None is the bot.
Pair = tuple[int, int | None]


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
    if len(field) <= lookahead.LARGEST_FIELD:
        unmet = frozenset(both for both in combinations(places, 2) if not repeats(*both))
        pairs = lookahead.with_most_rounds_after(len(field), unmet, pairs)
    return [(players[one], field[mate]) for one, mate in sorted(pairs)]


def _match(mates: Mates, one: int, other: int | None) -> None:
    if other is not None:
        mates[one], mates[other] = other, one
