"""The names under which entrants are shown. No two in a tournament read alike."""

import re
from collections.abc import Callable, Iterable
from itertools import count, filterfalse
from random import Random

from noughts.protocol.names import ANONYMOUS, MAX_NAME, folded
from noughts.words import Say, tc

_NUMBER = re.compile(r" \(\d+\)$")

# A place takes no gender from its animal in any language, as an adjective would. None may be a way to tease a child.
_PLACES = (
    # Translators: a child's nickname, such as "Forest Fox", of at most 24 characters with its animal. Use a form that
    # fits every animal, such as "{animal} of the forest", and no adjective that must agree with it.
    tc("nickname", "Forest {animal}"),
    tc("nickname", "River {animal}"),
    tc("nickname", "Mountain {animal}"),
    tc("nickname", "Island {animal}"),
    tc("nickname", "Valley {animal}"),
    tc("nickname", "Ocean {animal}"),
    tc("nickname", "Desert {animal}"),
    tc("nickname", "Snow {animal}"),
    tc("nickname", "Moon {animal}"),
    tc("nickname", "Star {animal}"),
    tc("nickname", "Sun {animal}"),
    tc("nickname", "Cloud {animal}"),
)
_ANIMALS = (
    # Translators: a bare noun, which goes into each of the nicknames. If one is long, or an insult or a joke in your
    # language, choose another animal.
    tc("nickname", "Badger"),
    tc("nickname", "Bison"),
    tc("nickname", "Dolphin"),
    tc("nickname", "Eagle"),
    tc("nickname", "Falcon"),
    tc("nickname", "Fox"),
    tc("nickname", "Gecko"),
    tc("nickname", "Heron"),
    tc("nickname", "Jaguar"),
    tc("nickname", "Koala"),
    tc("nickname", "Lemur"),
    tc("nickname", "Lion"),
    tc("nickname", "Lynx"),
    tc("nickname", "Otter"),
    tc("nickname", "Owl"),
    tc("nickname", "Panda"),
    tc("nickname", "Penguin"),
    tc("nickname", "Puma"),
    tc("nickname", "Robin"),
    tc("nickname", "Swan"),
    tc("nickname", "Tiger"),
    tc("nickname", "Toucan"),
    tc("nickname", "Wolf"),
    tc("nickname", "Zebra"),
)
NICKNAMES = tuple(place.filled(animal=animal) for place in _PLACES for animal in _ANIMALS)


def nickname(rng: Random, others: Iterable[str], say: Say, is_blocked: Callable[[str], bool]) -> str:
    taken, name = set(others), ANONYMOUS
    # If all are taken, the last is given a number.
    for name in filterfalse(is_blocked, map(say, rng.sample(NICKNAMES, len(NICKNAMES)))):
        if name not in taken:
            break
    return told_apart(name, taken)


def told_apart(name: str, others: Iterable[str]) -> str:
    """A name that reads like none of the others: a second Ann is Ann (2)."""
    taken = set(map(_as_read, others))
    names = (_numbered(name, f" ({number})") if number > 1 else name for number in count(1))
    return next(each for each in names if _as_read(each) not in taken)


def matcher(name: str) -> Callable[[str], bool]:
    """Tells whether a stored name is this one, in any case and with any number."""
    wanted = folded(name)

    def is_the_name(stored: str) -> bool:
        number = _NUMBER.search(stored)
        return folded(stored) in (wanted, folded(_numbered(name, number[0])) if number else wanted)

    return is_the_name


def _numbered(name: str, suffix: str) -> str:
    return name[: MAX_NAME - len(suffix)].rstrip() + suffix


def _as_read(name: str) -> str:
    read = folded(name).replace(" ", "")
    return read if read.isprintable() else "".join(filter(str.isprintable, read))
